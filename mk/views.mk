.PHONY: bench bench-views
bench: bench-views

# Even under -j, benchmarks take turns.
bench-views: | $(if $(filter bench,$(MAKECMDGOALS)),bench-import)
bench-views: $(JLT) $(addprefix $(BUILD)/bench/,compare views_input)
	@bench/views.sh $(BUILD)

$(BUILD)/bench/views_input: $(BUILD)/obj/bench/views_input.o $(BUILD)/lib/libjl_timing.a
	$(call step,LINK) $(CC) $(JLT_LDFLAGS) $^ -o $@
