FUZZ_SEEDS_csv := test/recorder/fixtures/sample.csv
FUZZ_SEEDS_trace := $(wildcard test/import/fixtures/*.json)
FUZZ_SEEDS_names := test/fuzz/names.txt

.PHONY: bench bench-import
bench: bench-import

# Even under -j, benchmarks take turns.
bench-import: | $(if $(filter bench,$(MAKECMDGOALS)),bench-builds, \
	$(filter bench-recorder bench-llvm bench-julia,$(MAKECMDGOALS)))
bench-import: $(addprefix $(BUILD)/bench/,compare import trace-0.json trace-500.json)
	@bench/import.sh $(BUILD)

# From an archive, the linker takes only what the importers need, so LLVM stays out of the figures.
$(BUILD)/bench/importers.a: $(ANALYSIS_OBJS) $(LAUNCH_OBJS) $(PROFILE_OBJS) $(MAP_OBJS) \
		$(call objects,src/symbols/*.c)
	$(call step,AR) rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/bench/import: $(BUILD)/obj/bench/import.o $(BUILD)/bench/importers.a \
		$(BUILD)/lib/libjl_timing.a
	$(call step,LINK) $(CC) $(JLT_LDFLAGS) $^ -lyajl -lcsv -lutf8proc -liberty -lz -lzstd -o $@

$(BUILD)/bench/trace-%.json: test/workloads/regex.cpp $(CONFIG)
	$(call step,CLANG) $(LLVM_BINDIR)/clang++ -O2 -c $< -o /dev/null -ftime-trace=$@ \
		-ftime-trace-granularity=$*
