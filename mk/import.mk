FUZZ_SEEDS_csv := test/recorder/fixtures/sample.csv
FUZZ_SEEDS_trace := $(wildcard test/import/fixtures/*.json)

.PHONY: bench bench-import
bench: bench-import

# Even under -j, benchmarks take turns.
bench-import: | $(if $(filter bench,$(MAKECMDGOALS)),bench-julia, \
	$(filter bench-recorder bench-llvm bench-julia,$(MAKECMDGOALS)))
bench-import: $(addprefix $(BUILD)/bench/,compare import trace-0.json trace-500.json)
	@bench/import.sh $(BUILD)

$(BUILD)/bench/import: $(BUILD)/obj/bench/import.o $(PROFILE_OBJS) \
		$(call objects,$(addprefix src/analysis/,dataset.c gaps.c grid.c text_table.c import/*.c) src/symbols/*.c) \
		 $(BUILD)/lib/libjl_timing.a
	$(call step,LINK) $(CC) $(JLT_LDFLAGS) $^ -lyajl -lcsv -lutf8proc -liberty -lz -lzstd -o $@

$(BUILD)/bench/trace-%.json: test/workloads/regex.cpp $(CONFIG)
	$(call step,CLANG) $(LLVM_BINDIR)/clang++ -O2 -c $< -o /dev/null -ftime-trace=$@ \
		-ftime-trace-granularity=$*
