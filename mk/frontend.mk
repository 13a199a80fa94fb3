# The assembler reads these, so the compiler's dependency files miss them.
$(BUILD)/obj/src/codegen/embedded.o: $(wildcard src/codegen/prelude/*.jl) src/codegen/base_names.txt

# Each product in these files is rounded or fused exactly as it is written.
$(BUILD)/obj/src/runtime/math_%.o: private JLT_CFLAGS += -ffp-contract=off

# This check of ASan's moves local variables off the stack, where the collector would miss them.
ifneq ($(findstring address,$(SANITIZE)),)
$(FRONTEND_OBJS): private JLT_CFLAGS += $(if $(findstring clang,$(shell $(CC) --version)), \
	-fsanitize-address-use-after-return=never,--param=asan-use-after-return=0)
endif

.PHONY: bench bench-language
bench: bench-language

# Even under -j, benchmarks take turns.
bench-language: | $(if $(filter bench,$(MAKECMDGOALS)),bench-views)
bench-language: $(JLT) $(BUILD)/bench/compare
	@bench/language.sh $(BUILD)

# perf walks the stack from generated code, through dispatch, to main.
$(FRONTEND_OBJS) $(PLUGIN_OBJS) $(CLI_OBJS): private JLT_CFLAGS += -fno-omit-frame-pointer
