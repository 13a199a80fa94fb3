FUZZ_SEEDS_budget := examples/solvers.budget test/query/every_word.budget

# The tests list spans by their first fields only.
$(BUILD)/obj/test/query/%.o: private JLT_CFLAGS += -Wno-missing-field-initializers

# The project's own budget: counts only, which no busy machine can break.
.PHONY: test-budget bench bench-query
test: $(if $(filter 1,$(WITH_TIMING)),$(if $(HAVE_LLVM),test-budget))
test-budget: $(JLT)
	@$(JLT) run --quiet --profile $(BUILD)/solvers.jlt examples/solvers.jl >/dev/null
	$(JLT) check examples/solvers.budget $(BUILD)/solvers.jlt

# Even under -j, benchmarks take turns.
bench: bench-query
bench-query: | $(if $(filter bench,$(MAKECMDGOALS)),bench-builds)
bench-query: $(JLT) $(BUILD)/bench/compare
	@bench/query.sh $(BUILD)
