#include "bus.h"

#include <cstdlib>

#include "Vpqa_axil_bridge.h"

struct bus {
  public:
    explicit bus(const pqa_model_calls *calls) : calls_(calls), core_(start_core(calls)) {
        bridge.s_axil_awvalid = bridge.s_axil_wvalid = bridge.s_axil_arvalid = 0;
        bridge.s_axil_bready = bridge.s_axil_rready = 1;
        bridge.s_axil_wstrb = 0xF;
    }

    ~bus() {
        calls_->destroy(core_);
        Verilated::threadContextp(&context_);
    }

    // Each side's outputs come from its registers, so they can be read before the other's edge.
    void cycle() {
        pqa_pins pins = to_core();
        pqa_error error;
        if (!calls_->cycle(core_, &pins, &error))
            abort();
        from_core(pins);
        Verilated::threadContextp(&context_);
        for (int clock = 0; clock < 2; clock++) {
            bridge.aclk = clock;
            bridge.eval();
        }
    }

    // Returns after the edge at which `ready` is high.
    void await(const CData &ready) {
        for (int waited = 0; waited <= kLongestWait; waited++) {
            const bool is_taken = ready;
            cycle();
            if (is_taken)
                return;
        }
        abort();
    }

  private:
    static constexpr int kLongestWait = 4;

    static void *start_core(const pqa_model_calls *calls) {
        pqa_error error;
        void *core = calls->create(1, nullptr, &error);
        if (!core)
            abort();
        return core;
    }

    VerilatedContext *random_context() {
        context_.threads(1);
        context_.randReset(2);
        Verilated::threadContextp(&context_);
        return &context_;
    }

    pqa_pins to_core() const {
        const auto &key = bridge.kdi_data_o;
        pqa_pins pins = {};
        pins.reset = !bridge.aresetn;
        pins.abort = bridge.abort_o;
        pins.zeroise = bridge.zeroise_o;
        pins.streams[PQA_PDI] = offer(bridge.pdi_data_o, bridge.pdi_last_o, bridge.pdi_valid_o);
        pins.streams[PQA_SDI] = offer(bridge.sdi_data_o, bridge.sdi_last_o, bridge.sdi_valid_o);
        pins.streams[PQA_RDI] = offer(bridge.rdi_data_o, false, bridge.rdi_valid_o);
        pins.streams[PQA_KDI] =
            offer(key[0] | QData{key[1]} << 32, bridge.kdi_last_o, bridge.kdi_valid_o);
        pins.streams[PQA_KDI].high_data = key[2] | QData{key[3]} << 32;
        pins.streams[PQA_PDO].ready = bridge.pdo_ready_o;
        pins.streams[PQA_SDO].ready = bridge.sdo_ready_o;
        return pins;
    }

    static pqa_stream_pins offer(uint64_t data, bool last, bool valid) {
        return {data, 0, last, valid, false};
    }

    void from_core(const pqa_pins &pins) {
        const pqa_stream_pins *streams = pins.streams;
        bridge.busy_i = pins.busy;
        bridge.pdi_ready_i = streams[PQA_PDI].ready;
        bridge.sdi_ready_i = streams[PQA_SDI].ready;
        bridge.rdi_ready_i = streams[PQA_RDI].ready;
        bridge.kdi_ready_i = streams[PQA_KDI].ready;
        bridge.pdo_data_i = streams[PQA_PDO].data;
        bridge.pdo_last_i = streams[PQA_PDO].last;
        bridge.pdo_valid_i = streams[PQA_PDO].valid;
        bridge.sdo_data_i = streams[PQA_SDO].data;
        bridge.sdo_last_i = streams[PQA_SDO].last;
        bridge.sdo_valid_i = streams[PQA_SDO].valid;
    }

    const pqa_model_calls *calls_;
    void *core_;
    VerilatedContext context_;

  public:
    Vpqa_axil_bridge bridge{random_context()};
};

bus *bus_new(const pqa_model_calls *core) {
    bus *self = new bus(core);
    bus_reset(self);
    return self;
}

void bus_free(bus *self) {
    delete self;
}

void bus_reset(bus *self) {
    self->bridge.aresetn = 0;
    self->cycle();
    self->bridge.aresetn = 1;
}

void bus_wait(bus *self, unsigned cycles) {
    while (cycles-- > 0)
        self->cycle();
}

bool bus_read(bus *self, uint32_t offset, uint32_t *value) {
    Vpqa_axil_bridge &pins = self->bridge;
    pins.s_axil_araddr = static_cast<CData>(offset);
    pins.s_axil_arvalid = 1;
    self->await(pins.s_axil_arready);
    pins.s_axil_arvalid = 0;
    *value = pins.s_axil_rdata;
    return pins.s_axil_rvalid && pins.s_axil_rresp == 0;
}

bool bus_write(bus *self, uint32_t offset, uint32_t value) {
    Vpqa_axil_bridge &pins = self->bridge;
    pins.s_axil_awaddr = static_cast<CData>(offset);
    pins.s_axil_wdata = value;
    pins.s_axil_awvalid = pins.s_axil_wvalid = 1;
    self->await(pins.s_axil_awready);
    pins.s_axil_awvalid = pins.s_axil_wvalid = 0;
    return pins.s_axil_bvalid && pins.s_axil_bresp == 0;
}
