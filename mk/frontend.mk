# The assembler reads these, so the compiler's dependency files miss them.
$(BUILD)/obj/src/codegen/embedded.o: src/codegen/prelude.jl src/codegen/base_names.txt

# Each rounding there is Julia's; the compiler must not fuse any further.
$(BUILD)/obj/src/runtime/power.o: private JLT_CFLAGS += -ffp-contract=off

# This check of ASan's moves local variables off the stack, where the collector would miss them.
ifneq ($(findstring address,$(SANITIZE)),)
$(FRONTEND_OBJS): private JLT_CFLAGS += $(if $(findstring clang,$(shell $(CC) --version)), \
	-fsanitize-address-use-after-return=never,--param=asan-use-after-return=0)
endif
