# The virtual board: the board's logic, Verilated once, beside the sim device's model of each core.

# The receiver's least. The ULX3S has about 25.
CLOCKS_PER_BIT ?= 2
BOARD_SIM := $(SIM_DIR)/board-$(CLOCKS_PER_BIT)
VIRTUAL_BOARD := $(BOARD_SIM)/virtual-board
BOARD_SIM_FLAGS := -iquote host -iquote host/lib -Ihost/include -I$(GEN) -isystem $(BOARD_SIM) \
    -DPQA_CLOCKS_PER_BIT=$(CLOCKS_PER_BIT)
BOARD_SIM_HEADERS := sim/board_logic.h sim/board_process.h sim/core_wiring.h sim/model.h host/driver/link.h $(GEN)/pqa_protocol.h \
    $(GEN)/pqa_frames.h

BOARD_SIM_PACKAGES := $(GEN)/pqa_protocol_pkg.sv $(GEN)/pqa_link_pkg.sv rtl/board/pqa_board_pkg.sv
$(BOARD_SIM)/verilated.done: $(BOARD_SIM_PACKAGES) $(wildcard rtl/board/*.sv) \
        rtl/common/primitives/pqa_ram.sv rtl/common/stream/pqa_overlap_counter.sv sim/board.mk $(TOOLS_BUILD)
	@rm -rf $(@D) && mkdir -p $(@D)
	@verilator $(filter-out --trace%,$(SIM_VERILATOR_FLAGS)) -Mdir $(@D) -y rtl/board \
	    -y rtl/common/primitives -y rtl/common/stream \
	    -GClockHz=$(CLOCKS_PER_BIT)000000 -GBaud=1000000 --top-module pqa_board_logic \
	    $(BOARD_SIM_PACKAGES) rtl/board/pqa_board_logic.sv
	@touch $@

$(BOARD_SIM)/Vpqa_board_logic__ALL.a: $(BOARD_SIM)/verilated.done
	+@$(call compile_model,$(@D),Vpqa_board_logic)

$(BOARD_SIM)/board_logic.o: sim/board_logic.cpp $(BOARD_SIM_HEADERS) $(BOARD_SIM)/verilated.done
	@$(TOOL_CXX) $(SIM_CXXFLAGS) $(SIM_WARNINGS) $(BOARD_SIM_FLAGS) -c $< -o $@

$(BOARD_SIM)/virtual_board.o: sim/virtual_board.c $(BOARD_SIM_HEADERS) $(BOARD_SIM)/verilated.done
	@$(PINNED_CC) $(BOARD_SIM_FLAGS) -c $< -o $@

$(call built_from,sim/board_process.c): $(wildcard rtl/*/sources.f)
BOARD_PROCESS := $(call host_objects,release,sim/board_process.c host/lib/error.c)

$(VIRTUAL_BOARD): $(addprefix $(BOARD_SIM)/,virtual_board.o board_logic.o Vpqa_board_logic__ALL.a) \
        $(BOARD_PROCESS) $(SIM_OBJECTS)
	@$(TOOL_CXX) $(LINK_FLAGS) $^ $(SIM_LDLIBS) -o $@

TEST_NEEDS += $(VIRTUAL_BOARD)

lint-tidy/sim/board_logic.cpp lint-tidy/sim/virtual_board.c: LINT_FLAGS += $(BOARD_SIM_FLAGS)
lint-tidy/sim/board_logic.cpp: $(BOARD_SIM)/verilated.done

include sim/ethernet/ethernet.mk

.PHONY: virtual-board link-times
virtual-board: $(if $(filter $(BOARD),$(ETHERNET_BOARDS)),$(ETHERNET_BOARD),$(VIRTUAL_BOARD)) ## run CORE= on a pseudo-terminal, [CLOCKS_PER_BIT=]; with BOARD=ecpix5, on a loopback socket
	$(if $(filter $(BOARD),$(BOARDS)),,$(error there is no board '$(BOARD)'. The boards are: $(BOARDS)))
	@$< $(CORE)

link-times: $(VIRTUAL_BOARD) $(COMMAND) ## count each operation's traffic on the serial link, [SETS=] [LARGE_KEYS=1]
	@PQA_BUILD=$(abspath $(BUILD)) $(PYTHON) -m sim.link_times $(SETS) $(if $(LARGE_KEYS),--large-keys)
