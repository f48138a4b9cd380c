// Asks each family of schemes for a set.
#include "cpu/scheme.h"

#include "cpu/hppk/hppk.h"
#include "cpu/smes/smes.h"

const pqa_cpu_scheme *pqa_cpu_scheme_find(unsigned set_id, bool portable) {
    const pqa_cpu_scheme *scheme = pqa_hppk_find(set_id, portable);
    return scheme ? scheme : pqa_smes_find(set_id, portable);
}
