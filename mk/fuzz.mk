# Each file in test/fuzz is a libFuzzer target; `make fuzz-NAME` runs one. FUZZ_SEEDS_NAME lists
# its first inputs. The default is a short seeded run; FUZZ_FLAGS=-max_total_time=600 searches.
FUZZ_FLAGS ?= -seed=1 -runs=50000
FUZZ_TARGETS := $(basename $(notdir $(wildcard test/fuzz/*.c)))

FUZZ_SEEDS_profile := $(wildcard test/recorder/fixtures/*.jlt)
FUZZ_SEEDS_parser := $(wildcard test/language/programs/*.jl)
FUZZ_SEEDS_signature := test/fuzz/signature.txt

.PHONY: fuzz fuzz-build $(FUZZ_TARGETS:%=fuzz-%)
fuzz: $(FUZZ_TARGETS:%=fuzz-%)

fuzz-build: | $(CONFIG)
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC=$(CLANG) CXX=$(CLANGXX) \
		SANITIZE=address,undefined,fuzzer-no-link $(FUZZ_TARGETS:%=$(BUILD)/fuzz/fuzzers/%)

$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: fuzz-build
	@mkdir -p $(BUILD)/fuzz/corpus/$* && cp -f $(FUZZ_SEEDS_$*) $(BUILD)/fuzz/corpus/$*
	$(BUILD)/fuzz/fuzzers/$* $(FUZZ_FLAGS) -verbosity=0 -print_final_stats=1 -timeout=20 \
		-artifact_prefix=$(BUILD)/fuzz/ $(BUILD)/fuzz/corpus/$*

$(BUILD)/fuzzers/%: $(BUILD)/obj/test/fuzz/%.o $(sort $(JLT_PARTS) $(LLVM_PARTS) $(PLUGIN_OBJS))
	$(call step,LINK) $(CC) $(JLT_LDFLAGS) -fsanitize=fuzzer $^ $(PLUGIN_LIBS) $(JLT_LIBS) -o $@
