// Spreads a legal placement by simulated annealing.
//
// A net enters or leaves a tile by one of the few short wires that pass it, and in dense logic
// those run out long before the long wires do. nextpnr's placer does not count them. So the cost
// here is
//
//   the nets' lengths + the delays of critical connections + (the nets that touch a tile)^2
//
// whose last term both thins out crowded regions and brings together the cells that share nets.
// LUT RAMs stay, and so do carry chains, but for listed ones on a slow path. The same input and
// seed give the same output.
#pragma once

#include "design.h"
#include "timing.h"

#include <array>
#include <cstdint>
#include <map>
#include <random>
#include <vector>

namespace spread {

// How far a move may go, in tiles each way.
constexpr int kReach = 3;
// One cell hardly changes the length of a net with more cells than this.
constexpr std::size_t kLargeNet = 24;

struct Tile {
    std::array<int, kSites> luts, flip_flops; // a block takes the place of the first LUT
    int nets = 0;
};

// Exchanges the LUTs of two sites, or their flip-flops, or both.
struct Move {
    std::array<int, 2> tiles, sites;
    bool luts, flip_flops;
};

class Annealer {
  public:
    Annealer(Design &design, unsigned seed);
    void run(bool recalls_strays);
    void repair_timing();

  private:
    void weigh_connections();
    void try_move(float temperature);
    void move_slow_chains(float temperature);
    [[nodiscard]] bool is_slow(const Chain &chain) const;
    void try_chain_move(const Chain &chain, float temperature);
    void exchange_tiles(int first, int second, int count);
    void recall_strays();
    [[nodiscard]] int centre_of_neighbours(int cell) const;
    bool move_flip_flop(int cell, int tile);
    bool accepts(float rise, float temperature);
    bool propose(Move &move);
    void apply(const Move &move);
    [[nodiscard]] bool is_legal(const Tile &tile) const;
    int count_nets(const Tile &tile);
    [[nodiscard]] float net_length(int net) const;
    [[nodiscard]] float wire_cost() const;
    void report();
    // The standard's distributions differ between libraries, and its generators do not.
    int below(int limit) {
        return static_cast<int>((std::uint64_t{random_()} * limit) >> 32);
    }

    Design &design_;
    Timing timing_;
    std::mt19937 random_;
    std::vector<Tile> tiles_;
    std::map<TileKind, std::vector<int>> places_;
    std::vector<int> movable_, moved_;
    std::vector<float> weights_;        // of each connection's delay
    std::vector<std::uint64_t> stamps_; // of each net: the last count that saw it
    std::uint64_t stamp_ = 0;
    int reach_ = kReach;
};

} // namespace spread
