// The moves of whole carry chains.
#include "annealer.h"

#include <algorithm>
#include <iterator>

namespace spread {

// The other chains stay, or they would crowd together: the cost counts nets only within a tile.
void Annealer::move_slow_chains(float temperature) {
    constexpr int kMovesPerChain = 40;
    for (const Chain &chain : design_.chains) {
        if (!is_slow(chain))
            continue;
        for (int move = 0; move < kMovesPerChain; move++)
            try_chain_move(chain, temperature);
    }
}

bool Annealer::is_slow(const Chain &chain) const {
    const Cell &first = design_.cells[chain.first];
    const auto is_late = [&](int connection) { return timing_.through(connection) > design_.goal; };
    for (int step = 0; step < chain.tiles; step++) {
        const int lut = tiles_[first.y * design_.width + first.x + step].luts[0];
        const std::vector<int> &inputs = design_.cells[lut].inputs;
        if (std::any_of(inputs.begin(), inputs.end(), is_late))
            return true;
    }
    return false;
}

// The chain's tiles change places, whole, with as many in another row. So each stays legal.
void Annealer::try_chain_move(const Chain &chain, float temperature) {
    const Cell &first = design_.cells[chain.first];
    const int x = first.x + below(2 * reach_ + 1) - reach_;
    const int y = first.y + below(2 * reach_ + 1) - reach_;
    if (x < 0 || x + chain.tiles > design_.width || y < 0 || y >= design_.height || y == first.y)
        return;
    const int home = first.y * design_.width + first.x, target = y * design_.width + x;
    moved_.clear();
    for (int step = 0; step < chain.tiles; step++) {
        const int displaced = tiles_[target + step].luts[0];
        if (displaced != kNone && !design_.cells[displaced].movable)
            return;
        for (const int tile : {home + step, target + step}) {
            if (design_.tiles[tile] != TileKind::kLogic)
                return;
            for (const auto *cells : {&tiles_[tile].luts, &tiles_[tile].flip_flops})
                std::copy_if(cells->begin(), cells->end(), std::back_inserter(moved_),
                             [](int cell) { return cell != kNone; });
        }
    }
    const float before = wire_cost();
    exchange_tiles(home, target, chain.tiles);
    if (!accepts(wire_cost() - before, temperature))
        exchange_tiles(home, target, chain.tiles);
}

void Annealer::exchange_tiles(int first, int second, int count) {
    for (int step = 0; step < count; step++) {
        std::swap(tiles_[first + step].nets, tiles_[second + step].nets);
        for (int site = 0; site < kSites; site++)
            apply({{first + step, second + step}, {site, site}, true, true});
    }
}

} // namespace spread
