# Bitstreams, and the lint of each board's top around each core. docs/integrate/board.md is the
# manual.

BOARDS := $(basename $(notdir $(shell grep -l '^. board:' constraints/*.lpf)))
BOARD ?= ulx3s
BITSTREAM = --core '$(CORE)' --board '$(BOARD)' --build $(BUILD)

TOOLS_ETHERNET := $(TOOLS)/ethernet.done
$(TOOLS_ETHERNET): $(TOOLS_BUILD)
UDP_STACK := $(GEN)/pqa_udp_stack.sv
TEST_NEEDS += $(UDP_STACK)
tools: $(TOOLS_ETHERNET)

$(UDP_STACK): flow/udp_stack.py api/ethernet.py $(TOOLS_ETHERNET)
	@$(PYTHON) -m flow.udp_stack $(GEN)

# $(call board_needs,board): only a board with a PHY needs LiteEth.
ETHERNET_BOARDS := $(basename $(notdir $(shell grep -l '"phy_clk_i"' constraints/*.lpf)))
board_needs = $(RTL_GENERATED) $(if $(filter $(1),$(ETHERNET_BOARDS)),$(UDP_STACK))
sim: $(if $(filter ethernet,$(SIM_BENCH)),$(UDP_STACK))

.PHONY: bitstream program
bitstream: $(TOOLS_FPGA) $(call board_needs,$(BOARD)) $(SPREADER) ## build CORE= for BOARD= (recorded), [MHZ=] [BAUD= or ADDRESS=] [SEED=]
	@PQA_BUILD=$(abspath $(BUILD)) $(PYTHON) -m flow.bitstream build $(BITSTREAM) --mhz '$(MHZ)' \
	    $(if $(SEED),--seed '$(SEED)') $(if $(BAUD),--baud '$(BAUD)') $(if $(ADDRESS),--address '$(ADDRESS)')

program: $(TOOLS_BUILD) $(call board_needs,$(BOARD)) ## load the bitstream of CORE= into BOARD=, with openFPGALoader
	@$(PYTHON) -m flow.bitstream program $(BITSTREAM)

.PHONY: records
records: $(TOOLS_BUILD) $(RTL_GENERATED) $(UDP_STACK) ## check that every recorded route and bitstream is of today's sources
	@$(PYTHON) -m flow.records

LINT_BOARD_GOALS := $(foreach board,$(BOARDS),$(CORES:%=lint-board/$(board)/%))
.PHONY: $(LINT_BOARD_GOALS)
lint-rtl: $(LINT_BOARD_GOALS)
$(LINT_BOARD_GOALS): lint-board/%: $(TOOLS_BUILD) $(RTL_GENERATED) $(UDP_STACK)
	@arguments=$$($(PYTHON) -m flow.board $(subst /, ,$*)) && \
	    verilator --quiet --lint-only -Wall $$arguments

# udev reads only a few folders: those of the prefixes /usr and /usr/local are among them.
.PHONY: install-udev
install install-lib: install-udev
install-udev:
	@install -D -m 644 -t "$(INSTALL_ROOT)/lib/udev/rules.d" host/70-pqaccel.rules
