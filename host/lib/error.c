#include "error.h"

#include <stdarg.h>

#include "pqa_set_table.h"

const char *pqa_status_text(pqa_status status) {
    static const char *const texts[] = {
        [PQA_OK] = "done",
        [PQA_REFUSED] = "refused",
        [PQA_ERR_ARGUMENT] = "invalid argument",
        [PQA_ERR_LENGTH] = "wrong length",
        [PQA_ERR_KEY] = "malformed key",
        [PQA_ERR_FEW_COINS] = "too few coins",
        [PQA_ERR_BAD_COINS] = "the coins are not random",
        [PQA_ERR_UNSUPPORTED] = "not supported",
        [PQA_ERR_NOT_IN_RTL] = "not available in hardware",
        [PQA_ERR_BUSY] = "the device is occupied",
        [PQA_ERR_UNKNOWN_DEVICE] = "unknown device",
        [PQA_ERR_WRONG_CORE] = "wrong core",
        [PQA_ERR_TIMEOUT] = "the device timed out",
        [PQA_ERR_DEVICE] = "the device failed",
        [PQA_ERR_SYSTEM] = "system failure",
        [PQA_ERR_STREAM] = "reading or writing failed",
        [PQA_ERR_INSECURE] = "the set is not safe to use",
        [PQA_ERR_INTERRUPTED] = "interrupted",
        [PQA_ERR_KEY_LOST] = "the key is lost",
    };
    return (size_t)status < sizeof texts / sizeof *texts ? texts[status] : "unknown status";
}

void pqa_error_set(pqa_error *error, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(error->text, sizeof error->text, format, values);
    va_end(values);
}

pqa_status pqa_fail_key(pqa_error *error, const char *fault) {
    return PQA_FAIL(error, PQA_ERR_KEY, "malformed key: %s", fault);
}

// The library checks all that the shell does, so these mean a fault in the link or the core.
static pqa_status rejected(pqa_error *error, const char *fault) {
    return PQA_FAIL(error, PQA_ERR_DEVICE, "the core rejected the instruction: %s", fault);
}

pqa_status pqa_fail_cause(pqa_error *error, pqa_wire_cause cause, pqa_wire_opcode opcode) {
    switch (cause) {
    case PQA_CAUSE_REFUSED:
        return PQA_FAIL(
            error, PQA_REFUSED, "%s",
            opcode == PQA_OPCODE_VERIFY ? "the signature does not verify for this message and key"
            : opcode == PQA_OPCODE_DECRYPT ? "the ciphertext does not decrypt under this key"
                                           : "the ciphertext does not decapsulate under this key");
    case PQA_CAUSE_DRAW_LIMIT:
        if (opcode == PQA_OPCODE_SIGN)
            return PQA_FAIL(
                error, PQA_ERR_BAD_COINS,
                "signing reached the limit of %u attempts for Rainbow, or %u for ML-DSA: the "
                "coins are constant or otherwise not random, or the private key is not a real one",
                PQA_RAINBOW_ATTEMPT_LIMIT, PQA_MLDSA_ATTEMPT_LIMIT);
        return PQA_FAIL(error, PQA_ERR_BAD_COINS,
                        "the coins are constant or otherwise not random: one draw was rejected "
                        "%u times in a row",
                        PQA_WIRE_DRAW_LIMIT);
    case PQA_CAUSE_KEY_ELEMENT:
        return pqa_fail_key(error, "a field element is not below the prime modulus");
    case PQA_CAUSE_KEY_MODULUS:
        return pqa_fail_key(error, "a hidden modulus is even, or lacks its top bit");
    case PQA_CAUSE_KEY_UNIT:
        return pqa_fail_key(error, "a multiplier W is 0, or not below its modulus");
    case PQA_CAUSE_KEY_PROPORTIONAL:
        return pqa_fail_key(error, "the polynomials f and h are proportional");
    case PQA_CAUSE_KEY_HEADER:
        return pqa_fail_key(
            error, "its first bytes name another kind of key, another form or another set");
    case PQA_CAUSE_KEY_POSITION:
        return pqa_fail_key(error, "a position is beyond the polynomial");
    case PQA_CAUSE_KEY_REPEAT:
        return pqa_fail_key(error, "a position is listed twice");
    case PQA_CAUSE_KEY_HASH:
        return pqa_fail_key(error, "its stored hash is not that of its public key");
    case PQA_CAUSE_KEY_SPARE_BIT:
        return pqa_fail_key(error, "a spare bit, beyond the end of its polynomial, is set");
    case PQA_CAUSE_TOO_LONG:
        return rejected(error, "the message is too long");
    case PQA_CAUSE_BAD_OPCODE:
        return rejected(error, "it lacks this operation");
    case PQA_CAUSE_BAD_SET:
        return rejected(error, "it lacks this set");
    case PQA_CAUSE_BAD_BATCH:
        return rejected(error, "wrong batch count");
    case PQA_CAUSE_BAD_FLAGS:
        return rejected(error, "wrong flags");
    case PQA_CAUSE_BAD_TYPE:
        return rejected(error, "wrong segment type");
    case PQA_CAUSE_BAD_LENGTH:
        return rejected(error, "wrong segment length");
    case PQA_CAUSE_NO_KEY:
        return rejected(error, "it no longer holds the key, so it may have been reset");
    case PQA_CAUSE_NONE:
        break;
    }
    return PQA_FAIL(error, PQA_ERR_DEVICE, "the core failed with the unknown cause %u",
                    (unsigned)cause);
}
