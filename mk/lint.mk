LINT_FOLDERS := $(wildcard src test bench examples)
LINT_SOURCES := $(shell find $(LINT_FOLDERS) -name '*.c' -o -name '*.cpp' | grep -v /workloads/ | sort)
LINT_HEADERS := $(shell find $(LINT_FOLDERS) -name '*.h')

.PHONY: format lint lint-format lint-includes lint-tidy lint-types
lint: lint-format lint-includes lint-tidy lint-types

format:
	@$(CLANG_FORMAT) -i $(LINT_SOURCES) $(LINT_HEADERS)

lint-format: | $(CONFIG)
	@echo "  FORMAT  every source"
	@$(CLANG_FORMAT) --dry-run --Werror $(LINT_SOURCES) $(LINT_HEADERS)

lint-includes:
	@echo "  INCLUDE every source"
	@scripts/check-includes src src/folders.txt

# `make tidy/src/cli/main.c` checks one file.
lint-tidy: $(LINT_SOURCES:%=tidy/%)
tidy/%: % FORCE | $(CONFIG) $(PROBES_HEADER)
	@echo "  TIDY    $<"
	@$(CLANG_TIDY) --quiet $< -- $(JLT_CPPFLAGS) $(TEST_CPPFLAGS) -Isrc/jl_timing -Isrc/pipeline \
		$(if $(filter %.cpp,$<),-std=gnu++17,-std=gnu11)

# Both compilers, with warnings as errors. Only gcc finds more when it optimises.
lint-types: | $(CONFIG)
	$(MAKE) BUILD=$(BUILD)/gcc CC=gcc CXX=g++ CFLAGS=-O2 CXXFLAGS=-O2 WERROR=1 all
	$(MAKE) BUILD=$(BUILD)/clang CC=$(CLANG) CXX=$(CLANGXX) CFLAGS=-O0 CXXFLAGS=-O0 WERROR=1 all
