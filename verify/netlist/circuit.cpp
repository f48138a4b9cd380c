// Simulates the circuit that circuit.py writes, a cycle at a time, for a SystemVerilog testbench.
//
// Compiling a large core's cells takes a simulator far longer than running its known answers. So
// this interprets them, and needs no compiler for a new netlist.
#include <array>
#include <cstdint>
#include <fstream>
#include <memory>
#include <vector>

namespace {

using Net = std::uint32_t;
using Word = std::uint64_t;
template <std::size_t Width> using Bus = std::array<Net, Width>;

template <std::size_t Width> std::istream &operator>>(std::istream &input, Bus<Width> &bus) {
    for (Net &net : bus)
        input >> net;
    return input;
}

struct Register {
    Net data = 0, state = 0;
    bool first_value = false;
};

struct Lut {
    Bus<4> inputs{};
    Net output = 0;
    std::uint32_t table = 0;
};

struct Multiplier {
    Bus<18> a{}, b{};
    Bus<36> product{};
};

// Sixteen words of four bits.
struct LutRam {
    Word contents = 0;
    Net write = 0;
    Bus<4> address{}, data{};
};

struct LutRamRead {
    std::size_t ram = 0;
    Bus<4> address{}, word{};
};

struct RamPort {
    unsigned width = 0;
    Net enable = 0, write = 0;
    Bus<14> address{};
    Word word = 0; // the last that it read
};

// A DP16KD with no output register. A port that writes also reads the old word.
//
// It is 2,048 bytes of 9 bits. An address counts 8 to a byte, and a port of 18 or 36 bits uses the
// low bits that it does not need as write enables. A port of 36 bits takes both ports' data pins.
struct BlockRam {
    std::array<RamPort, 2> ports;
    Bus<36> data{}, outputs{};
    std::array<Word, 512> rows{};
};

// What a port does at an edge of the clock.
struct RamAccess {
    std::size_t row = 0;
    unsigned offset = 0; // of its word in the row
    Word written = 0;    // the bits of the row that change
};

// Gates that are evaluated in this order: the LUTs, the multipliers, then the reads.
struct Stage {
    std::vector<Lut> luts;
    std::vector<Multiplier> multipliers;
    std::vector<LutRamRead> reads;
};

std::istream &operator>>(std::istream &input, Register &element) {
    return input >> element.data >> element.state >> element.first_value;
}

std::istream &operator>>(std::istream &input, LutRam &ram) {
    return input >> ram.contents >> ram.write >> ram.address >> ram.data;
}

std::istream &operator>>(std::istream &input, BlockRam &ram) {
    for (RamPort &port : ram.ports)
        input >> port.width >> port.enable >> port.write >> port.address;
    input >> ram.data >> ram.outputs;
    for (Word &row : ram.rows)
        input >> row;
    return input;
}

std::size_t read_number(std::istream &input) {
    std::size_t number = 0;
    input >> number;
    return number;
}

template <typename Element> std::vector<Element> read_list(std::istream &input) {
    std::vector<Element> list(read_number(input));
    for (Element &element : list)
        input >> element;
    return list;
}

std::vector<Stage> read_logic(std::istream &input) {
    enum Kind : std::uint8_t { kLut, kMultiplier, kLutRamRead }; // as in circuit.py
    std::vector<Stage> stages(1);
    std::size_t last_kind = kLut;
    for (std::size_t gates = read_number(input); gates > 0; gates--) {
        const std::size_t kind = read_number(input);
        const std::size_t setting = read_number(input);
        if (kind < last_kind)
            stages.emplace_back();
        last_kind = kind;
        if (kind == kLut) {
            Lut &lut = stages.back().luts.emplace_back();
            lut.table = static_cast<std::uint32_t>(setting);
            input >> lut.inputs >> lut.output;
        } else if (kind == kMultiplier) {
            Multiplier &multiplier = stages.back().multipliers.emplace_back();
            input >> multiplier.a >> multiplier.b >> multiplier.product;
        } else {
            LutRamRead &read = stages.back().reads.emplace_back();
            read.ram = setting;
            input >> read.address >> read.word;
        }
    }
    return stages;
}

// Where in its row the addressed word starts.
unsigned offset_in_row(Word address, unsigned width) {
    const unsigned place = address % 32 & ~((width < 9 ? width : width / 9 * 8) - 1);
    return 9 * (place / 8) + place % 8;
}

Word low_bits(unsigned count) {
    return (Word{1} << count) - 1;
}

class Circuit {
  public:
    explicit Circuit(std::istream &input)
        : levels_(read_number(input)), inputs_(read_list<Net>(input)),
          outputs_(read_list<Net>(input)), registers_(read_list<Register>(input)),
          lut_rams_(read_list<LutRam>(input)), block_rams_(read_list<BlockRam>(input)),
          behind_inputs_(read_logic(input)), logic_(read_logic(input)), next_(registers_.size()) {
        levels_[1] = true;
        for (const Register &element : registers_)
            levels_[element.state] = element.first_value;
        evaluate(logic_);
    }

