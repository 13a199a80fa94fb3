.PHONY: bench bench-julia
bench: bench-julia

# Even under -j, benchmarks take turns.
bench-julia: | $(if $(filter bench,$(MAKECMDGOALS)),bench-llvm, \
	$(filter bench-recorder bench-llvm,$(MAKECMDGOALS)))
bench-julia: all $(BUILD)/bench/compare
	@status=0; bench/julia.sh $(BUILD) test/workloads/latency.jl 1.04 11 || status=$$?; \
		bench/julia.sh $(BUILD) test/workloads/loading.jl 1.05 15 || status=$$?; exit $$status
