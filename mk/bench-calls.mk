.PHONY: bench bench-calls
bench: bench-calls

CALLS_BENCHES := $(BUILD)/bench/calls $(BUILD)/bench/calls_pg

# Even under -j, benchmarks take turns.
bench-calls: | $(if $(filter bench,$(MAKECMDGOALS)),bench-perf bench-language)
bench-calls: $(JLT) $(CALLS_BENCHES)
	@bench/calls.sh $(BUILD)

# uftrace hooks the calls of mcount that -pg puts in.
$(BUILD)/bench/calls_pg: private JLT_CFLAGS += -pg
$(CALLS_BENCHES): bench/calls.c $(BUILD)/lib/libjl_timing.so
	$(call step,LINK) $(CC) $(JLT_CPPFLAGS) $(JLT_CFLAGS) $(JLT_LDFLAGS) $< -L$(BUILD)/lib \
		-ljl_timing -Wl,-rpath,'$$ORIGIN/../lib' -o $@
