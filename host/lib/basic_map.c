// The trapdoor function beneath the SMES KEM, which only the CPU offers on its own.
#include "checks.h"
#include "cpu/smes/smes.h"
#include "cpu_engine.h"
#include "wipe.h"

typedef struct {
    pqa_wire_opcode like; // the operation that takes the same kind of key
    uint8_t *out;
    size_t out_len;
    const uint8_t *in;
    size_t in_len;
} request;

static pqa_status compute(pqa_key *key, const request *call) {
    pqa_status status = pqa_enter_with_key(key, call->like);
    if (status != PQA_OK)
        return status;
    pqa_context *context = &key->device->context;
    const void *loaded;
    const pqa_cpu_scheme *scheme = pqa_cpu_scheme_of_key(key, &loaded);
    if (!scheme || !scheme->map)
        return PQA_FAIL(&context->error, PQA_ERR_UNSUPPORTED,
                        "the basic map needs a key of SMES on the cpu device");

    bool inverts = call->like == PQA_OPCODE_DECAPS;
    size_t out_len = key->set->ciphertext_bytes - SMES_HASH_BYTES;
    size_t in_len = inverts ? out_len : out_len / 2;
    if (call->in_len != in_len || call->out_len != out_len)
        return PQA_FAIL(
            &context->error, PQA_ERR_LENGTH,
            "with %s this takes %zu bytes and gives %zu, but the buffers have %zu and %zu",
            key->set->name, in_len, out_len, call->in_len, call->out_len);
    if (!call->in || !call->out)
        return PQA_FAIL(&context->error, PQA_ERR_ARGUMENT, "a buffer is NULL");

    context->report.ran_on = PQA_RAN_ON_CPU;
    if ((inverts ? scheme->invert : scheme->map)(loaded, call->out, call->in) == PQA_CPU_OK)
        return PQA_OK;
    return PQA_FAIL(&context->error, PQA_REFUSED, "%s",
                    inverts ? "c has no preimage that this key can find"
                            : "an element of x is not below 2^31 - 1");
}

static pqa_status run(pqa_key *key, const request *call) {
    pqa_status status = PQA_CHECK_APART(pqa_device_of(key), 1, {call->out, call->out_len},
                                        {call->in, call->in_len});
    if (status != PQA_OK)
        return status;
    status = compute(key, call);
    if (status != PQA_OK)
        pqa_clear(call->out, call->out_len);
    return status;
}

// NOLINTBEGIN(readability-non-const-parameter): it does not follow a pointer into a struct.

pqa_status pqa_smes_map(pqa_key *public_key, uint8_t *c, size_t c_len, const uint8_t *x,
                        size_t x_len) {
    return run(public_key, &(request){PQA_OPCODE_ENCAPS, c, c_len, x, x_len});
}

pqa_status pqa_smes_invert(pqa_key *private_key, uint8_t *preimages, size_t preimages_len,
                           const uint8_t *c, size_t c_len) {
    return run(private_key, &(request){PQA_OPCODE_DECAPS, preimages, preimages_len, c, c_len});
}

// NOLINTEND(readability-non-const-parameter)
