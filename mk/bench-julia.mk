.PHONY: bench bench-julia
bench: bench-julia

# Even under -j, benchmarks take turns.
bench-julia: | $(if $(filter bench,$(MAKECMDGOALS)),bench-llvm, \
	$(filter bench-recorder bench-llvm,$(MAKECMDGOALS)))
bench-julia: all $(BUILD)/bench/compare
	@bench/julia.sh $(BUILD) test/workloads/latency.jl
