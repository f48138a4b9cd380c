// The run-time switch of each planted fault, compiled into every model that has faults.
//
// PQA_FAULTS lists the faults that are on. A fault is activated when the design reaches it and it
// would change a value, whether it is on or not. Its name is then added to the file PQA_ACTIVATED.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

inline bool pqa_fault_is_listed(uint32_t name) {
    char digits[9];
    snprintf(digits, sizeof digits, "%08x", name);
    const char *list = getenv("PQA_FAULTS");
    return list && strstr(list, digits);
}

// Written at once, because a fault may end the run in any way.
inline void pqa_fault_note(uint32_t name) {
    const char *path = getenv("PQA_ACTIVATED");
    if (FILE *log = path ? fopen(path, "a") : nullptr) {
        fprintf(log, "%08x\n", name);
        fclose(log);
    }
}

template <uint32_t Name> struct pqa_fault {
    static inline const bool on = pqa_fault_is_listed(Name);
    static inline bool activated = false;

    static bool is_on(bool changes_a_value) {
        if (!activated && changes_a_value) {
            activated = true;
            pqa_fault_note(Name);
        }
        return on;
    }
};
