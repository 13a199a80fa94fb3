# The Julia package needs no build. test/repl tests it.
.PHONY: bench bench-repl
bench: bench-repl

# Even under -j, benchmarks take turns.
bench-repl: | $(if $(filter bench,$(MAKECMDGOALS)),bench-julia,$(filter bench-julia,$(MAKECMDGOALS)))
bench-repl: all $(BUILD)/bench/compare
	@bench/repl.sh $(BUILD)
