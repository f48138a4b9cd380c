// Brings back the flip-flops that nextpnr has put far from their logic.
//
// A tile's flip-flops share one reset. Where logic has many resets, as in a sponge, nextpnr runs
// out of tiles, and puts hundreds of them outside. Their wires then fill the region, and the
// annealer's short moves find no way back.
#include "annealer.h"

#include <cstdlib>

namespace spread {

void Annealer::recall_strays() {
    constexpr int kLeastGain = 4; // in tiles
    for (const int number : movable_) {
        const Cell &cell = design_.cells[number];
        if (cell.kind != Kind::kFlipFlop || cell.partner != kNone)
            continue;
        const int centre = centre_of_neighbours(number);
        const int centre_x = centre % design_.width, centre_y = centre / design_.width;
        const int furthest = std::abs(cell.x - centre_x) + std::abs(cell.y - centre_y) - kLeastGain;
        bool has_moved = false;
        for (int distance = 0; distance <= furthest && !has_moved; distance++) {
            for (int down = -distance; down <= distance && !has_moved; down++) {
                const int across = distance - std::abs(down), y = centre_y + down;
                for (const int x : {centre_x - across, centre_x + across}) {
                    const bool exists = x >= 0 && x < design_.width && y >= 0 && y < design_.height;
                    has_moved =
                        has_moved || (exists && move_flip_flop(number, y * design_.width + x));
                }
            }
        }
    }
}

// The tile at the mean of the cells that share its small nets, or its own if there are none.
int Annealer::centre_of_neighbours(int cell) const {
    int x = 0, y = 0, count = 0;
    for (const int net : design_.cells[cell].nets) {
        if (design_.nets[net].size() > kLargeNet)
            continue;
        for (const int other : design_.nets[net]) {
            if (other == cell)
                continue;
            x += design_.cells[other].x;
            y += design_.cells[other].y;
            count++;
        }
    }
    if (count == 0)
        return design_.cells[cell].y * design_.width + design_.cells[cell].x;
    return y / count * design_.width + x / count;
}

// Only to a free site where it is legal, and only if that shortens its nets.
bool Annealer::move_flip_flop(int cell, int tile) {
    if (design_.tiles[tile] != TileKind::kLogic)
        return false;
    const int home = design_.cells[cell].y * design_.width + design_.cells[cell].x;
    moved_ = {cell};
    const float before = wire_cost();
    for (int site = 0; site < kSites; site++) {
        if (tiles_[tile].flip_flops[site] != kNone)
            continue;
        const Move move = {{home, tile}, {design_.cells[cell].site, site}, false, true};
        apply(move);
        if (is_legal(tiles_[tile]) && wire_cost() < before) {
            for (const int changed : {home, tile})
                tiles_[changed].nets = count_nets(tiles_[changed]);
            return true;
        }
        apply(move);
    }
    return false;
}

} // namespace spread
