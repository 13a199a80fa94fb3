# The two libraries that time stock Julia: the stub for LD_PRELOAD, and the hooks that it loads.
PRELOAD_STUB := $(BUILD)/lib/jl_timing/libjl_timing_preload.so
JULIA_HOOKS := $(BUILD)/lib/jl_timing/libjl_timing_julia.so
# The tests' adapter for LLVM's own tools.
TOOL_HOOKS := $(BUILD)/test/tool_hooks.so
test-pipeline test-build: $(TOOL_HOOKS)

ifeq ($(SANITIZE),)
# Hooks have a recorder of their own, which takes none of the static thread-local storage that
# the host may need for the libraries that it loads.
HOOKS_RECORDER_OBJS := $(RECORDER_OBJS:$(BUILD)/obj/src/%=$(BUILD)/obj/hooks/%)
$(BUILD)/obj/hooks/%.o $(BUILD)/obj/src/hooks/%.o: private JLT_CPPFLAGS += -DJL_TIMING_NO_INLINE
$(BUILD)/obj/hooks/%.o: src/%.c $(CONFIG) | $(PROBES_HEADER)
	$(call step,CC) $(CC) $(JLT_CPPFLAGS) $(JLT_CFLAGS) -DJLT_THREAD_LOCAL=_Thread_local -MMD -MP \
		-c $< -o $@

# What the hooks of any host need. Naming functions by their symbols takes SYMBOL_SUBJECT_OBJS too.
SYMBOL_SUBJECT_OBJS := $(call objects,src/passes/subjects.c src/symbols/symbol.c src/symbols/family.c)
HOOKS_OBJS := $(HOOKS_RECORDER_OBJS) $(filter-out $(SYMBOL_SUBJECT_OBJS),$(call objects, \
	src/hooks/elf/*.c src/hooks/llvm/*.c src/passes/*.c src/symbols/passes.c src/map/*.c))
PRELOAD_STUB_OBJS := $(call objects,src/hooks/julia/preload.c src/hooks/preload/*.c)

$(PRELOAD_STUB): $(PRELOAD_STUB_OBJS)
$(JULIA_HOOKS): $(filter-out $(PRELOAD_STUB_OBJS),$(call objects,src/hooks/julia/*.c)) \
	$(HOOKS_OBJS) packaging/jl_timing_julia.map
$(PRELOAD_STUB) $(JULIA_HOOKS):
	$(call step,LINK) $(link_shared) -Wl,--as-needed,-z,defs -lZydis -lm
$(TOOL_HOOKS): $(call objects,test/pipeline/hooks/*.c) $(HOOKS_OBJS) $(SYMBOL_SUBJECT_OBJS)
	$(call step,LINK) $(link_shared) -liberty -lZydis
else
# A sanitizer's runtime cannot be loaded into a program that was built without it.
build_plain = $(MAKE) --no-print-directory -s BUILD=$(BUILD)/plain SANITIZE= \
	$(patsubst $(BUILD)/%,$(BUILD)/plain/%,$1) && mkdir -p $(@D) && \
	cp -pu $(patsubst $(BUILD)/%,$(BUILD)/plain/%,$1) $(@D)
$(PRELOAD_STUB) $(JULIA_HOOKS) &: FORCE | $(CONFIG)
	+@$(call build_plain,$(PRELOAD_STUB) $(JULIA_HOOKS))
$(TOOL_HOOKS): FORCE | $(JULIA_HOOKS)
	+@$(call build_plain,$@)
endif
