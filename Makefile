# make          build/bin/jlt and the libraries in build/lib
# make deps     install the Debian packages that the other goals need
# make install  install under PREFIX; also `make uninstall`, `make dist` and `make distcheck`
# make bindist  a binary tarball that needs only glibc; `make deb` makes Debian packages
# make demo     compile and run a program, and show where the compile time went
# make test     run the tests; `make test-recorder` runs those in test/recorder
# make bench    measure the speed and memory targets
# make lint     check format, clang-tidy and warnings; `make format` mends the format
include Make.inc

.DELETE_ON_ERROR:
.SECONDARY:
.SUFFIXES:
.PHONY: all deps demo clean FORCE
all:

objects = $(patsubst %,$(BUILD)/obj/%.o,$(basename $(wildcard $1)))

RECORDER_OBJS := $(call objects,src/jl_timing/*.c)
# libjl_timing_llvm takes what the timed calls need. The rest of src/pipeline is jlt's alone.
TIMED_LLVM_OBJS := $(call objects,$(addprefix src/pipeline/,timed_calls.c compile_facts.c bridge_*.cpp) \
	src/passes/*.c src/symbols/*.c src/symbols/*.cpp src/map/*.c src/jl_timing/subject_kind.c)
PIPELINE_OBJS := $(filter-out $(TIMED_LLVM_OBJS),$(call objects,src/pipeline/*.c src/pipeline/*.cpp))
FRONTEND_OBJS := $(call objects,src/codegen/*.c src/codegen/*/*.c src/runtime/*.c)
MAP_OBJS := $(call objects,src/map/*.c)
PROFILE_OBJS := $(call objects,src/profile/*.c)
LAUNCH_OBJS := $(call objects,src/launch/*.c src/launch/*/*.c)
SYMBOL_OBJS := $(call objects,src/symbols/*.c $(if $(HAVE_LLVM),src/symbols/*.cpp))
PLUGIN_OBJS := $(call objects,src/llvm_plugin/*.c)
ANALYSIS_OBJS := $(call objects,src/analysis/*.c src/analysis/*/*.c)
ANALYSIS_OBJS += $(BUILD)/obj/gen/pprof.pb-c.o
ANNOTATE_OBJS := $(call objects,src/annotate/*.c)
CLI_OBJS := $(call objects,src/cli/*.c)

JLT := $(BUILD)/bin/jlt
PLUGIN := $(BUILD)/lib/jl_timing/libjl_timing_compiler.so
LIBRARIES := libjl_timing $(if $(HAVE_LLVM),libjl_timing_llvm)
all: $(JLT) $(foreach l,$(LIBRARIES),$(BUILD)/lib/$l.a $(BUILD)/lib/$l.so)

# Every object depends on this file, which changes when the configuration does. It also makes
# `deps` finish before anything compiles when both are asked for, even under -j.
CONFIG := $(BUILD)/config
$(CONFIG): FORCE | $(filter deps,$(MAKECMDGOALS))
	@$(if $(HAVE_LLVM),command -v $(LLVM_CONFIG) >/dev/null || { echo "$(LLVM_CONFIG) not found:" \
		"run 'make deps' or set LLVM_CONFIG; WITH_LLVM=0 builds without it" >&2; exit 1; })
	@mkdir -p $(@D)
	@echo '$(CURDIR) $(CC) $(CXX) $(JLT_CPPFLAGS) $(JLT_CFLAGS) $(JLT_CXXFLAGS) $(JLT_LDFLAGS)' >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

# One short line for each step; V=1 shows the commands.
step = $(if $(filter 1,$(V)),,@printf '  %-7s %s\n' $1 $@;) mkdir -p $(@D);

ifeq ($(WITH_DTRACE),1)
PROBES_HEADER := $(BUILD)/gen/uprobes.h
RECORDER_OBJS += $(BUILD)/obj/probes/uprobes.o

$(PROBES_HEADER): probes/uprobes.d $(CONFIG)
	$(call step,DTRACE) $(DTRACE) -h -s $< -o $@

# dtrace writes a scratch file into the working folder.
$(BUILD)/obj/probes/uprobes.o: probes/uprobes.d $(CONFIG)
	$(call step,DTRACE) cd $(@D) && CC='$(CC)' CFLAGS=-fPIC $(DTRACE) -G -s '$(abspath $<)' -o $(@F)
endif

$(BUILD)/obj/%.o: %.c $(CONFIG) | $(PROBES_HEADER)
	$(call step,CC) $(CC) $(JLT_CPPFLAGS) $(JLT_CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/obj/%.o: %.cpp $(CONFIG)
	$(call step,CXX) $(CXX) $(JLT_CPPFLAGS) $(JLT_CXXFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/lib/libjl_timing.a: $(RECORDER_OBJS)
$(BUILD)/lib/libjl_timing_llvm.a: $(TIMED_LLVM_OBJS)
$(BUILD)/lib/%.a: Makefile
	$(call step,AR) rm -f $@ && $(AR) rcs $@ $(filter %.o,$^)

comma := ,
# nodelete: threads and exit handlers may still call in after a host's dlclose.
# defs: a missing object fails here, not in a host's link. A sanitizer's runtime comes from the host.
link_shared = $(CC) -shared $(JLT_LDFLAGS) -Wl,-soname,$(@F),-z,nodelete,--exclude-libs,ALL \
	$(if $(SANITIZE),,-Wl$(comma)-z$(comma)defs) \
	$(addprefix -Wl$(comma)--version-script=,$(filter %.map,$^)) $(filter %.o,$^) -o $@

$(BUILD)/lib/libjl_timing.so.$(SOVERSION): $(RECORDER_OBJS) packaging/jl_timing.map Makefile
	$(call step,LINK) $(link_shared)

$(BUILD)/lib/libjl_timing_llvm.so.$(SOVERSION): $(TIMED_LLVM_OBJS) packaging/jl_timing_llvm.map \
		$(BUILD)/lib/libjl_timing.so Makefile
	$(call step,LINK) $(link_shared) -L$(@D) -ljl_timing -Wl,-rpath,'$$ORIGIN' $(LLVM_LIBS) -liberty

$(BUILD)/lib/%.so: $(BUILD)/lib/%.so.$(SOVERSION)
	$(call step,LN) ln -sf $(<F) $@

JLT_PARTS := $(ANNOTATE_OBJS) $(ANALYSIS_OBJS) $(LAUNCH_OBJS) $(PROFILE_OBJS) $(SYMBOL_OBJS) \
	$(MAP_OBJS) $(RECORDER_OBJS)
LLVM_PARTS := $(sort $(FRONTEND_OBJS) $(PIPELINE_OBJS) $(TIMED_LLVM_OBJS))

$(BUILD)/obj/src/cli/main.o tidy/src/cli/main.c: private JLT_CPPFLAGS += \
	-DJLT_LLVM_VERSION='"$(if $(HAVE_LLVM),LLVM $(LLVM_VERSION),without LLVM)"'

# The plug-in records through the public interface of jlt's own recorder, which -rdynamic offers it.
$(JLT): $(CLI_OBJS) $(JLT_PARTS) | $(if $(HAVE_LLVM),$(PLUGIN))
	$(call step,LINK) $(CC) $(JLT_LDFLAGS) -rdynamic $^ $(JLT_LIBS) -o $@

$(PLUGIN): $(PLUGIN_OBJS) $(LLVM_PARTS) $(MAP_OBJS) packaging/jl_timing_compiler.map Makefile \
		$(call objects,src/jl_timing/bytes.c src/jl_timing/subject_kind.c)
	$(call step,LINK) $(CC) -shared $(JLT_LDFLAGS) -Wl,--version-script=$(filter %.map,$^) \
		$(filter %.o,$^) $(PLUGIN_LIBS) -o $@

clean:
	rm -rf $(BUILD)

include $(wildcard mk/*.mk)
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
