# The tests of jlt record share the terminal and the CSV reader of the tracing tests.
$(BUILD)/test/record: $(BUILD)/obj/test/probes/tracing.o
$(BUILD)/test/record: private JLT_LIBS += -lcsv
