FUZZ_SEEDS_step_log := test/record/fixtures/steps.log
FUZZ_SEEDS_profile += test/record/fixtures/build.jlt

.PHONY: bench bench-steps
bench: bench-steps

# Even under -j, benchmarks take turns.
bench-steps: | $(if $(filter bench,$(MAKECMDGOALS)),bench-recording bench-calls)
bench-steps: all
	@bench/steps.sh $(BUILD)
