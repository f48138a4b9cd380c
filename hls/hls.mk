# High-level synthesis. Only these targets need XLS: the Verilog that it makes is committed.

TOOLS_HLS := $(TOOLS)/hls.done
$(TOOLS_HLS): $(TOOLS_BUILD)

.PHONY: hls hls-check hls-table
hls: $(TOOLS_HLS) ## make hls/generated/ from the DSLX kernels
	@$(PYTHON) -m hls.generate

hls-check: $(TOOLS_HLS) $(TOOLS_TEST) ## run the kernels' own tests, and check that hls/generated/ is current
	@$(PYTHON) -m pytest -q --tb=short hls/tests $(ARGS)

hls-table: $(TOOLS_HLS) $(TOOLS_FPGA) $(RTL_GENERATED) ## route what has changed in the table of docs/develop/hls.md, [UNIT=]
	@$(PYTHON) -m hls.measure --work $(BUILD)/fpga $(UNIT)
