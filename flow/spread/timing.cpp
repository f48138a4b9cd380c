#include "timing.h"

namespace spread {
namespace {

// A block RAM or a DSP block needs its inputs this early, and has a longer way in.
constexpr float kBlockSetup = 0.6F;

} // namespace

Timing::Timing(const Design &design)
    : design_(design), arrival_(design.cells.size()), remaining_(design.cells.size()) {
    const auto is_lut = [&](int cell) { return design.cells[cell].kind == Kind::kLut; };
    std::vector<int> waiting(design.cells.size());
    for (const Connection &connection : design.connections)
        waiting[connection.to] += is_lut(connection.from) ? 1 : 0;

    for (int cell = 0; cell < static_cast<int>(design.cells.size()); cell++) {
        arrival_[cell] = design.cells[cell].delay;
        remaining_[cell] = design.cells[cell].kind == Kind::kBlock ? kBlockSetup : 0;
        if (is_lut(cell) && waiting[cell] == 0)
            order_.push_back(cell);
    }
    for (std::size_t next = 0; next < order_.size(); next++) {
        for (const int output : design.cells[order_[next]].outputs) {
            const int sink = design.connections[output].to;
            if (is_lut(sink) && --waiting[sink] == 0)
                order_.push_back(sink);
        }
    }
}

float Timing::analyse() {
    for (const int lut : order_) {
        float latest = 0;
        for (const int input : design_.cells[lut].inputs) {
            const Connection &connection = design_.connections[input];
            latest = std::max(latest, arrival_[connection.from] + wire_delay(design_, connection));
        }
        arrival_[lut] = latest + design_.cells[lut].delay;
    }
    for (auto lut = order_.rbegin(); lut != order_.rend(); ++lut) {
        float longest = 0;
        for (const int output : design_.cells[*lut].outputs) {
            const Connection &connection = design_.connections[output];
            longest =
                std::max(longest, wire_delay(design_, connection) + remaining_[connection.to]);
        }
        remaining_[*lut] = longest + design_.cells[*lut].delay;
    }
    float longest = 0;
    for (int connection = 0; connection < static_cast<int>(design_.connections.size());
         connection++)
        longest = std::max(longest, through(connection));
    return longest;
}

float Timing::through(int connection) const {
    const Connection &wire = design_.connections[connection];
    return arrival_[wire.from] + wire_delay(design_, wire) + remaining_[wire.to];
}

} // namespace spread
