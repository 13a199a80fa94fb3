.PHONY: bench bench-llvm
bench: bench-llvm

# Even under -j, benchmarks take turns.
bench-llvm: | $(if $(filter bench bench-recorder,$(MAKECMDGOALS)),bench-recorder)
bench-llvm: $(JLT) $(addprefix $(BUILD)/bench/,compare overhead_rival.so regex.bc)
	@bench/overhead.sh $(BUILD)

$(BUILD)/bench/compare: $(BUILD)/obj/bench/compare.o
	$(call step,LINK) $(CC) $(JLT_LDFLAGS) $^ -o $@

$(BUILD)/bench/overhead_rival.so: $(BUILD)/obj/bench/overhead_rival.o
	$(call step,LINK) $(CC) -shared $(JLT_LDFLAGS) $^ $(LLVM_LIBS) -o $@

$(BUILD)/bench/regex.bc: test/workloads/regex.cpp $(CONFIG)
	$(call step,CLANG) $(LLVM_BINDIR)/clang++ -O2 -Xclang -disable-llvm-passes -emit-llvm -c $< -o $@
