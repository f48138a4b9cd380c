// What the library knows of a set beyond its public descriptor.
#ifndef PQA_SETS_H
#define PQA_SETS_H

#include <stdbool.h>

#include "pqaccel.h"

typedef struct pqa_set_entry {
    pqa_set set;
    unsigned wire_id;
    // The operations of a core that lists this set.
    unsigned rtl_operations;
    // Not 0 if the core cannot hold the public key: this many operations may share one pass of the
    // key through kdi.
    size_t kdi_batch;
} pqa_set_entry;

// Whether this is a pointer that pqa_set_find() or pqa_set_at() gave.
bool pqa_set_is_known(const pqa_set *set);

static inline const pqa_set_entry *pqa_set_entry_of(const pqa_set *set) {
    return (const pqa_set_entry *)set;
}

#endif
