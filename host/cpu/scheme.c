// Asks each family of schemes for a set.
#include "cpu/scheme.h"

#include "cpu/hppk/hppk.h"
#include "cpu/mlkem/mlkem.h"
#include "cpu/ntru/ntru.h"
#include "cpu/rainbow/rainbow.h"
#include "cpu/smes/smes.h"

static bool can_run_native(void) {
#ifdef __x86_64__
    return __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("adx");
#else
    // Other processors use no extension.
    return true;
#endif
}

const pqa_cpu_scheme *pqa_cpu_scheme_find(unsigned set_id, bool portable) {
    const pqa_cpu_scheme *scheme = pqa_hppk_find(set_id, portable || !can_run_native());
    scheme = scheme ? scheme : pqa_smes_find(set_id, portable);
    scheme = scheme ? scheme : pqa_ntru_find(set_id, portable);
    scheme = scheme ? scheme : pqa_mlkem_find(set_id);
    return scheme ? scheme : pqa_rainbow_find(set_id, portable);
}
