// Asks each family of schemes for a set.
#include "cpu/scheme.h"

#include "pqa_set_table.h"

typedef const pqa_cpu_scheme *family_finder(unsigned set_id, bool portable);

#define DECLARE(family) family_finder pqa_##family##_find;
PQA_FAMILIES(DECLARE)

const pqa_cpu_scheme *pqa_cpu_scheme_find(unsigned set_id, bool portable) {
#define FINDER(family) pqa_##family##_find,
    static family_finder *const finders[] = {PQA_FAMILIES(FINDER)};
    const pqa_cpu_scheme *scheme = NULL;
    for (size_t i = 0; !scheme && i < sizeof finders / sizeof *finders; i++)
        scheme = finders[i](set_id, portable);
    return scheme;
}
