# The cocotb benches. cocotb_tests/support/runner.py builds each model when a bench asks for it.

BENCH_FILES := $(wildcard cocotb_tests/*/test_*.py)
BENCHES := $(sort $(patsubst test_%.py,%,$(notdir $(BENCH_FILES))))
bench_file = $(filter %/test_$(1).py,$(BENCH_FILES))
SIM_BENCH := $(subst -,_,$(CORE)$(UNIT))

TEST_NEEDS += $(RTL_GENERATED)

ifneq ($(filter sim,$(MAKECMDGOALS)),)
ifeq ($(filter $(SIM_BENCH),$(BENCHES)),)
$(error $(if $(SIM_BENCH),there is no bench '$(SIM_BENCH)',give CORE= or UNIT=). The benches are: $(BENCHES))
endif
endif

.PHONY: sim
sim: $(TOOLS_TEST) $(RTL_GENERATED) $(GOLDEN_LIB) ## run one bench: CORE= or UNIT=, [TEST=] [SEED=] [WAVES=1]
	@PQA_BUILD=$(abspath $(BUILD)) TEST='$(TEST)' SEED='$(SEED)' WAVES='$(WAVES)' \
	    $(PYTHON) -m pytest -q -s --tb=short $(call bench_file,$(SIM_BENCH))
