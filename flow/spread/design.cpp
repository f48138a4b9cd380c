#include "design.h"

#include <algorithm>

namespace spread {
namespace {

int read_number(std::istream &input) {
    int number = 0;
    input >> number;
    return number;
}

void read_cell(std::istream &input, Cell &cell) {
    cell.kind = static_cast<Kind>(read_number(input));
    input >> cell.x >> cell.y >> cell.site >> cell.movable >> cell.partner;
    input >> cell.reset >> cell.enable >> cell.delay >> cell.entry;
}

void read_net(std::istream &input, Design &design) {
    const int net = static_cast<int>(design.nets.size());
    const int driver = read_number(input);
    std::vector<int> members = {driver};
    for (int sinks = read_number(input); sinks > 0; sinks--) {
        const int sink = read_number(input);
        const bool direct = read_number(input) != 0;
        const int connection = static_cast<int>(design.connections.size());
        design.connections.push_back({driver, sink, direct});
        design.cells.at(driver).outputs.push_back(connection);
        design.cells.at(sink).inputs.push_back(connection);
        if (!direct)
            members.push_back(sink);
    }
    std::sort(members.begin(), members.end());
    members.erase(std::unique(members.begin(), members.end()), members.end());
    if (members.size() == 1)
        return; // it takes no wire
    for (const int member : members)
        design.cells[member].nets.push_back(net);
    design.nets.push_back(members);
}

} // namespace

Design read_design(std::istream &input) {
    input.exceptions(std::ios_base::failbit);
    Design design;
    input >> design.width >> design.height >> design.goal;
    for (int tile = 0; tile < design.width * design.height; tile++)
        design.tiles.push_back(static_cast<TileKind>(read_number(input)));
    design.cells.resize(read_number(input));
    for (Cell &cell : design.cells)
        read_cell(input, cell);
    for (int nets = read_number(input); nets > 0; nets--)
        read_net(input, design);
    design.chains.resize(read_number(input));
    for (Chain &chain : design.chains)
        input >> chain.first >> chain.tiles;
    return design;
}

} // namespace spread
