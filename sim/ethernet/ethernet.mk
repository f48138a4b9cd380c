# The virtual board on Ethernet, and the rates that a stream reaches on it. The link is Verilated
# once, and runs beside the sim device's model of each core.

ETHERNET_SIM := $(SIM_DIR)/ethernet
ETHERNET_BOARD := $(ETHERNET_SIM)/virtual-board
STREAM_TIMER := $(ETHERNET_SIM)/time-stream
ETHERNET_RATES := $(BUILD)/ethernet/rates.jsonl
ETHERNET_SIM_FLAGS := -iquote host -iquote host/lib -iquote sim -Ihost/include -I$(GEN) \
    -isystem $(ETHERNET_SIM)

ETHERNET_PACKAGES := $(BOARD_SIM_PACKAGES) $(GEN)/pqa_datagram_pkg.sv rtl/board/ethernet/pqa_ethernet_pkg.sv
ETHERNET_FOLDERS := rtl/board/ethernet rtl/board rtl/common/primitives rtl/common/stream
$(ETHERNET_SIM)/verilated.done: $(ETHERNET_PACKAGES) $(wildcard $(ETHERNET_FOLDERS:=/*.sv)) $(UDP_STACK) \
        sim/ethernet/ethernet.mk $(TOOLS_BUILD)
	@rm -rf $(@D) && mkdir -p $(@D)
	@verilator $(filter-out --trace%,$(SIM_VERILATOR_FLAGS)) -Mdir $(@D) $(ETHERNET_FOLDERS:%=-y %) \
	    --top-module pqa_ethernet_logic $(ETHERNET_PACKAGES) $(UDP_STACK) \
	    rtl/board/ethernet/pqa_ethernet_logic.sv
	@touch $@

$(ETHERNET_SIM)/Vpqa_ethernet_logic__ALL.a: $(ETHERNET_SIM)/verilated.done
	+@$(call compile_model,$(@D),Vpqa_ethernet_logic)

$(ETHERNET_SIM)/logic.o: sim/ethernet/logic.cpp sim/ethernet/logic.h $(BOARD_SIM_HEADERS) \
        $(GEN)/pqa_datagrams.h $(ETHERNET_SIM)/verilated.done
	@$(TOOL_CXX) $(SIM_CXXFLAGS) $(SIM_WARNINGS) $(ETHERNET_SIM_FLAGS) -c $< -o $@

ETHERNET_MODEL := $(addprefix $(ETHERNET_SIM)/,logic.o Vpqa_ethernet_logic__ALL.a)
ETHERNET_OBJECTS := $(ETHERNET_MODEL) $(BOARD_PROCESS) \
    $(call host_objects,release,sim/ethernet/card.c host/lib/crc32.c)

$(ETHERNET_BOARD): $(call host_objects,release,sim/ethernet/virtual_board.c) $(ETHERNET_OBJECTS) $(SIM_OBJECTS)
	@$(TOOL_CXX) $(LINK_FLAGS) $^ $(SIM_LDLIBS) -o $@

STREAM_TIMER_SOURCES := sim/ethernet/time_stream.c sim/ethernet/timed_socket.c
$(STREAM_TIMER): $(call host_objects,release,$(STREAM_TIMER_SOURCES)) \
        $(ETHERNET_OBJECTS) $(filter-out %/udp_socket.o,$(call library_objects,release))
	@$(TOOL_CXX) $(LINK_FLAGS) $^ -lcrypto $(SIM_LDLIBS) -o $@

TEST_NEEDS += $(ETHERNET_BOARD) $(STREAM_TIMER)

lint-tidy/sim/ethernet/logic.cpp: LINT_FLAGS += $(ETHERNET_SIM_FLAGS)
lint-tidy/sim/ethernet/logic.cpp: $(ETHERNET_SIM)/verilated.done

RUN_RATES = PQA_BUILD=$(abspath $(BUILD)) $(PYTHON) -m sim.ethernet.rates

$(ETHERNET_RATES): $(STREAM_TIMER) sim/ethernet/rates.py flow/results.json
	@$(RUN_RATES) --into $@

.PHONY: ethernet-rates
ethernet-rates: $(STREAM_TIMER) ## simulate streams over the Ethernet link, and measure their cost to the host, [LATENCY_US=]
	@$(RUN_RATES) $(if $(LATENCY_US),--latency-us '$(LATENCY_US)',--into $(ETHERNET_RATES))
