# Mutation: the programs and benches are built once more, in a build folder of their own, from a
# copy of rtl/ that has a switch for each fault.

MUTATE_DIR := $(BUILD)/mutate
MUTATE := $(PYTHON) -m verify.mutate.mutate --work $(MUTATE_DIR) --seed '$(or $(SEED),1)' \
    --count '$(or $(COUNT),100)'
MUTATE_PROGRAMS := $(COMMAND) $(BUILD)/host-tests/release/cases $(GOLDEN_LIB)
# $(call with_faults,sources)
with_faults = $(patsubst hls/rtl/%,$(MUTATE_DIR)/hls/rtl/%,$(1:rtl/%=$(MUTATE_DIR)/rtl/%))
MUTATE_MODELS = SIM_VERILATOR_FLAGS='$(SIM_VERILATOR_FLAGS) -f $(MUTATE_DIR)/verilator.f' \
    $(foreach core,$(CORES),SIM_SOURCES_$(core)='$(call with_faults,$(SIM_SOURCES_$(core)))')

$(TOOLS)/mutate.done: $(TOOLS_BUILD)
TEST_NEEDS += $(TOOLS)/mutate.done
lint-python: $(TOOLS)/mutate.done

# The C objects have no RTL in them, so the two build folders share them.
.PHONY: mutate
mutate: $(TOOLS_TEST) $(TOOLS_FPGA) $(TOOLS)/soc.done $(TOOLS)/mutate.done $(RTL_GENERATED) $(UDP_STACK) $(MUTATE_PROGRAMS) ## plant faults in the RTL and count those that the tests catch, [SEED=] [COUNT=] [CHECKS=] [RESUME=1]
	@$(MUTATE) plant
	@ln -sfn ../obj $(MUTATE_DIR)/obj
	@$(MAKE) BUILD=$(MUTATE_DIR) $(MUTATE_MODELS) $(MUTATE_PROGRAMS:$(BUILD)/%=$(MUTATE_DIR)/%)
	@$(MUTATE) run --checks '$(value CHECKS)' $(if $(RESUME),--resume)
