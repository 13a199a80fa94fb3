# jlt carries the bpftrace scripts inside it, so it needs no files where it is installed. The
# assembler reads them, which the compiler's dependency files do not record.
$(BUILD)/obj/src/launch/trace/scripts.o: $(wildcard probes/*.bt)

# The tracing tests need a host with the probes in its executable, and one without the library.
$(BUILD)/test/hosts/probe_static: $(BUILD)/obj/test/hosts/probe_host.o $(BUILD)/lib/libjl_timing.a
	$(call step,LINK) $(CC) $(JLT_LDFLAGS) -no-pie $^ -o $@
$(BUILD)/test/hosts/probe_dlopen: private JLT_LDFLAGS += -Wl,--as-needed

test-probes test-build: $(BUILD)/test/hosts/probe_static
$(BUILD)/test/probes: private JLT_LIBS += -lcsv
