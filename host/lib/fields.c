#include "fields.h"

#include "sets.h"

unsigned pqa_operation_of(pqa_wire_opcode opcode) {
    static const uint8_t operations[1 << PQA_INSTRUCTION_OPCODE_WIDTH] = {
        [PQA_OPCODE_KEYGEN] = PQA_OP_KEYGEN,   [PQA_OPCODE_ENCAPS] = PQA_OP_ENCAPS,
        [PQA_OPCODE_DECAPS] = PQA_OP_DECAPS,   [PQA_OPCODE_SIGN] = PQA_OP_SIGN,
        [PQA_OPCODE_VERIFY] = PQA_OP_VERIFY,   [PQA_OPCODE_ENCRYPT] = PQA_OP_ENCRYPT,
        [PQA_OPCODE_DECRYPT] = PQA_OP_DECRYPT,
    };
    return operations[opcode];
}

size_t pqa_fixed_coin_bytes(const pqa_set *set, pqa_wire_opcode opcode) {
    // A set's seed is the coins of its key generation.
    if (opcode == PQA_OPCODE_KEYGEN)
        return set->seed_bytes;
    if (opcode == PQA_OPCODE_SIGN)
        return pqa_set_entry_of(set)->sign_coin_bytes;
    return opcode == PQA_OPCODE_ENCAPS ? pqa_set_entry_of(set)->encaps_coin_bytes : 0;
}

size_t pqa_segment_bytes(const pqa_set *set, unsigned segment) {
    switch (segment) {
    case PQA_SEGMENT_IDENTITY:
        return PQA_WIRE_IDENTITY_BYTES;
    case PQA_SEGMENT_PUBLIC_KEY:
        return set->public_key_bytes;
    case PQA_SEGMENT_PRIVATE_KEY:
        return set->private_key_bytes;
    case PQA_SEGMENT_CIPHERTEXT:
        return set->ciphertext_bytes;
    case PQA_SEGMENT_SECRET:
        return set->secret_bytes;
    case PQA_SEGMENT_SIGNATURE:
        return set->signature_bytes;
    case PQA_SEGMENT_MESSAGE:
        return set->max_message_bytes;
    case PQA_SEGMENT_PLAINTEXT:
        return 1 + set->max_message_bytes;
    default:
        return 0;
    }
}

const char *pqa_segment_name(unsigned segment) {
    static const char *const names[] = {
        [0] = "nothing",
        [PQA_SEGMENT_IDENTITY] = "identity",
        [PQA_SEGMENT_PUBLIC_KEY] = "public key",
        [PQA_SEGMENT_PRIVATE_KEY] = "private key",
        [PQA_SEGMENT_CIPHERTEXT] = "ciphertext",
        [PQA_SEGMENT_SECRET] = "shared secret",
        [PQA_SEGMENT_MESSAGE] = "message",
        [PQA_SEGMENT_SIGNATURE] = "signature",
        [PQA_SEGMENT_PLAINTEXT] = "plaintext",
    };
    return names[segment];
}