    // Takes the inputs before a rising edge, and gives the outputs after it, 32 to a word.
    void step(const std::uint32_t *inputs, std::uint32_t *outputs) {
        for (std::size_t bit = 0; bit < inputs_.size(); bit++)
            levels_[inputs_[bit]] = (inputs[bit / 32] >> bit % 32 & 1) != 0;
        evaluate(behind_inputs_);
        clock();
        evaluate(logic_);
        for (std::size_t bit = 0; bit < outputs_.size(); bit++) {
            const std::uint32_t earlier = bit % 32 == 0 ? 0 : outputs[bit / 32];
            outputs[bit / 32] = earlier | std::uint32_t{levels_[outputs_[bit]]} << bit % 32;
        }
    }

  private:
    // A bool that a vector does not pack, and that the compiler knows to alias no pointer.
    struct Level {
        bool is_high = false;
        Level(bool level = false) : is_high(level) {}
        operator bool() const {
            return is_high;
        }
    };

    template <std::size_t Width> [[nodiscard]] Word read(const Bus<Width> &bus) const {
        Word word = 0;
#pragma GCC unroll 4
        for (std::size_t bit = 0; bit < Width; bit++)
            word |= Word{levels_[bus[bit]]} << bit;
        return word;
    }

    template <std::size_t Width> void drive(const Bus<Width> &bus, Word word) {
        for (std::size_t bit = 0; bit < Width; bit++)
            levels_[bus[bit]] = (word >> bit & 1) != 0;
    }

    void evaluate(const std::vector<Stage> &stages) {
        for (const Stage &stage : stages) {
            for (const Lut &lut : stage.luts)
                levels_[lut.output] = (lut.table >> read(lut.inputs) & 1) != 0;
            for (const Multiplier &multiplier : stage.multipliers)
                drive(multiplier.product, read(multiplier.a) * read(multiplier.b));
            for (const LutRamRead &port : stage.reads)
                drive(port.word, lut_rams_[port.ram].contents >> 4 * read(port.address));
        }
    }

    // Everything takes its inputs before anything changes its outputs.
    void clock() {
        for (std::size_t number = 0; number < registers_.size(); number++)
            next_[number] = levels_[registers_[number].data];
        for (LutRam &ram : lut_rams_) {
            if (!levels_[ram.write])
                continue;
            const Word shift = 4 * read(ram.address);
            ram.contents = (ram.contents & ~(low_bits(4) << shift)) | read(ram.data) << shift;
        }
        for (BlockRam &ram : block_rams_)
            clock(ram);

        for (std::size_t number = 0; number < registers_.size(); number++)
            levels_[registers_[number].state] = next_[number];
        for (const BlockRam &ram : block_rams_) {
            const auto &[a, b] = ram.ports;
            drive(ram.outputs, b.width == 36 ? b.word : b.word << 18 | (a.word & low_bits(18)));
        }
    }

    [[nodiscard]] RamAccess access(const RamPort &port) const {
        const Word address = read(port.address);
        const unsigned offset = offset_in_row(address, port.width);
        Word written = 0;
        for (unsigned byte = 0; byte < 4 && levels_[port.enable] && levels_[port.write]; byte++) {
            if (port.width <= 9 || (address >> byte & 1) != 0)
                written |= low_bits(9) << 9 * byte;
        }
        return {address / 32, offset, (written & low_bits(port.width)) << offset};
    }

    // The chip leaves a bit undefined if one port reads or writes it while the other writes it.
    // Here it is inverted, so a design that relies on it fails.
    void clock(BlockRam &ram) const {
        const std::array<RamAccess, 2> accesses = {access(ram.ports[0]), access(ram.ports[1])};
        const bool share_a_row = accesses[0].row == accesses[1].row;
        for (std::size_t port = 0; port < 2; port++) {
            const RamAccess &own = accesses[port];
            const Word spoiled = share_a_row ? accesses[1 - port].written : 0;
            if (levels_[ram.ports[port].enable])
                ram.ports[port].word = (ram.rows[own.row] ^ spoiled) >> own.offset;
        }
        for (std::size_t port = 0; port < 2; port++) {
            const auto [row, offset, written] = accesses[port];
            if (written == 0)
                continue;
            const Word spoiled = share_a_row ? accesses[1 - port].written : 0;
            const Word data = (read(ram.data) >> 18 * port << offset) ^ spoiled;
            ram.rows[row] = (ram.rows[row] & ~written) | (data & written);
        }
    }

    // In the file's order, in which the constructor reads them.
    std::vector<Level> levels_; // of each net
    std::vector<Net> inputs_, outputs_;
    std::vector<Register> registers_;
    std::vector<LutRam> lut_rams_;
    std::vector<BlockRam> block_rams_;
    std::vector<Stage> behind_inputs_, logic_;
    std::vector<Level> next_; // of each register
};

std::unique_ptr<Circuit> circuit;

} // namespace

// Throws, and so ends the simulation, if the file is missing or cut short.
extern "C" void pqa_circuit_load(const char *path) {
    std::ifstream file(path);
    file.exceptions(std::ios_base::failbit);
    circuit = std::make_unique<Circuit>(file);
}

extern "C" void pqa_circuit_step(const std::uint32_t *inputs, std::uint32_t *outputs) {
    circuit->step(inputs, outputs);
}
