# The Debian 12 packages that the other goals need, one line for each purpose.
LLVM_MAJOR := $(patsubst llvm-config-%,%,$(filter llvm-config-%,$(LLVM_CONFIG)))

BUILD_PACKAGES := gcc libc6-dev binutils pkg-config systemtap-sdt-dev
BUILD_PACKAGES += $(if $(HAVE_LLVM),g++ $(LLVM_MAJOR:%=llvm-%-dev) libgc-dev)
BUILD_PACKAGES += libutf8proc-dev libiberty-dev libelf-dev libcsv-dev uthash-dev
BUILD_PACKAGES += libxxhash-dev
BUILD_PACKAGES += libyajl-dev libsqlite3-dev libprotobuf-c-dev protobuf-c-compiler zlib1g-dev
BUILD_PACKAGES += libzstd-dev libzydis-dev

TEST_PACKAGES := g++ check bpftrace gdb
TEST_PACKAGES += clang-22 $(LLVM_MAJOR:%=clang-%)
TEST_PACKAGES += $(if $(shell command -v rustc),,rustc-web cargo-web)
TEST_PACKAGES += python3 bsdutils time
TEST_PACKAGES += clang-14 clang-16 clang-19 lld-22 libclang-rt-22-dev ccache
TEST_PACKAGES += groff-base cmark-gfm
TEST_PACKAGES += linux-perf graphviz $(if $(shell command -v node),,nodejs)
TEST_PACKAGES += firefox-esr
TEST_PACKAGES += chromium fonts-dejavu-core golang-go sqlite3 $(if $(shell command -v npm),,npm)

BENCH_PACKAGES := uftrace
DIST_PACKAGES := git
LINT_PACKAGES := check clang-22 clang-format-22 clang-tidy-22 node-typescript
LINT_PACKAGES += libc6-dev-arm64-cross
CROSS_PACKAGES := gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user check
FUZZ_PACKAGES := clang-22 libclang-rt-22-dev

# Beside other goals, `deps` installs what they need. Alone, it installs everything.
deps_for = $(if $(filter-out deps,$(MAKECMDGOALS)),$(filter $1,$(MAKECMDGOALS)),all)
PACKAGES := $(sort $(BUILD_PACKAGES) $(if $(call deps_for,test% bench%),$(TEST_PACKAGES)) \
	$(if $(call deps_for,bench%),$(BENCH_PACKAGES)) \
	$(if $(call deps_for,dist%),$(DIST_PACKAGES)) \
	$(if $(call deps_for,lint% format),$(LINT_PACKAGES)) \
	$(if $(call deps_for,cross%),$(CROSS_PACKAGES)) \
	$(if $(call deps_for,fuzz%),$(FUZZ_PACKAGES)))

deps:
	@scripts/install-packages $(PACKAGES)
