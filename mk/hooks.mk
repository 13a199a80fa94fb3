# The two libraries that time stock Julia, clang, rustc and lld: the stub for LD_PRELOAD, and the hooks that it loads.
PRELOAD_STUB := $(BUILD)/lib/jl_timing/libjl_timing_preload.so
HOOKS := $(BUILD)/lib/jl_timing/libjl_timing_hooks.so
# The tests' adapter for LLVM's own tools.
TOOL_HOOKS := $(BUILD)/test/tool_hooks.so
test-pipeline test-build: $(TOOL_HOOKS)
# The hooks with the tests' own table of versions, and the parts of the self-test that need no Julia.
WRONG_HOOKS := $(if $(SANITIZE),,$(BUILD)/test/wrong_hooks.so)
test-julia test-build: $(WRONG_HOOKS)
$(BUILD)/test/julia: $(call objects,$(addprefix src/hooks/julia/self_test/,search.c cache.c child.c)) \
	$(call objects,src/hooks/julia/versions.c)

CPU_OBJ := $(call objects,src/hooks/cpu/$(CPU).c)
CPU_LIBS := $(if $(filter x86_64,$(CPU)),-lZydis)

ifeq ($(SANITIZE),)
# Hooks have a recorder of their own, which takes none of the static thread-local storage that
# the host may need for the libraries that it loads.
HOOKS_RECORDER_OBJS := $(RECORDER_OBJS:$(BUILD)/obj/src/%=$(BUILD)/obj/hooks/%)
$(BUILD)/obj/hooks/%.o $(BUILD)/obj/src/hooks/%.o: private JLT_CPPFLAGS += -DJL_TIMING_NO_INLINE
# With TLS descriptors, the default on AArch64, the loader would still hand some of it out.
ifeq ($(CPU),aarch64)
$(BUILD)/obj/hooks/%.o $(BUILD)/obj/src/hooks/%.o $(BUILD)/obj/src/passes/%.o: private JLT_CFLAGS += \
	$(call first_flag,$(CC),-mtls-dialect=trad)
endif
$(BUILD)/obj/hooks/%.o: src/%.c $(CONFIG) | $(PROBES_HEADER)
	$(call step,CC) $(CC) $(JLT_CPPFLAGS) $(JLT_CFLAGS) -DJLT_THREAD_LOCAL=_Thread_local -MMD -MP \
		-c $< -o $@

# What the hooks of any host need.
HOOKS_OBJS := $(HOOKS_RECORDER_OBJS) $(call objects, \
	src/hooks/elf/*.c src/hooks/llvm/*.c src/passes/*.c src/symbols/*.c src/map/*.c) $(CPU_OBJ)

$(PRELOAD_STUB): $(call objects,src/hooks/preload/*.c)
$(HOOKS) $(WRONG_HOOKS): $(call objects,src/hooks/julia/*.c src/hooks/tools/*.c) $(HOOKS_OBJS) \
	$(call objects,src/hooks/julia/self_test/*.c) packaging/jl_timing_hooks.map
$(BUILD)/obj/src/hooks/julia/self_test/answers.o: $(wildcard src/hooks/julia/self_test/*.jl)
$(WRONG_HOOKS): $(call objects,test/julia/hooks/*.c)
$(WRONG_HOOKS): private JLT_LDFLAGS += -Wl,--wrap=version_of_julia
$(TOOL_HOOKS): $(call objects,test/pipeline/hooks/*.c) $(HOOKS_OBJS)
$(PRELOAD_STUB) $(HOOKS) $(TOOL_HOOKS) $(WRONG_HOOKS):
	$(call step,LINK) $(link_shared) -Wl,--as-needed,-z,defs -liberty $(CPU_LIBS) -lm
else
# A sanitizer's runtime cannot be loaded into a program that was built without it.
build_plain = $(MAKE) --no-print-directory -s BUILD=$(BUILD)/plain SANITIZE= \
	$(patsubst $(BUILD)/%,$(BUILD)/plain/%,$1) && mkdir -p $(@D) && \
	cp -pu $(patsubst $(BUILD)/%,$(BUILD)/plain/%,$1) $(@D)
$(PRELOAD_STUB) $(HOOKS) &: FORCE | $(CONFIG)
	+@$(call build_plain,$(PRELOAD_STUB) $(HOOKS))
$(TOOL_HOOKS): FORCE | $(HOOKS)
	+@$(call build_plain,$@)
endif
