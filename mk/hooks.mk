# The two libraries that time stock Julia: the stub for LD_PRELOAD, and the hooks that it loads.
PRELOAD_STUB := $(BUILD)/lib/jl_timing/libjl_timing_preload.so
PRELOAD_HOOKS := $(BUILD)/lib/jl_timing/libjl_timing_julia.so
PRELOAD_STUB_OBJS := $(call objects,src/hooks/julia/preload.c)

ifeq ($(SANITIZE),)
# The hooks have a recorder of their own, which takes none of the static thread-local storage that
# Julia's packages may need for their libraries.
PRELOAD_RECORDER_OBJS := $(RECORDER_OBJS:$(BUILD)/obj/src/%=$(BUILD)/obj/preload/%)
$(BUILD)/obj/preload/%.o $(BUILD)/obj/src/hooks/%.o: private JLT_CPPFLAGS += -DJL_TIMING_NO_INLINE
$(BUILD)/obj/preload/%.o: src/%.c $(CONFIG) | $(PROBES_HEADER)
	$(call step,CC) $(CC) $(JLT_CPPFLAGS) $(JLT_CFLAGS) -DJLT_THREAD_LOCAL=_Thread_local -MMD -MP \
		-c $< -o $@

$(PRELOAD_STUB): $(PRELOAD_STUB_OBJS)
$(PRELOAD_HOOKS): $(filter-out $(PRELOAD_STUB_OBJS),$(call objects,src/hooks/julia/*.c)) \
	$(PRELOAD_RECORDER_OBJS) packaging/jl_timing_julia.map
$(PRELOAD_STUB) $(PRELOAD_HOOKS):
	$(call step,LINK) $(link_shared) -Wl,--as-needed,-z,defs -lm
else
# A sanitizer's runtime cannot be loaded into a program that was built without it.
$(PRELOAD_STUB) $(PRELOAD_HOOKS) &: FORCE | $(CONFIG)
	@$(MAKE) --no-print-directory -s BUILD=$(BUILD)/plain SANITIZE= \
		$(patsubst $(BUILD)/%,$(BUILD)/plain/%,$(PRELOAD_STUB) $(PRELOAD_HOOKS))
	@mkdir -p $(@D) && cp -pu $(BUILD)/plain/lib/jl_timing/*.so $(@D)
endif
