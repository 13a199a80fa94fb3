# The binary tarball and the Debian packages. Both take the objects of the build that is there.
.PHONY: bindist bindist-sources bindistcheck deb debcheck

# The build fails if anything in the tarball needs a newer one.
OLDEST_GLIBC := 2.34
# The Debian packages whose code the compiler or the linker copies into our files.
STATIC_PARTS = libiberty-dev uthash-dev libxxhash-dev $(if $(filter 1,$(WITH_DTRACE)),systemtap-sdt-dev) \
	libc6-dev $(shell dpkg-query --search "$$(realpath "$$($(CC) -print-libgcc-file-name)")" | cut -d: -f1)

BINDIST_NAME = jl_timing-$(VERSION)-linux-$(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
BINDIST = $(BUILD)/$(BINDIST_NAME).tar.gz
PORTABLE := $(BUILD)/bindist

# Only the few files that ask whether there is LLVM are compiled again.
ASK_FOR_LLVM := $(shell grep -rlE --include='*.c' 'JLT_(WITH_LLVM|LLVM_VERSION)' src)
PORTABLE_OBJS := $(filter-out $(call objects,src/symbols/*.cpp),$(CLI_OBJS) $(JLT_PARTS))
PORTABLE_OBJS := $(foreach o,$(PORTABLE_OBJS), \
	$(if $(filter $(call objects,$(ASK_FOR_LLVM)),$o),$(o:$(BUILD)/obj/%=$(BUILD)/obj/bindist/%),$o))

$(BUILD)/obj/bindist/%.o: %.c $(CONFIG) | $(PROBES_HEADER)
	$(call step,CC) $(CC) $(filter-out -DJLT_WITH_LLVM=%,$(JLT_CPPFLAGS)) -DJLT_WITH_LLVM=0 \
		-DJLT_LLVM_VERSION='"without LLVM"' $(JLT_CFLAGS) -MMD -MP -c $< -o $@

$(PORTABLE)/jlt: $(PORTABLE_OBJS)
	$(call step,LINK) $(CC) $(JLT_LDFLAGS) $^ $(filter-out %/libLLVMDemangle.a -lstdc++,$(JLT_LIBS)) -o $@

$(PORTABLE)/jlt.1: packaging/jlt.1.in scripts/man-page $(PORTABLE)/jlt
	$(call step,MAN) scripts/man-page $(PORTABLE)/jlt $< >$@

PORTABLE_FILES = $(patsubst $(JLT),$(PORTABLE)/jlt,$(patsubst $(MAN_PAGE),$(PORTABLE)/jlt.1, \
	$(foreach f,$(filter-out $(PLUGIN),$(INSTALLED)),$(if $(findstring jl_timing_llvm,$(notdir $f)),,$f))))

bindist: all $(PORTABLE)/jlt $(PORTABLE)/jlt.1
	@$(if $(SANITIZE),echo 'a build with sanitizers cannot be packed' >&2; exit 1)
	@CC='$(CC)' STATIC_PARTS='$(STATIC_PARTS)' \
		scripts/make-bindist $(BINDIST) $(VERSION) $(OLDEST_GLIBC) $(PORTABLE_FILES)

bindist-sources: bindist dist
	@scripts/make-bindist-sources $(BINDIST) $(TARBALL)

bindistcheck: bindist
	@CC='$(CC)' CLANG='$(CLANG)' test/packaging/bindistcheck $(BINDIST)

DEBS := $(BUILD)/deb
deb: ZSH_COMPLETIONS := share/zsh/vendor-completions
deb: all
	@$(if $(SANITIZE),echo 'a build with sanitizers cannot be packed' >&2; exit 1)
	@STATIC_PARTS='$(STATIC_PARTS)' LLVM_INCLUDEDIR='$(if $(HAVE_LLVM),$(LLVM_INCLUDEDIR))' \
		scripts/make-debs $(DEBS) $(VERSION) $(INSTALLED)

debcheck: deb
	@CC='$(CC)' CLANG='$(CLANG)' test/packaging/debcheck $(DEBS)/*.deb
