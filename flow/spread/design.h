// A placed design, as flow/spread/__init__.py writes it and the spreader changes it.
#pragma once

#include <cstdint>
#include <istream>
#include <vector>

namespace spread {

constexpr int kNone = -1;
// A logic tile has eight sites, in four slices of two. Each site has a LUT and a flip-flop.
constexpr int kSites = 8;

enum class Kind : std::uint8_t { kLut, kFlipFlop, kBlock };

// A block RAM or a DSP block has a tile to itself. No cell enters or leaves a closed tile.
enum class TileKind : std::uint8_t { kClosed, kLogic, kRam, kDsp };

struct Cell {
    Kind kind = Kind::kBlock;
    int x = 0, y = 0, site = 0;
    bool movable = false;
    int partner = kNone; // a flip-flop and the LUT that feeds it directly share a site
    // A tile's flip-flops must have the same clock and reset, and a slice's the same enable.
    int reset = 0, enable = 0;
    float delay = 0;          // in ns: through a LUT, or from the clock to any other cell's output
    float entry = 0;          // in ns: added at each input that is not direct
    std::vector<int> nets;    // each once
    std::vector<int> inputs;  // connections
    std::vector<int> outputs; // likewise
};

// From a net's driver to one of its sinks. A direct one uses no routing, as in a carry chain.
struct Connection {
    int from = 0, to = 0;
    bool direct = false;
};

// A carry chain runs along a row from the first site of a tile, so no tile has two.
struct Chain {
    int first = 0, tiles = 0;
};

struct Design {
    int width = 0, height = 0;
    float goal = 0;              // the longest path that needs no repair, in ns
    std::vector<TileKind> tiles; // by rows
    std::vector<Cell> cells;
    std::vector<std::vector<int>> nets; // their cells, each once
    std::vector<Connection> connections;
    std::vector<Chain> chains; // those that may move
};

// Throws std::ios_base::failure if the input ends early.
Design read_design(std::istream &input);

} // namespace spread
