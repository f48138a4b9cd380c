# The mmio driver's tests as one program, with sanitizers, on a Verilated AXI4-Lite bridge.

MMIO_DIR := $(BUILD)/host-tests/mmio
MMIO_BRIDGE := $(GEN)/pqa_protocol_pkg.sv $(GEN)/pqa_registers_pkg.sv rtl/common/stream/pqa_fifo.sv \
    rtl/common/stream/pqa_overlap_counter.sv $(wildcard rtl/soc/pqa_axil_*.sv)
MMIO_SOURCES := $(wildcard host/tests/mmio/*.c) host/tests/check.c host/tests/streams.c \
    host/cpu/tests/src/inputs.c

$(MMIO_DIR)/Vpqa_axil_bridge__ALL.a: $(MMIO_BRIDGE) host/tests/mmio/mmio.mk $(TOOLS_BUILD)
	@rm -rf $(@D) && mkdir -p $(@D)
	@verilator --cc --quiet --no-timing --x-assign unique --x-initial unique -Wno-fatal \
	    --top-module pqa_axil_bridge "-GHasKdi=1'b1" -Mdir $(@D) $(MMIO_BRIDGE)
	+@$(MAKE) -s -C $(@D) -f Vpqa_axil_bridge.mk CXX=$(TOOL_CXX) AR=$(TOOL_AR) OPT_FAST=-O1 $(@F) >/dev/null

$(MMIO_DIR)/bus.o: host/tests/mmio/bus.cpp host/tests/mmio/bus.h sim/model.h host/driver/link.h \
        $(MMIO_DIR)/Vpqa_axil_bridge__ALL.a
	@$(TOOL_CXX) $(SIM_CXXFLAGS) $(SIM_WARNINGS) -iquote sim -iquote host -iquote host/lib -Ihost/include -I$(GEN) \
	    -isystem $(@D) -c $< -o $@

$(call host_objects,sanitized,host/tests/mmio/wrapper_cases.c): $(wildcard rtl/*/sources.f)
$(MMIO_DIR)/cases: $(MMIO_DIR)/bus.o $(MMIO_DIR)/Vpqa_axil_bridge__ALL.a $(GOLDEN_OBJECTS) \
        $(call library_objects,sanitized) $(call host_objects,sanitized,$(MMIO_SOURCES))
	@$(TOOL_CXX) $(SANITIZERS) $^ $(GOLDEN_LDLIBS) -pthread -o $@

host-tests: $(MMIO_DIR)/cases

lint-tidy/host/tests/mmio/bus.cpp: $(MMIO_DIR)/Vpqa_axil_bridge__ALL.a
lint-tidy/host/tests/mmio/bus.cpp: LINT_FLAGS += -isystem $(MMIO_DIR)
