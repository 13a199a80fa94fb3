FUZZ_SEEDS_jitdump := test/perf/fixtures/moved.dump

.PHONY: bench bench-perf
bench: bench-perf

# Even under -j, benchmarks take turns.
bench-perf: | $(if $(filter bench,$(MAKECMDGOALS)),bench-export bench-views)
bench-perf: $(JLT) $(BUILD)/bench/compare $(BUILD)/test/hosts/code_host
	@bench/perf.sh $(BUILD)
