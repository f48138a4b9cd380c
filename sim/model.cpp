// Compiled once for each core, with PQA_CORE_NAME as its name, PQA_CORE as that name in C, and
// PQA_CORE_HEADER as its Verilated class.
#include "model.h"

#include <exception>
#include <memory>
#include <mutex>
#include <pthread.h>

#include PQA_CORE_HEADER
#include "verilated_vcd_c.h"
#if VM_COVERAGE
#include "verilated_cov.h"
#endif

#define PASTE(prefix, core) prefix##core
#define NAMED(prefix, core) PASTE(prefix, core)

// Making, entering or destroying a context writes a global of Verilator's, which has no lock of its
// own. This one is shared by all cores, and is not held while a model runs.
inline std::mutex pqa_verilator_lock;

// A child would inherit the lock from a thread that it lacks, and Verilator's globals half written.
// So a fork waits for the lock.
inline void pqa_release_verilator() {
    pqa_verilator_lock.unlock();
}
inline int pqa_guard_forks() noexcept {
    return pthread_atfork([] { pqa_verilator_lock.lock(); }, pqa_release_verilator,
                          pqa_release_verilator);
}
inline const int pqa_fork_guard = pqa_guard_forks();

namespace {

using Core = NAMED(Vpqa_, PQA_CORE);

// The waveform shows a nominal 100 MHz clock.
constexpr uint64_t kHalfPeriodPs = 5000;

#if VM_COVERAGE
constexpr int kPowerUpState = 0; // zeros, since random state would reach lines by itself
#else
constexpr int kPowerUpState = 2; // random
#endif

// Verilator treats a short write as fatal, so a failure stays in the stream for its owner to find.
class TraceStream final : public VerilatedVcdFile {
  public:
    explicit TraceStream(FILE *stream) : stream_(stream) {}
    bool open(const std::string &) override {
        return true;
    }
    void close() override {
        fflush(stream_);
    }
    ssize_t write(const char *bytes, ssize_t len) override {
        if (!ferror(stream_))
            fwrite(bytes, 1, static_cast<size_t>(len), stream_);
        return len;
    }

  private:
    FILE *stream_;
};

// Only some cores have kdi. The first overload exists where the port does, and is then preferred.
template <typename Top>
auto drive_kdi(Top &core, const pqa_stream_pins &kdi, int) -> decltype(void(core.kdi_data_i)) {
    for (int word = 0; word < 4; word++)
        core.kdi_data_i[word] =
            static_cast<EData>((word < 2 ? kdi.data : kdi.high_data) >> word % 2 * 32);
    core.kdi_last_i = kdi.last;
    core.kdi_valid_i = kdi.valid;
}
template <typename Top> void drive_kdi(Top &, const pqa_stream_pins &, long) {}

template <typename Top> auto kdi_ready(const Top &core, int) -> decltype(core.kdi_ready_o != 0) {
    return core.kdi_ready_o != 0;
}
template <typename Top> bool kdi_ready(const Top &, long) {
    return false;
}

class Model {
  public:
    Model(int seed, FILE *trace) : stream_(trace) {
        context_.threads(1);
        context_.randReset(kPowerUpState);
        context_.randSeed(seed);
        context_.traceEverOn(trace != nullptr);
        core_ = std::make_unique<Core>(&context_, "sim");
        if (trace) {
            waveform_ = std::make_unique<VerilatedVcdC>(&stream_);
            core_->trace(waveform_.get(), 0);
            waveform_->open("waveform");
        }
    }

    // Verilator finds a model's context through a variable of the thread, and a device may change
    // threads or share one with other devices.
    void enter() {
        Verilated::threadContextp(&context_);
    }

    void cycle(pqa_pins &pins) {
        drive(pins);
        settle(false);
        sample(pins);
        settle(true);
    }

#if VM_COVERAGE
    // `make coverage` gathers one file for each power-up from the working folder.
    ~Model() {
        context_.coveragep()->write(std::to_string(context_.randSeed()) + ".dat");
    }
#endif

  private:
    void drive(const pqa_pins &pins) {
        const pqa_stream_pins *streams = pins.streams;
        core_->rst_i = pins.reset;
        core_->abort_i = pins.abort;
        core_->zeroise_i = pins.zeroise;
        core_->pdi_data_i = streams[PQA_PDI].data;
        core_->pdi_last_i = streams[PQA_PDI].last;
        core_->pdi_valid_i = streams[PQA_PDI].valid;
        core_->sdi_data_i = streams[PQA_SDI].data;
        core_->sdi_last_i = streams[PQA_SDI].last;
        core_->sdi_valid_i = streams[PQA_SDI].valid;
        core_->rdi_data_i = streams[PQA_RDI].data;
        core_->rdi_valid_i = streams[PQA_RDI].valid;
        drive_kdi(*core_, streams[PQA_KDI], 0);
        core_->pdo_ready_i = streams[PQA_PDO].ready;
        core_->sdo_ready_i = streams[PQA_SDO].ready;
    }

    void sample(pqa_pins &pins) const {
        pqa_stream_pins *streams = pins.streams;
        pins.busy = core_->busy_o;
        streams[PQA_PDI].ready = core_->pdi_ready_o;
        streams[PQA_SDI].ready = core_->sdi_ready_o;
        streams[PQA_RDI].ready = core_->rdi_ready_o;
        streams[PQA_KDI].ready = kdi_ready(*core_, 0);
        streams[PQA_PDO].data = core_->pdo_data_o;
        streams[PQA_PDO].last = core_->pdo_last_o;
        streams[PQA_PDO].valid = core_->pdo_valid_o;
        streams[PQA_SDO].data = core_->sdo_data_o;
        streams[PQA_SDO].last = core_->sdo_last_o;
        streams[PQA_SDO].valid = core_->sdo_valid_o;
    }

    void settle(bool clock) {
        core_->clk_i = clock;
        core_->eval();
        if (waveform_)
            waveform_->dump(context_.time());
        context_.timeInc(kHalfPeriodPs);
    }

    VerilatedContext context_;
    TraceStream stream_;
    std::unique_ptr<Core> core_;
    std::unique_ptr<VerilatedVcdC> waveform_;
};

void *create(int seed, FILE *trace, pqa_error *error) {
    try {
        const std::lock_guard held(pqa_verilator_lock);
        return new Model(seed, trace);
    } catch (const std::exception &failure) {
        pqa_error_set(error, "the simulator could not start: %s", failure.what());
        return nullptr;
    }
}

bool cycle(void *opaque, pqa_pins *pins, pqa_error *error) {
    auto *model = static_cast<Model *>(opaque);
    try {
        {
            const std::lock_guard held(pqa_verilator_lock);
            model->enter();
        }
        model->cycle(*pins);
        return true;
    } catch (const std::exception &failure) {
        pqa_error_set(error, "the simulator stopped: %s", failure.what());
        return false;
    }
}

void destroy(void *opaque) {
    auto *model = static_cast<Model *>(opaque);
    const std::lock_guard held(pqa_verilator_lock);
    model->enter();
    delete model;
}

} // namespace

extern "C" const pqa_model_calls NAMED(pqa_model_, PQA_CORE) = {PQA_CORE_NAME, create, cycle,
                                                                destroy};
