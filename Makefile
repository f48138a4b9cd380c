# The entry point. Each folder's rules are in its own .mk file; `make help` lists the targets.

BUILD ?= build
# Source lists name generated files by this path, so it does not follow BUILD.
GEN := build/gen
CORES := $(patsubst rtl/%/sources.f,%,$(wildcard rtl/*/sources.f))

MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL)$(filter -j%,$(MAKEFLAGS)),0)
MAKEFLAGS += -j$(shell nproc)
endif
.DELETE_ON_ERROR:
.DEFAULT_GOAL := all
.PHONY: all test clean distclean help

include flow/tools.mk
include api/api.mk flow/sources.mk
-include rtl/*/*.mk
-include golden/golden.mk sim/sim.mk host/host.mk bench/bench.mk
-include cocotb_tests/cocotb.mk formal/formal.mk flow/flow.mk flow/lint.mk
include flow/board.mk sim/board.mk flow/soc.mk host/program.mk hls/hls.mk
include host/age/age.mk host/python/python.mk
include host/provider/provider.mk
include litex_soc/litex.mk
-include verify/*/*.mk
# Last, since it gathers what the others measure.
include bench/report.mk

# Each folder's .mk file adds what its tests need to TEST_NEEDS.
test: $(TOOLS_TEST) $(TEST_NEEDS) ## run every test and proof; ARGS goes to pytest
	PQA_BUILD=$(abspath $(BUILD)) $(PYTHON) -m pytest -n $(shell nproc) --dist worksteal $(ARGS)

clean: ## remove what was built
	rm -rf $(BUILD) $(GEN)

distclean: clean ## also remove the installed tools
	rm -rf $(TOOLS)

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1\t\2/p' $(MAKEFILE_LIST) | sort | expand -t 12
