// Asks each family of schemes for a set.
#include "cpu/scheme.h"

#include "cpu/hppk/hppk.h"

const pqa_cpu_scheme *pqa_cpu_scheme_find(unsigned set_id, bool portable) {
    return pqa_hppk_find(set_id, portable);
}
