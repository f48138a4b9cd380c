// A rough timing analysis, which tells the spreader which connections must stay short.
#pragma once

#include "design.h"

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace spread {

// In ns, at speed grade 8. The first tiles of a wire cost twice as much as the later ones.
inline float wire_delay(const Design &design, const Connection &connection) {
    constexpr int kShortWire = 5, kEntry = 6;
    constexpr float kStep = 0.062F;
    if (connection.direct)
        return 0;
    const Cell &from = design.cells[connection.from];
    const Cell &to = design.cells[connection.to];
    const int across = std::abs(from.x - to.x);
    const int down = std::abs(from.y - to.y);
    const int steps = across + down + std::min(across, kShortWire) + std::min(down, kShortWire);
    return kStep * static_cast<float>(kEntry + steps) + to.entry;
}

class Timing {
  public:
    explicit Timing(const Design &design);

    // Returns the longest path in ns, after which through() speaks of the placement as it is.
    float analyse();
    // The longest path that uses a connection.
    [[nodiscard]] float through(int connection) const;

  private:
    const Design &design_;
    std::vector<int> order_;       // each LUT comes after the LUTs that drive it
    std::vector<float> arrival_;   // at each cell's output
    std::vector<float> remaining_; // from each cell's inputs to the end of a path
};

} // namespace spread
