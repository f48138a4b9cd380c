# The AXI wrappers, their register map, and the FuseSoC core files. docs/integrate/soc.md is the
# manual.

TOOLS_SOC := $(TOOLS)/soc.done
$(TOOLS_SOC): $(TOOLS_BUILD)
tools lint-python sim: $(TOOLS_SOC)

REGISTERS_GENERATED := $(GEN)/pqa_registers_pkg.sv $(GEN)/pqa_registers.h
$(REGISTERS_GENERATED) &: $(API_SOURCES)
	@$(SYSTEM_PYTHON) -m api.generate_registers $(GEN)

# So it is there before any C is compiled or linted, as the protocol's header is.
$(GEN)/pqa_protocol.h: | $(REGISTERS_GENERATED)
sim: $(REGISTERS_GENERATED)
TEST_NEEDS += $(TOOLS_SOC) $(REGISTERS_GENERATED)

LINT_SOC_GOALS := $(CORES:%=lint-soc/%)
.PHONY: soc fusesoc $(LINT_SOC_GOALS)

soc: $(RTL_GENERATED) $(REGISTERS_GENERATED) ## write CORE= with its AXI wrappers to build/soc/
	@$(SYSTEM_PYTHON) -m flow.soc --core '$(CORE)' --into $(BUILD)/soc

fusesoc: $(RTL_GENERATED) $(REGISTERS_GENERATED) ## bring the FuseSoC core files up to date
	@$(SYSTEM_PYTHON) -m flow.fusesoc.cores

lint-rtl: $(LINT_SOC_GOALS)
$(LINT_SOC_GOALS): lint-soc/%: $(TOOLS_BUILD) $(RTL_GENERATED) $(REGISTERS_GENERATED)
	@$(PYTHON) -m flow.soc --core $* --into $(BUILD)/lint/soc >/dev/null
	@cd $(BUILD)/lint/soc/$* && for bus in axis axil; do \
	    verilator --quiet --lint-only -Wall --top-module pqa_$(subst -,_,$*)_$$bus -f $$bus.f || exit; done

include host/tests/mmio/mmio.mk
