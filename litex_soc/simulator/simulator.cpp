// Runs firmware on the example SoC, prints its UART, and exits with its verdict. Compiled once for
// each SoC, with PQA_CORE as the core's name in C.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>
#include <string>

#include "Vpqa_soc.h"
#include "Vpqa_soc__Dpi.h"
#include "Vpqa_soc___024root.h"
#include "Vpqa_soc_pqa_soc.h"
#include "model.h"

#define PASTE(prefix, core) prefix##core
#define NAMED(prefix, core) PASTE(prefix, core)
extern "C" const pqa_model_calls NAMED(pqa_model_, PQA_CORE);

namespace {

constexpr unsigned kResetCycles = 8;
// Far more than the slowest example is silent for. The second is for a SoC whose core is stopped.
constexpr unsigned kSilentCycles = 2'000'000, kSilentSoftwareCycles = 50'000'000;
constexpr unsigned kPassed = 1;

const pqa_model_calls &calls = NAMED(pqa_model_, PQA_CORE);
void *core; // null while its clock is stopped
pqa_pins pins;
pqa_error error;

[[noreturn]] void give_up(const char *subject, const char *cause) {
    fflush(stdout);
    fprintf(stderr, "simulator: %s: %s\n", subject, cause);
    exit(2);
}

void load(Vpqa_soc &soc, const char *path) {
    std::ifstream file(path, std::ios::binary);
    const std::string bytes{std::istreambuf_iterator<char>(file), {}};
    auto &rom = soc.rootp->pqa_soc->rom.m_storage;
    if (bytes.empty())
        give_up(path, "the firmware is empty, or cannot be read");
    if (bytes.size() > sizeof rom)
        give_up(path, "the firmware is larger than the ROM");
    memcpy(rom, bytes.data(), bytes.size());
}

int run(const char *firmware, bool has_core) {
    VerilatedContext context;
    context.threads(1);
    Vpqa_soc soc(&context);
    soc.rst = soc.clk = soc.serial_source_ready = 1;
    soc.eval();
    load(soc, firmware);
    core = has_core ? calls.create(1, nullptr, &error) : nullptr;
    if (has_core && !core)
        give_up(calls.core, error.text);

    const unsigned limit = has_core ? kSilentCycles : kSilentSoftwareCycles;
    for (uint64_t cycle = 0, heard = 0; !soc.verdict; cycle++) {
        if (soc.serial_source_valid) {
            if (soc.serial_source_data != '\r')
                putchar(soc.serial_source_data);
            heard = cycle;
        }
        if (cycle - heard > limit)
            give_up(firmware, "the firmware has fallen silent without a verdict");
        soc.rst = cycle < kResetCycles;
        soc.clk = 0;
        soc.eval();
        soc.clk = 1;
        soc.eval();
    }
    return soc.verdict == kPassed ? EXIT_SUCCESS : EXIT_FAILURE;
}

} // namespace

void pqa_pins_offer(int stream, unsigned long long data, unsigned long long high_data, svBit last,
                    svBit valid) {
    pins.streams[stream] = {data, high_data, last != 0, valid != 0, false};
}

svBit pqa_pins_cycle(svBit reset, svBit abort_core, svBit zeroise, svBit pdo_ready,
                     svBit sdo_ready) {
    pins.reset = reset;
    pins.abort = abort_core;
    pins.zeroise = zeroise;
    pins.streams[PQA_PDO].ready = pdo_ready;
    pins.streams[PQA_SDO].ready = sdo_ready;
    if (core && !calls.cycle(core, &pins, &error))
        give_up(calls.core, error.text);
    return pins.busy;
}

svBit pqa_pins_ready(int stream) {
    return pins.streams[stream].ready;
}

svBit pqa_pins_valid(int stream) {
    return pins.streams[stream].valid;
}

svBit pqa_pins_last(int stream) {
    return pins.streams[stream].last;
}

unsigned long long pqa_pins_data(int stream) {
    return pins.streams[stream].data;
}

int main(int argc, char **argv) {
    const bool stops_core = argc == 3 && strcmp(argv[2], "--stop-core") == 0;
    if (argc != 2 && !stops_core)
        give_up("usage", "simulator FIRMWARE.bin [--stop-core]");
    try {
        return run(argv[1], !stops_core);
    } catch (const std::exception &failure) {
        give_up(argv[1], failure.what());
    }
}
