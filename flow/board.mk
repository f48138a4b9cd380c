# Bitstreams, and the lint of each board's top around each core. docs/integrate/board.md is the
# manual.

BOARDS := $(basename $(notdir $(shell grep -l '^. board:' constraints/*.lpf)))
BOARD ?= ulx3s
BITSTREAM = --core '$(CORE)' --board '$(BOARD)' --build $(BUILD)

.PHONY: bitstream program
bitstream: $(TOOLS_FPGA) $(RTL_GENERATED) $(SPREADER) ## build CORE= for BOARD= (recorded), [MHZ=] [BAUD=] [SEED=]
	@PQA_BUILD=$(abspath $(BUILD)) $(PYTHON) -m flow.bitstream build $(BITSTREAM) --mhz '$(MHZ)' \
	    $(if $(SEED),--seed '$(SEED)') $(if $(BAUD),--baud '$(BAUD)')

program: $(TOOLS_BUILD) $(RTL_GENERATED) ## load the bitstream of CORE= into BOARD=, with openFPGALoader
	@$(PYTHON) -m flow.bitstream program $(BITSTREAM)

LINT_BOARD_GOALS := $(foreach board,$(BOARDS),$(CORES:%=lint-board/$(board)/%))
.PHONY: $(LINT_BOARD_GOALS)
lint-rtl: $(LINT_BOARD_GOALS)
$(LINT_BOARD_GOALS): lint-board/%: $(TOOLS_BUILD) $(RTL_GENERATED)
	@arguments=$$($(PYTHON) -m flow.board $(subst /, ,$*)) && \
	    verilator --quiet --lint-only -Wall $$arguments

# udev reads only a few folders: those of the prefixes /usr and /usr/local are among them.
.PHONY: install-udev
install install-lib: install-udev
install-udev:
	@install -D -m 644 -t "$(INSTALL_ROOT)/lib/udev/rules.d" host/70-pqaccel.rules
