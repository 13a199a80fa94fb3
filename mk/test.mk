# Each folder test/AREA becomes one Check program, $(BUILD)/test/AREA. SKIP_AREAS leaves some out.
TEST_AREAS := $(filter-out support hosts workloads fuzz $(SKIP_AREAS) $(if $(HAVE_LLVM),,language pipeline), \
	$(patsubst test/%/,%,$(sort $(dir $(wildcard test/*/*.c)))))
TEST_SUPPORT_OBJS := $(call objects,test/support/*.c)

TEST_CPPFLAGS = -Itest -DTEST_CPU='"$(CPU)"' -DTEST_SOURCE_DIR='"$(CURDIR)"' -DTEST_BUILD_DIR='"$(abspath $(BUILD))"' \
	-DTEST_SANITIZED=$(if $(SANITIZE),1,0) -DTEST_EMULATOR='"$(if $(EMULATOR),$(EMULATOR) )"' \
	-DTEST_CC='"$(CC) $(SANITIZE_FLAGS)"' -DTEST_LLVM_BINDIR='"$(if $(HAVE_LLVM),$(LLVM_BINDIR))"'
$(BUILD)/obj/test/%.o: private JLT_CPPFLAGS += $(TEST_CPPFLAGS)
# Check's macros convert freely and pass a spare argument to their format.
$(BUILD)/obj/test/%.o: private JLT_CFLAGS += -Wno-conversion -Wno-sign-conversion \
	-Wno-format-extra-args

.PHONY: test $(TEST_AREAS:%=test-%)
test: $(TEST_AREAS:%=test-%)
	@scripts/count-tests $(TEST_AREAS:%=$(BUILD)/test/%.tally)

$(TEST_AREAS:%=test-%): test-%: $(BUILD)/test/% all
	@TEST_TALLY='$(abspath $<).tally' $<

$(foreach a,$(TEST_AREAS),$(eval $(BUILD)/test/$a: $(call objects,test/$a/*.c)))
$(TEST_AREAS:%=$(BUILD)/test/%): $(TEST_SUPPORT_OBJS) \
		$(sort $(JLT_PARTS) $(if $(HAVE_LLVM),$(LLVM_PARTS)))
	$(call step,LINK) $(CC) $(JLT_LDFLAGS) $(filter %.o,$^) -Wl,--as-needed \
		$(if $(HAVE_LLVM),$(PLUGIN_LIBS)) $(JLT_LIBS) $(CHECK_LIBS) -o $@

# Programs that tests start: each file in test/hosts, linked to the shared library.
TEST_HOSTS := $(patsubst %.c,$(BUILD)/%,$(wildcard test/hosts/*.c))
$(TEST_AREAS:%=test-%): $(TEST_HOSTS)
$(TEST_HOSTS): $(BUILD)/%: $(BUILD)/obj/%.o $(BUILD)/lib/libjl_timing.so
	$(call step,LINK) $(CC) $(JLT_LDFLAGS) $< -L$(BUILD)/lib -ljl_timing \
		-Wl,-rpath,'$$ORIGIN/../../lib' -o $@

# The recorder's tests make allocations fail.
$(BUILD)/test/recorder: private JLT_LDFLAGS += -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc

# These tests patch libraries in their own process.
$(BUILD)/test/cpu: $(call objects,src/hooks/elf/*.c) $(CPU_OBJ)
$(BUILD)/test/cpu: private JLT_LIBS += $(CPU_LIBS)

.PHONY: test-build
test-build: all $(TEST_AREAS:%=$(BUILD)/test/%) $(TEST_HOSTS)
