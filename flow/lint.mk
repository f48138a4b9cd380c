# `make lint`. Each file or design is a target of its own, so they run in parallel, and
# `make -k lint` goes on past the first finding.

find_sources = $(sort $(patsubst ./%,%,$(shell \
    find . \( -name '.?*' -o -path ./build -o -path ./$(BUILD) \) -prune -o -name '$(1)' -print)))

LINT_C := $(call find_sources,*.c)
LINT_CXX := $(call find_sources,*.cpp)
LINT_HEADERS := $(call find_sources,*.h)
LINT_PYTHON := $(call find_sources,*.py)
is_test = $(findstring /tests/,$(1))$(filter test_% conftest.py,$(notdir $(1)))
LINT_TYPED := $(foreach file,$(LINT_PYTHON),$(if $(call is_test,$(file)),,$(file)))

LINT_CORE_GOALS := $(CORES:%=lint-core/%)
LINT_UNIT_GOALS := $(UNITS:%=lint-unit/%)
LINT_C_GOALS := $(LINT_C:%=lint-tidy/%)
LINT_CXX_GOALS := $(LINT_CXX:%=lint-tidy/%)

.PHONY: lint lint-rtl lint-c lint-format lint-python
.PHONY: $(LINT_CORE_GOALS) $(LINT_UNIT_GOALS) $(LINT_C_GOALS) $(LINT_CXX_GOALS)
lint: lint-rtl lint-c lint-python ## check the RTL, C, C++ and Python; also lint-rtl, lint-c, lint-python
	@echo "lint: clean"

lint-rtl: $(LINT_CORE_GOALS) $(LINT_UNIT_GOALS)
lint-c: lint-format $(LINT_C_GOALS) $(LINT_CXX_GOALS)

# $(call verilate,core or unit,NAME,OPTIONS)
verilate = files=$$($(PYTHON) -m flow.sources --$(1) $(2)) && \
    verilator --quiet --top-module pqa_$(subst -,_,$(2)) $(3) $$files

$(LINT_CORE_GOALS): lint-core/%: $(TOOLS_BUILD) $(RTL_GENERATED)
	@$(call verilate,core,$*,--lint-only -Wall)

$(LINT_UNIT_GOALS): lint-unit/%: $(TOOLS_BUILD) $(RTL_GENERATED)
	@$(call verilate,unit,$*,--lint-only -Wall)

lint-format: $(TOOLS_LINT)
	@$(TOOLS)/lint/bin/clang-format --dry-run --Werror $(LINT_C) $(LINT_CXX) $(LINT_HEADERS)

# clang reads the pinned compiler's headers, never the system's. sim/ is compiled once for each
# core, and is checked as it is for the first.
LINT_CORE := $(firstword $(sort $(CORES)))
LINT_MODEL := $(BUILD)/lint/Vpqa_$(LINT_CORE).h
LINT_TARGET := x86_64-conda-linux-gnu
LINT_FLAGS = --target=$(LINT_TARGET) --sysroot=$(TOOL_PREFIX)/$(LINT_TARGET)/sysroot \
    --gcc-toolchain=$(TOOL_PREFIX) -isystem $(TOOL_PREFIX)/include $(JSON_CFLAGS) -Wall -Wextra -I$(GEN) \
    $(addprefix -iquote ,$(sort $(dir $(LINT_HEADERS)))) -Ihost -Ihost/include \
    $(call sim_defines,$(LINT_CORE)) -DPQA_CORE=$(LINT_CORE) '-DPQA_CORE_NAME="$(LINT_CORE)"' \
    '-DPQA_CORE_HEADER="$(notdir $(LINT_MODEL))"'
LINT_VERILATOR := $(TOOL_PREFIX)/share/verilator/include

$(LINT_C_GOALS): lint-tidy/%: $(TOOLS_LINT) $(API_GENERATED)
	@$(TOOLS)/lint/bin/clang-tidy --quiet $* -- -std=gnu11 $(LINT_FLAGS)

$(LINT_CXX_GOALS): lint-tidy/%: $(TOOLS_LINT) $(API_GENERATED) $(LINT_MODEL)
	@$(TOOLS)/lint/bin/clang-tidy --quiet $* -- -std=gnu++17 $(LINT_FLAGS) -isystem $(dir $(LINT_MODEL)) \
	    -isystem $(LINT_VERILATOR) -isystem $(LINT_VERILATOR)/vltstd

$(LINT_MODEL): $(TOOLS_BUILD) $(RTL_GENERATED) $(call core_sources,$(LINT_CORE))
	@mkdir -p $(@D)
	@$(call verilate,core,$(LINT_CORE),--cc --trace -Wno-fatal -Wno-lint -Mdir $(@D))

# mypy reads the types of cocotb and pytest.
lint-python: $(TOOLS_LINT) $(TOOLS_TEST)
	@ruff check --quiet $(LINT_PYTHON)
	@ruff format --quiet --diff $(LINT_PYTHON)
	@mypy --no-error-summary $(LINT_TYPED)
