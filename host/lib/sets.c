#include "sets.h"

#include "pqa_set_table.h"

static const pqa_set_entry entries[] = {PQA_SET_ENTRIES};

bool pqa_set_is_known(const pqa_set *set) {
    uintptr_t offset = (uintptr_t)set - (uintptr_t)entries;
    return offset < sizeof entries && offset % sizeof *entries == 0;
}

const pqa_set *pqa_set_at(size_t index) {
    return index < sizeof entries / sizeof *entries ? &entries[index].set : NULL;
}

// strcasecmp() would follow the caller's locale.
static bool is_named(const pqa_set *set, const char *name) {
    for (const char *wanted = set->name;; wanted++, name++) {
        int letter = *name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name;
        if (letter != *wanted || letter == '\0')
            return letter == *wanted;
    }
}

const pqa_set *pqa_set_find(const char *name) {
    for (size_t i = 0; name && pqa_set_at(i); i++)
        if (is_named(pqa_set_at(i), name))
            return pqa_set_at(i);
    return NULL;
}

const char *pqa_security_label(pqa_security security) {
    static const char *const labels[] = {
        [PQA_SECURITY_BROKEN] = "broken", [PQA_SECURITY_RESEARCH] = "research",
        [PQA_SECURITY_LEGACY] = "legacy", [PQA_SECURITY_STANDARD] = "standard",
        [PQA_SECURITY_DRAFT] = "draft",
    };
    return (size_t)security < sizeof labels / sizeof *labels ? labels[security] : "unknown";
}

const char *pqa_operation_name(pqa_operation operation) {
    switch (operation) {
    case PQA_OP_KEYGEN:
        return "keygen";
    case PQA_OP_ENCAPS:
        return "encaps";
    case PQA_OP_DECAPS:
        return "decaps";
    case PQA_OP_SIGN:
        return "sign";
    case PQA_OP_VERIFY:
        return "verify";
    case PQA_OP_ENCRYPT:
        return "encrypt";
    case PQA_OP_DECRYPT:
        return "decrypt";
    }
    return NULL;
}
