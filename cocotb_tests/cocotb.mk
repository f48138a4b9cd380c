# The cocotb benches. cocotb_tests/runner.py builds each model when a bench asks for it.

BENCHES := $(sort $(patsubst cocotb_tests/test_%.py,%,$(wildcard cocotb_tests/test_*.py)))
BENCH := $(subst -,_,$(CORE)$(UNIT))

RTL_GENERATED := $(API_GENERATED) $(shell $(SYSTEM_PYTHON) -m flow.sources --generated)
TEST_NEEDS += $(RTL_GENERATED)

ifneq ($(filter sim,$(MAKECMDGOALS)),)
ifeq ($(filter $(BENCH),$(BENCHES)),)
$(error $(if $(BENCH),there is no bench '$(BENCH)',give CORE= or UNIT=). The benches are: $(BENCHES))
endif
endif

.PHONY: sim
sim: $(TOOLS_TEST) $(RTL_GENERATED) $(GOLDEN_LIB) ## run one bench: CORE= or UNIT=, [TEST=] [SEED=] [WAVES=1]
	@PQA_BUILD=$(abspath $(BUILD)) TEST='$(TEST)' SEED='$(SEED)' WAVES='$(WAVES)' \
	    $(PYTHON) -m pytest -q -s --tb=short cocotb_tests/test_$(BENCH).py
