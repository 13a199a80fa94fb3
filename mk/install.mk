# What is installed. A file added to a list is both installed and uninstalled.
PUBLIC_HEADERS := src/jl_timing/jl_timing.h src/jl_timing/jl_timing_inline.h \
	$(wildcard src/jl_timing/jl_timing_cpu_*.h) \
	$(if $(HAVE_LLVM),src/pipeline/jl_timing_llvm.h)
# Libraries for jlt alone, such as $(BUILD)/lib/jl_timing/libNAME.so. It finds them in
# ../lib/jl_timing from its own folder, so they do not follow LIBDIR.
PRIVATE_LIBRARIES := $(addprefix $(BUILD)/lib/jl_timing/libjl_timing_,preload.so hooks.so \
	$(if $(HAVE_LLVM),compiler.so))
PROBE_SCRIPTS := $(wildcard probes/*.bt probes/*.d)
EXAMPLES := examples/Makefile $(wildcard examples/*.c examples/*.jl examples/*.budget)
MANUAL := $(wildcard docs/*.md docs/*.png)
MAN_PAGE := $(BUILD)/gen/jlt.1
PC_BODIES := $(LIBRARIES:lib%=$(BUILD)/gen/%.pc)
JULIA_PACKAGE := julia/JLTiming
ZSH_COMPLETIONS := share/zsh/site-functions

# The arguments of scripts/install-files. The binary tarball and Debian's packages start from them too.
INSTALLED = --program bin $(JLT) \
	--data include $(PUBLIC_HEADERS) \
	--data LIBDIR $(LIBRARIES:%=$(BUILD)/lib/%.a) \
	--shared LIBDIR $(LIBRARIES:%=$(BUILD)/lib/%.so.$(SOVERSION)) \
	--pkg-config LIBDIR/pkgconfig $(PC_BODIES) \
	--program lib/jl_timing $(PRIVATE_LIBRARIES) \
	--data share/man/man1 $(MAN_PAGE) \
	--data share/bash-completion/completions $(COMPLETIONS_BASH) \
	--data $(ZSH_COMPLETIONS) $(COMPLETIONS_ZSH) \
	--data share/jl_timing/probes $(PROBE_SCRIPTS) \
	--data share/jl_timing/$(JULIA_PACKAGE) $(wildcard $(addprefix $(JULIA_PACKAGE)/,Project.toml README.md)) \
	$(foreach f,src test,--data share/jl_timing/$(JULIA_PACKAGE)/$f $(wildcard $(JULIA_PACKAGE)/$f/*.jl)) \
	--data share/doc/jl_timing LICENSE $(wildcard README.md CHANGELOG.md) \
	--data share/doc/jl_timing/docs $(MANUAL) \
	--data share/doc/jl_timing/examples $(EXAMPLES)

# `all` makes everything, so that `sudo make install` writes nothing into the build folder.
all: $(PRIVATE_LIBRARIES) $(MAN_PAGE) $(PC_BODIES)

$(MAN_PAGE): packaging/jlt.1.in scripts/man-page $(JLT)
	$(call step,MAN) scripts/man-page $(JLT) $< >$@

$(PC_BODIES): $(BUILD)/gen/%: packaging/%.in Make.inc $(CONFIG)
	$(call step,GEN) sed -e 's|@VERSION@|$(VERSION)|' $(if $(HAVE_LLVM), \
		-e 's|@LLVM_INCLUDEDIR@|$(LLVM_INCLUDEDIR)|' -e 's|@LLVM_VERSION@|$(LLVM_VERSION)|' \
		-e 's|@LLVM_LIBS@|$(filter-out -lstdc++,$(LLVM_LIBS))|') $< >$@

# The folders reach the script through the environment, where no character is special.
.PHONY: install uninstall dist distcheck
install uninstall: export PREFIX := $(PREFIX)
install uninstall: export LIBDIR := $(LIBDIR)
install uninstall: export DESTDIR := $(DESTDIR)
install: all
install uninstall:
	@scripts/install-files $@ $(VERSION) $(INSTALLED)

TARBALL := $(BUILD)/jl_timing-$(VERSION).tar.gz
dist: | $(filter deps,$(MAKECMDGOALS))
	@scripts/make-tarball $(TARBALL)

distcheck: dist
	@MAKE='$(MAKE)' CC='$(CC)' test/packaging/distcheck $(TARBALL) BUILD=build CFLAGS=-O0 \
		CXXFLAGS=-O0 CC='$(CC)' CXX='$(CXX)' LLVM_CONFIG='$(LLVM_CONFIG)' WITH_TIMING=1 WITH_LLVM=1 \
		SANITIZE=
