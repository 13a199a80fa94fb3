# make cross        builds jlt, the recorder and the hooks for AArch64, without LLVM
# make cross-test   also tests them under qemu-user, and tests the code for CPUs that have no file
CROSS_TARGET := aarch64-linux-gnu
CROSS_BUILD := $(BUILD)/aarch64
CROSS_CFLAGS ?= -O1
SYSROOT := $(abspath $(CROSS_BUILD))/sysroot
SYSROOT_PACKAGES := libc6-dev systemtap-sdt-dev libutf8proc-dev libiberty-dev libelf-dev libcsv-dev \
	uthash-dev libxxhash-dev libyajl-dev libsqlite3-dev libprotobuf-c-dev zlib1g-dev libzstd-dev check

# The stamp lists the packages, so that a change to this file alone fetches nothing.
$(SYSROOT)/packages: FORCE | $(filter deps,$(MAKECMDGOALS))
	@echo '$(SYSROOT_PACKAGES)' | cmp -s - $@ || { echo "  SYSROOT $(@D)" && rm -rf $(@D) && \
		scripts/make-sysroot $(@D) arm64 $(SYSROOT_PACKAGES) && echo '$(SYSROOT_PACKAGES)' >$@; }

PORT_MAKE = $(MAKE) --no-print-directory WITH_LLVM=0 WITH_TIMING=1 SANITIZE= WERROR=1
CROSS_MAKE = $(PORT_MAKE) BUILD=$(CROSS_BUILD) CC='$(CROSS_TARGET)-gcc --sysroot=$(SYSROOT)' \
	AR=$(CROSS_TARGET)-ar CFLAGS='$(CROSS_CFLAGS)' EMULATOR='qemu-aarch64 -L $(SYSROOT)' \
	CHECK_LIBS='-lcheck_pic -lsubunit -lm'
OTHER_CPU_MAKE = $(PORT_MAKE) BUILD=$(BUILD)/other-cpu CPPFLAGS=-DJLT_OTHER_CPU CFLAGS=-O0

.PHONY: cross cross-test port port-test
cross: $(SYSROOT)/packages
	+@$(CROSS_MAKE) port

cross-test: cross
	+@$(CROSS_MAKE) port-test
	+@$(OTHER_CPU_MAKE) test-cpu

# These two run inside the cross-build. `all` would also run jlt, to make its manual.
PORT_TESTS := $(addprefix $(BUILD)/test/,recorder cpu)
port: $(JLT) $(addprefix $(BUILD)/lib/,libjl_timing.a libjl_timing.so \
	jl_timing/libjl_timing_preload.so jl_timing/libjl_timing_hooks.so)

port-test: port $(PORT_TESTS) $(BUILD)/test/hosts/recorder_host
	@for each in $(abspath $(PORT_TESTS)); do TEST_TALLY=$$each.tally $(EMULATOR) $$each || exit; done
	@scripts/count-tests $(PORT_TESTS:%=%.tally)

# clang-tidy reads what differs on AArch64 as that CPU's compiler would. These need only libc.
AARCH64_TIDY := src/hooks/cpu/aarch64.c src/hooks/elf/entry.c src/jl_timing/clock.c examples/host.c
.PHONY: lint-tidy
lint-tidy: $(AARCH64_TIDY:%=tidy-aarch64/%)
tidy-aarch64/%: % FORCE | $(CONFIG)
	@echo "  TIDY    $< for AArch64"
	@$(CLANG_TIDY) --quiet $< -- --target=$(CROSS_TARGET) -O2 -std=gnu11 $(JLT_CPPFLAGS)
