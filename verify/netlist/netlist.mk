# A core's known answers on its synthesised netlist. It shares that netlist with `make pnr`.

.PHONY: netlist-test
netlist-test: $(TOOLS_FPGA) $(RTL_GENERATED) $(GOLDEN_LIB) ## simulate the ECP5 netlist of CORE= on its known answers; [SETS=]
	@PQA_BUILD=$(abspath $(BUILD)) $(PYTHON) -m verify.netlist.replay --core '$(CORE)' \
	    --sets '$(SETS)' --work $(BUILD)/fpga

.PHONY: netlist-leaves
netlist-leaves: $(TOOLS_FPGA) ## check netlist-test's models of block RAM and multiplier
	@$(PYTHON) -m verify.netlist.leaves --work $(BUILD)/fpga
