// Reads a legal placement, spreads it, and writes each cell's new place.
//
//   spread SEED [recall]
#include "annealer.h"

#include <exception>
#include <iostream>
#include <string>

int main(int argc, char **argv) {
    try {
        spread::Design design = spread::read_design(std::cin);
        const unsigned seed = argc > 1 ? std::stoul(argv[1]) : 1;
        spread::Annealer(design, seed).run(argc > 2 && std::string(argv[2]) == "recall");
        spread::Annealer(design, seed).repair_timing();
        for (const spread::Cell &cell : design.cells)
            std::cout << cell.x << ' ' << cell.y << ' ' << cell.site << '\n';
        return 0;
    } catch (const std::exception &error) {
        std::cerr << "spread: bad input: " << error.what() << '\n';
        return 1;
    }
}
