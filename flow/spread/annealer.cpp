#include "annealer.h"

#include <algorithm>
#include <cmath>
#include <iostream>

namespace spread {
namespace {

// Costs are in tiles of wire. A lone Keccak round routes with any crowding from 0.12 to 0.3.
constexpr float kCrowding = 0.22F;
constexpr float kCriticalNanosecond = 60, kCriticalityPower = 10;
// Warm enough to regroup a few tiles, and too cold to undo the global placement.
constexpr float kFirstTemperature = 3.2F, kLastTemperature = 0.2F;
constexpr int kSteps = 100, kStepsPerRecall = 5;
constexpr std::size_t kMovesPerCellAndStep = 10;
constexpr int kRepairSteps = 400;

} // namespace

Annealer::Annealer(Design &design, unsigned seed)
    : design_(design), timing_(design), random_(seed), tiles_(design.tiles.size()),
      weights_(design.connections.size()), stamps_(design.nets.size()) {
    for (Tile &tile : tiles_) {
        tile.luts.fill(kNone);
        tile.flip_flops.fill(kNone);
    }
    for (int number = 0; number < static_cast<int>(design.cells.size()); number++) {
        const Cell &cell = design.cells[number];
        Tile &tile = tiles_.at(cell.y * design.width + cell.x);
        if (cell.kind != Kind::kBlock || cell.movable)
            (cell.kind == Kind::kFlipFlop ? tile.flip_flops : tile.luts).at(cell.site) = number;
        if (cell.movable)
            movable_.push_back(number);
    }
    for (int tile = 0; tile < static_cast<int>(tiles_.size()); tile++) {
        tiles_[tile].nets = count_nets(tiles_[tile]);
        places_[design.tiles[tile]].push_back(tile);
    }
}

void Annealer::run(bool recalls_strays) {
    report();
    const float cooling = std::pow(kLastTemperature / kFirstTemperature, 1.0F / (kSteps - 1));
    float temperature = kFirstTemperature;
    for (int step = 0; step < kSteps; step++) {
        weigh_connections();
        if (recalls_strays && step % kStepsPerRecall == 0)
            recall_strays();
        move_slow_chains(temperature);
        for (std::size_t move = 0; move < kMovesPerCellAndStep * movable_.size(); move++)
            try_move(temperature);
        temperature *= cooling;
    }
    report();
}

// A weight follows its criticality slowly, or a path that has been shortened would grow back.
void Annealer::weigh_connections() {
    constexpr float kMemory = 0.8F;
    const float longest = timing_.analyse();
    for (int connection = 0; connection < static_cast<int>(weights_.size()); connection++) {
        const float share = timing_.through(connection) / longest;
        const float weight = kCriticalNanosecond * std::pow(share, kCriticalityPower);
        weights_[connection] = std::max(weight, kMemory * weights_[connection]);
    }
}

// A few paths may still cross the chip, held there by their cells' other nets. Their weights now
// grow for as long as they are too slow, and only their own cells move.
void Annealer::repair_timing() {
    constexpr float kGrowth = 8, kSmallestExcess = 0.2F;
    constexpr std::size_t kMovesPerCell = 60;
    for (int step = 0; step < kRepairSteps && timing_.analyse() > design_.goal; step++) {
        // A flip-flop needs a tile that has its reset or none, and the nearest may be far.
        reach_ = kReach << (step % 4);
        movable_.clear();
        for (int connection = 0; connection < static_cast<int>(weights_.size()); connection++) {
            const float excess = timing_.through(connection) - design_.goal;
            if (excess <= 0)
                continue;
            weights_[connection] += kGrowth * std::max(excess, kSmallestExcess);
            const Connection &slow = design_.connections[connection];
            for (const int cell : {slow.from, slow.to}) {
                if (design_.cells[cell].movable)
                    movable_.push_back(cell);
            }
        }
        move_slow_chains(kLastTemperature);
        for (std::size_t move = 0; move < kMovesPerCell * movable_.size(); move++)
            try_move(kLastTemperature);
    }
    report();
}

bool Annealer::propose(Move &move) {
    const Cell &cell = design_.cells[movable_[below(static_cast<int>(movable_.size()))]];
    const int home = cell.y * design_.width + cell.x;
    if (cell.kind == Kind::kBlock) {
        // nextpnr may leave a block across the chip from its users, so any other place is tried.
        const std::vector<int> &places = places_[design_.tiles[home]];
        move.tiles = {home, places[below(static_cast<int>(places.size()))]};
        move.sites = {0, 0};
    } else {
        const int x = cell.x + below(2 * reach_ + 1) - reach_;
        const int y = cell.y + below(2 * reach_ + 1) - reach_;
        if (x < 0 || x >= design_.width || y < 0 || y >= design_.height)
            return false;
        move.tiles = {home, y * design_.width + x};
        move.sites = {cell.site, below(kSites)};
    }
    if (design_.tiles[move.tiles[1]] != design_.tiles[home])
        return false;

    const bool is_lut = cell.kind != Kind::kFlipFlop;
    const Tile &target = tiles_[move.tiles[1]];
    const int other = (is_lut ? target.luts : target.flip_flops)[move.sites[1]];
    const bool paired =
        cell.partner != kNone || (other != kNone && design_.cells[other].partner != kNone);
    move.luts = is_lut || paired;
    move.flip_flops = !is_lut || paired;

    moved_.clear();
    for (int end = 0; end < 2; end++) {
        const Tile &tile = tiles_[move.tiles[end]];
        if (move.luts && tile.luts[move.sites[end]] != kNone)
            moved_.push_back(tile.luts[move.sites[end]]);
        if (move.flip_flops && tile.flip_flops[move.sites[end]] != kNone)
            moved_.push_back(tile.flip_flops[move.sites[end]]);
    }
    return std::all_of(moved_.begin(), moved_.end(),
                       [&](int n) { return design_.cells[n].movable; });
}

// A second call undoes the first.
void Annealer::apply(const Move &move) {
    const auto exchange = [&](std::array<int, kSites> Tile::*cells) {
        std::swap((tiles_[move.tiles[0]].*cells)[move.sites[0]],
                  (tiles_[move.tiles[1]].*cells)[move.sites[1]]);
        for (int end = 0; end < 2; end++) {
            const int number = (tiles_[move.tiles[end]].*cells)[move.sites[end]];
            if (number == kNone)
                continue;
            Cell &cell = design_.cells[number];
            cell.x = move.tiles[end] % design_.width;
            cell.y = move.tiles[end] / design_.width;
            cell.site = move.sites[end];
        }
    };
    if (move.luts)
        exchange(&Tile::luts);
    if (move.flip_flops)
        exchange(&Tile::flip_flops);
}

bool Annealer::is_legal(const Tile &tile) const {
    int reset = kNone;
    for (int site = 0; site < kSites; site++) {
        if (tile.flip_flops[site] == kNone)
            continue;
        const Cell &cell = design_.cells[tile.flip_flops[site]];
        const int neighbour = tile.flip_flops[site ^ 1];
        if (reset != kNone && cell.reset != reset)
            return false;
        if (neighbour != kNone && design_.cells[neighbour].enable != cell.enable)
            return false;
        reset = cell.reset;
    }
    return true;
}

int Annealer::count_nets(const Tile &tile) {
    int count = 0;
    stamp_++;
    for (const auto *cells : {&tile.luts, &tile.flip_flops}) {
        for (const int cell : *cells) {
            if (cell == kNone)
                continue;
            for (const int net : design_.cells[cell].nets) {
                count += stamps_[net] != stamp_ ? 1 : 0;
                stamps_[net] = stamp_;
            }
        }
    }
    return count;
}

// Half the perimeter of its bounding box, which is too little for more than three cells.
float Annealer::net_length(int net) const {
    constexpr float kPerExtraCell = 0.06F;
    const std::vector<int> &cells = design_.nets[net];
    if (cells.size() > kLargeNet)
        return 0;
    int left = design_.width, right = 0, top = design_.height, bottom = 0;
    for (const int number : cells) {
        const Cell &cell = design_.cells[number];
        left = std::min(left, cell.x);
        right = std::max(right, cell.x);
        top = std::min(top, cell.y);
        bottom = std::max(bottom, cell.y);
    }
    const auto extra_cells = static_cast<float>(std::max<std::size_t>(cells.size(), 3) - 3);
    return static_cast<float>(right - left + bottom - top) * (1 + kPerExtraCell * extra_cells);
}

// Of the cells in moved_. What two of them share counts twice, before the move and after.
float Annealer::wire_cost() const {
    constexpr float kNegligible = 0.5F;
    float cost = 0;
    for (const int number : moved_) {
        const Cell &cell = design_.cells[number];
        for (const int net : cell.nets)
            cost += net_length(net);
        for (const auto *connections : {&cell.inputs, &cell.outputs}) {
            for (const int connection : *connections) {
                if (weights_[connection] > kNegligible)
                    cost +=
                        weights_[connection] * wire_delay(design_, design_.connections[connection]);
            }
        }
    }
    return cost;
}

void Annealer::try_move(float temperature) {
    Move move{};
    if (!propose(move))
        return;
    Tile &first = tiles_[move.tiles[0]];
    Tile &second = tiles_[move.tiles[1]];
    apply(move);
    if (move.flip_flops && !(is_legal(first) && is_legal(second))) {
        apply(move);
        return;
    }
    const int first_nets = count_nets(first);
    const int second_nets = count_nets(second);
    const int crowding = first_nets * first_nets + second_nets * second_nets -
                         first.nets * first.nets - second.nets * second.nets;
    const float after = wire_cost();
    apply(move);
    const float rise = after - wire_cost() + kCrowding * static_cast<float>(crowding);
    if (!accepts(rise, temperature))
        return;
    apply(move);
    first.nets = first_nets;
    second.nets = second_nets;
}

bool Annealer::accepts(float rise, float temperature) {
    return rise <= 0 ||
           std::ldexp(static_cast<float>(random_()), -32) < std::exp(-rise / temperature);
}

void Annealer::report() {
    constexpr int kCrowded = 22;
    double length = 0;
    for (int net = 0; net < static_cast<int>(design_.nets.size()); net++)
        length += net_length(net);
    const auto is_crowded = [](const Tile &tile) { return tile.nets > kCrowded; };
    std::cerr << "wire length " << std::lround(length) << ", tiles with over " << kCrowded
              << " nets " << std::count_if(tiles_.begin(), tiles_.end(), is_crowded)
              << ", longest path " << timing_.analyse() << " ns\n";
}

} // namespace spread
