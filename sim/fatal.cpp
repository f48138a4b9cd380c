// Verilator would print and abort. A library may do neither, so model.cpp catches this instead.
#include <stdexcept>

#include "verilated.h"

void vl_fatal(const char *filename, int linenum, const char *, const char *msg) {
    throw std::runtime_error(std::string(filename ? filename : "") + ":" + std::to_string(linenum) +
                             ": " + msg);
}
