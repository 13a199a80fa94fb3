# Completions for bash and zsh, made from `jlt --help` as the man page is.
COMPLETIONS_BASH := $(BUILD)/gen/completions/jlt
COMPLETIONS_ZSH := $(BUILD)/gen/completions/_jlt
all: $(COMPLETIONS_BASH) $(COMPLETIONS_ZSH)

$(COMPLETIONS_BASH): packaging/completions/jlt.bash.in
$(COMPLETIONS_ZSH): packaging/completions/jlt.zsh.in
$(COMPLETIONS_BASH) $(COMPLETIONS_ZSH): scripts/completions scripts/completions.awk $(JLT)
	$(call step,GEN) scripts/completions $(JLT) $(filter %.in,$^) >$@
