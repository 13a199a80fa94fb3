# The configuration. Override any of it in Make.user or on the command line.
-include Make.user

VERSION := 0.1.0
SOVERSION := 0

# Where everything is built. One folder per configuration saves rebuilding.
BUILD ?= build
# LLVM 22 or 19.
LLVM_CONFIG ?= llvm-config-22
# 0 builds without LLVM and libgc, and so without `jlt run`, `jlt opt`, disassembly and
# libjl_timing_llvm.
WITH_LLVM ?= 1
# 0 leaves the USDT probes out, and with them the need for `dtrace`.
WITH_DTRACE ?= 1
# 0 compiles every timing block to nothing.
WITH_TIMING ?= 1
# A list for -fsanitize=, such as address,undefined or thread.
SANITIZE ?=
# 1 makes warnings errors.
WERROR ?= 0
# For a cross-build: the command that runs its programs here, such as qemu-aarch64.
EMULATOR ?=

# Where `make install` puts things. DESTDIR, if set, goes before each of them.
PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib

CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g
DTRACE ?= dtrace
PKG_CONFIG ?= pkg-config
CLANG ?= clang-22
CLANGXX ?= clang++-22
CLANG_FORMAT ?= clang-format-22
CLANG_TIDY ?= clang-tidy-22

# Everything below follows from the settings above. LLVM and the libraries are asked for their
# flags only when a recipe needs them, so `make deps all` works where they are not yet installed.
HAVE_LLVM := $(filter 1,$(WITH_LLVM))
once = $(eval $1 := $$(shell $2))$($1)
LLVM_INCLUDEDIR = $(call once,LLVM_INCLUDEDIR,$(LLVM_CONFIG) --includedir)
LLVM_BINDIR = $(call once,LLVM_BINDIR,$(LLVM_CONFIG) --bindir)
LLVM_LIBS = $(call once,LLVM_LIBS,$(LLVM_CONFIG) --ldflags --link-shared --libs && echo -lstdc++)
LLVM_RTTI = $(call once,LLVM_RTTI,$(LLVM_CONFIG) --cxxflags | grep -o -e -fno-rtti)
LLVM_VERSION = $(call once,LLVM_VERSION,$(LLVM_CONFIG) --version)
# jlt itself takes only the demanglers, which are small and stand alone.
LLVM_LIBDIR = $(call once,LLVM_LIBDIR,$(LLVM_CONFIG) --libdir)
LLVM_DEMANGLE = $(LLVM_LIBDIR)/libLLVMDemangle.a
CHECK_LIBS = $(call once,CHECK_LIBS,$(PKG_CONFIG) --libs check)

# x86_64, aarch64 or other: the CPU that the compiler builds for, as jl_timing_inline.h sees it.
# Before `make deps` has installed a compiler, it is this machine's.
CPU := $(or $(shell $(CC) $(CPPFLAGS) $(CFLAGS) -MM src/jl_timing/jl_timing_inline.h 2>/dev/null \
	| sed -n 's/.*jl_timing_cpu_\([a-z0-9_]*\)[.]h.*/\1/p'), \
	$(filter x86_64 aarch64,$(shell uname -m)),other)

WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wundef -Wvla -Wwrite-strings \
	$(if $(filter 1,$(WERROR)),-Werror)
C_WARNINGS := $(WARNINGS) -Wstrict-prototypes -Wmissing-prototypes -Wconversion
SANITIZE_FLAGS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all \
	-fno-omit-frame-pointer)

JLT_CPPFLAGS = -D_GNU_SOURCE -Isrc -Isrc/jl_timing -I$(BUILD)/gen \
	$(if $(HAVE_LLVM),-isystem $(LLVM_INCLUDEDIR)) -DJLT_WITH_LLVM=$(WITH_LLVM) \
	-DJLT_WITH_DTRACE=$(WITH_DTRACE) $(if $(filter 0,$(WITH_TIMING)),-DJL_TIMING_DISABLE) $(CPPFLAGS)
# The first of the flags $2 that the compiler $1 takes.
first_flag = $(shell for flag in $2; do \
	$1 -Werror $$flag -c -x c /dev/null -o /dev/null 2>/dev/null && echo $$flag && break; done)
# Intel's cores from Skylake to Cascade Lake decode a jump that crosses 32 bytes anew each time.
# gcc hands this option to the assembler, and clang takes it itself.
JUMPS := -Wa,-mbranches-within-32B-boundaries -mbranches-within-32B-boundaries
C_JUMPS := $(call first_flag,$(CC),$(JUMPS))
CXX_JUMPS := $(if $(HAVE_LLVM),$(call first_flag,$(CXX),$(JUMPS)))
JLT_CODEGEN := -fPIC -fvisibility=hidden -pthread $(SANITIZE_FLAGS)
JLT_CFLAGS = -std=gnu11 $(C_WARNINGS) $(JLT_CODEGEN) $(C_JUMPS) $(CFLAGS)
JLT_CXXFLAGS = -std=gnu++17 -fno-exceptions $(if $(HAVE_LLVM),$(LLVM_RTTI)) $(WARNINGS) \
	$(JLT_CODEGEN) $(CXX_JUMPS) $(CXXFLAGS)
JLT_LDFLAGS = -pthread $(SANITIZE_FLAGS) $(LDFLAGS)
JLT_LIBS = $(if $(HAVE_LLVM),$(LLVM_DEMANGLE) -lstdc++) -lutf8proc -liberty -lelf -lcsv -lyajl \
	-lsqlite3 -lprotobuf-c -lz -lzstd -lm
PLUGIN_LIBS = $(LLVM_LIBS) -lgc -lutf8proc -liberty -lm
