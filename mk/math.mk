# Each product in these files is rounded or fused exactly as it is written.
$(BUILD)/obj/src/runtime/math_%.o: private JLT_CFLAGS += -ffp-contract=off
