#include "sets.h"

#include "pqa_set_table.h"

#define KEM_OPERATIONS (PQA_OP_KEYGEN | PQA_OP_ENCAPS | PQA_OP_DECAPS)
#define CIPHER_OPERATIONS (PQA_OP_ENCRYPT | PQA_OP_DECRYPT)
#define SIGNATURE_OPERATIONS (PQA_OP_KEYGEN | PQA_OP_SIGN | PQA_OP_VERIFY)

#define SCHEME(name, all, in_rtl, note)                                                            \
    .set.scheme = (name), .set.operations = (all), .rtl_operations = (in_rtl),                     \
    .set.security_note = (note)

#define SCHEME_HPPK_KEM                                                                            \
    SCHEME("HPPK KEM", KEM_OPERATIONS, KEM_OPERATIONS,                                             \
           "lattice reduction recovers its secrets from public data")
#define SCHEME_HPPK_DS                                                                             \
    SCHEME("HPPK DS", SIGNATURE_OPERATIONS, SIGNATURE_OPERATIONS,                                  \
           "its keys are built like the broken HPPK KEM's, and its forerunner was forged")
#define SCHEME_MPPK                                                                                \
    SCHEME("MPPK KEM", KEM_OPERATIONS, KEM_OPERATIONS,                                             \
           "it is not IND-CCA, and rests on the hidden ring of the broken HPPK KEM")
#define SCHEME_SMES                                                                                \
    SCHEME("SMES", KEM_OPERATIONS, PQA_OP_ENCAPS | PQA_OP_DECAPS,                                  \
           "its family has structural attacks, and no independent estimate covers this field"),    \
        .kdi_batch = 16
#define SCHEME_RAINBOW                                                                             \
    SCHEME("Rainbow", SIGNATURE_OPERATIONS, PQA_OP_SIGN | PQA_OP_VERIFY,                           \
           "a practical attack recovers its keys (Beullens, 2022)")
#define SCHEME_NTRU                                                                                \
    SCHEME("NTRUEncrypt", KEM_OPERATIONS | CIPHER_OPERATIONS,                                      \
           PQA_OP_ENCAPS | PQA_OP_DECAPS | CIPHER_OPERATIONS,                                      \
           "it is IEEE 1363.1, with no break that we know of, but NIST did not standardise it")
#define SCHEME_MLKEM                                                                               \
    SCHEME("ML-KEM", KEM_OPERATIONS, KEM_OPERATIONS,                                               \
           "it is FIPS 203, but this implementation is not certified"),                            \
        .set.seed_bytes = PQA_MLKEM_SEED_BYTES

#define CORE_HPPK .set.core = "hppk"
#define CORE_SMES .set.core = "smes"
#define CORE_RAINBOW_17_12_12 .set.core = "rainbow-17-12-12"
#define CORE_RAINBOW_I .set.core = "rainbow-i"
#define CORE_NTRU .set.core = "ntru"
#define CORE_MLKEM .set.core = "mlkem"
#define CORE_NONE .set.core = "", .set.no_core_note = "its keys do not fit in the FPGA's memory"

#define ENTRY(id, set_name, scheme, set_core, label, pk, sk, ct, ss, sig, message, long_sk)        \
    {.wire_id = (id),                                                                              \
     .set.name = (set_name),                                                                       \
     CORE_##set_core,                                                                              \
     .set.security = PQA_SECURITY_##label,                                                         \
     .set.public_key_bytes = (pk),                                                                 \
     .set.private_key_bytes = (sk),                                                                \
     .set.ciphertext_bytes = (ct),                                                                 \
     .set.secret_bytes = (ss),                                                                     \
     .set.signature_bytes = (sig),                                                                 \
     .set.max_message_bytes = (message),                                                           \
     .set.long_private_key_bytes = (long_sk),                                                      \
     SCHEME_##scheme},

static const pqa_set_entry entries[] = {PQA_SETS(ENTRY)};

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
        [PQA_SECURITY_BROKEN] = "broken",
        [PQA_SECURITY_RESEARCH] = "research",
        [PQA_SECURITY_LEGACY] = "legacy",
        [PQA_SECURITY_STANDARD] = "standard",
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
