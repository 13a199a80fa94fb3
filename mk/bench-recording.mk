.PHONY: bench bench-recording
bench: bench-recording

# Even under -j, benchmarks take turns.
bench-recording: | $(if $(filter bench,$(MAKECMDGOALS)),bench-views)
bench-recording: $(JLT) $(addprefix $(BUILD)/bench/,compare recording_host)
	@bench/recording.sh $(BUILD)

$(BUILD)/bench/recording_host: $(BUILD)/obj/bench/recording_host.o $(BUILD)/lib/libjl_timing.a
	$(call step,LINK) $(CC) $(JLT_LDFLAGS) $^ -o $@
