# The measurements behind the tables of docs/schemes/ntru/core.md.

.PHONY: bench-ntru-hashing
bench-ntru-hashing: $(TOOLS_TEST) $(RTL_GENERATED) $(GOLDEN_LIB) ## simulate the ntru core's phases with one, unrolled and parallel hash units
	@PQA_BUILD=$(abspath $(BUILD)) $(PYTHON) -m cocotb_tests.ntru.test_ntru_hashing
