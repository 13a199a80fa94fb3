.PHONY: bench bench-builds
bench: bench-builds

# Even under -j, benchmarks take turns.
bench-builds: | $(if $(filter bench,$(MAKECMDGOALS)),bench-repl)
bench-builds: all $(BUILD)/bench/compare
	@bench/builds.sh $(BUILD) $(CLANGXX)
