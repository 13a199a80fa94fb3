PROTOC_C ?= protoc-c

PPROF_CODE := $(BUILD)/gen/pprof.pb-c
PAGE_SOURCES := $(wildcard src/analysis/export/page/*)

$(PPROF_CODE).c $(PPROF_CODE).h &: src/analysis/export/pprof.proto $(CONFIG)
	$(call step,PROTOC) $(PROTOC_C) --proto_path=$(<D) --c_out=$(@D) $<

$(BUILD)/obj/gen/pprof.pb-c.o: $(PPROF_CODE).c
	$(call step,CC) $(CC) $(JLT_CODEGEN) $(CFLAGS) -c $< -o $@

$(BUILD)/obj/src/analysis/export/pprof.o tidy/src/analysis/export/pprof.c: $(PPROF_CODE).h

# The assembler reads these, so the compiler's dependency files miss them.
$(BUILD)/obj/src/analysis/export/html.o $(BUILD)/obj/src/analysis/export/diff_page.o: $(PAGE_SOURCES)

TSC ?= tsc
TSC_FLAGS := --allowJs --checkJs --noEmit --strict --skipLibCheck --target es2021 \
	--lib es2021,dom,dom.iterable
DIFF_SCRIPTS := $(wildcard src/analysis/export/page/diff*.js)
.PHONY: lint lint-page
lint: lint-page
lint-page: | $(CONFIG)
	@echo "  TSC     the page's scripts"
	@$(TSC) $(TSC_FLAGS) $(filter-out $(DIFF_SCRIPTS),$(filter %.js,$(PAGE_SOURCES)))
	@$(TSC) $(TSC_FLAGS) $(DIFF_SCRIPTS) \
		$(patsubst %,src/analysis/export/page/%.js,address widgets names flame search_key)

# speedscope, and the drivers of Chromium and Firefox. Debian has none of them.
EXPORT_READERS := $(BUILD)/readers/node_modules/.package-lock.json
$(EXPORT_READERS): test/export/package.json test/export/package-lock.json | $(CONFIG)
	$(call step,NPM) cp $^ $(BUILD)/readers && cd $(BUILD)/readers && \
		npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >/dev/null

# Without npm the tests that need them skip.
.PHONY: export-readers
test-export test-build: export-readers
export-readers: | $(CONFIG)
	@if command -v npm >/dev/null; then $(MAKE) --no-print-directory -s $(EXPORT_READERS); fi

.PHONY: bench bench-export
bench: bench-export

# Even under -j, benchmarks take turns.
bench-export: | $(if $(filter bench,$(MAKECMDGOALS)),bench-query)
bench-export: $(JLT) $(BUILD)/bench/compare $(BUILD)/bench/export_input export-readers
	@bench/export.sh $(BUILD)

$(BUILD)/bench/export_input: $(BUILD)/obj/bench/export_input.o $(BUILD)/lib/libjl_timing.a
	$(call step,LINK) $(CC) $(JLT_LDFLAGS) $^ -o $@
