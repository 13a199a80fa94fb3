# Builds against an installed jl_timing. If pkg-config does not know its prefix:
#
#     PKG_CONFIG_PATH=PREFIX/lib/pkgconfig make
#
# PKG_CONFIG='pkg-config --static' gives the flags for the static libraries.
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g -Wall -Wextra

.PHONY: all clean
# An installation without LLVM has no jl_timing_llvm.
all: host $(shell $(PKG_CONFIG) --exists jl_timing_llvm && echo jit)

host: PACKAGE = jl_timing
jit: PACKAGE = jl_timing_llvm

# The rpath lets the programs start from a prefix that the loader does not search.
host jit: %: %.c
	@$(PKG_CONFIG) --print-errors --exists $(PACKAGE)
	$(CC) $(CFLAGS) $< -o $@ $(LDFLAGS) $(shell $(PKG_CONFIG) --cflags --libs $(PACKAGE)) \
		$(patsubst -L%,-Wl$(comma)-rpath=%,$(shell $(PKG_CONFIG) --libs-only-L jl_timing))
comma := ,

clean:
	rm -f host jit
