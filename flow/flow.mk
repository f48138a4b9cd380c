# Synthesis, place and route, and export. docs/develop/flow.md gives the method.

FLOW_DESIGN = --core '$(CORE)' --unit '$(UNIT)' --parameters '$(PARAMS)' --work $(BUILD)/fpga

SPREADER := $(BUILD)/fpga/spread
TOOLS_ICARUS := $(TOOLS)/icarus.done
$(TOOLS_ICARUS): $(TOOLS_BUILD)
TEST_NEEDS += $(TOOLS_FPGA) $(TOOLS_ICARUS) $(SPREADER)

$(SPREADER): $(wildcard flow/spread/*.cpp flow/spread/*.h) $(TOOLS_BUILD)
	@mkdir -p $(@D)
	@$(TOOL_CXX) -std=c++17 -O3 $(SIM_WARNINGS) -static-libstdc++ $(filter %.cpp,$^) -o $@

.PHONY: synth pnr export
synth: $(TOOLS_FPGA) $(RTL_GENERATED) ## print the area of CORE= or UNIT= [PARAMS=]; FAMILY=xc7 for Artix-7 (a core's is recorded)
	@$(PYTHON) -m flow.synth $(FLOW_DESIGN) --family '$(or $(FAMILY),ecp5)'

pnr: $(TOOLS_FPGA) $(RTL_GENERATED) $(SPREADER) ## place and route CORE= (recorded) or UNIT= [PARAMS=], [SEED=]
	@PQA_BUILD=$(abspath $(BUILD)) $(PYTHON) -m flow.pnr $(FLOW_DESIGN) --seed '$(or $(SEED),1)' \
	    --placer '$(or $(PLACER),static)' --wide-luts '$(or $(WIDE_LUTS),1)'

export: $(TOOLS_FPGA) $(RTL_GENERATED) $(GOLDEN_LIB) ## write CORE= [BUS=] or UNIT= [PARAMS=] to build/export/, also as flat Verilog
	@PQA_BUILD=$(abspath $(BUILD)) $(PYTHON) -m flow.export --core '$(CORE)' --unit '$(UNIT)' \
	    --bus '$(BUS)' --parameters '$(PARAMS)' --into $(BUILD)/export
