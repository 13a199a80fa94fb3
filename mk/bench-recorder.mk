.PHONY: bench bench-recorder
bench: bench-recorder

RECORDER_BENCHES := $(BUILD)/bench/block $(BUILD)/bench/keys

bench-recorder: $(RECORDER_BENCHES)
	@$(BUILD)/bench/block
	@$(BUILD)/bench/keys

$(BUILD)/bench/block: private BENCH_LIBS = $(LLVM_LIBS)
$(RECORDER_BENCHES): $(BUILD)/%: $(BUILD)/obj/%.o $(BUILD)/lib/libjl_timing.so
	$(call step,LINK) $(CC) $(JLT_LDFLAGS) $< -L$(BUILD)/lib -ljl_timing $(BENCH_LIBS) \
		-Wl,-rpath,'$$ORIGIN/../lib' -o $@
