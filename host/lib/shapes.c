// The inputs and outputs of each instruction, for both checking a call and framing it.
#include "engine.h"

const pqa_shape *pqa_shape_of(pqa_wire_opcode opcode) {
    static const pqa_shape shapes[] = {
        [PQA_OPCODE_IDENTIFY] = {.key = PQA_KEY_NONE, .public_out = PQA_SEGMENT_IDENTITY},
        [PQA_OPCODE_LOAD_PUBLIC] = {.key = PQA_KEY_NONE, .public_in = PQA_SEGMENT_PUBLIC_KEY},
        [PQA_OPCODE_LOAD_PRIVATE] = {.key = PQA_KEY_NONE, .secret_in = PQA_SEGMENT_PRIVATE_KEY},
        [PQA_OPCODE_KEYGEN] = {.operation = PQA_OP_KEYGEN,
                               .key = PQA_KEY_NONE,
                               .takes_coins = true,
                               .public_out = PQA_SEGMENT_PUBLIC_KEY,
                               .secret_out = PQA_SEGMENT_PRIVATE_KEY},
        [PQA_OPCODE_ENCAPS] = {.operation = PQA_OP_ENCAPS,
                               .key = PQA_KEY_PUBLIC,
                               .takes_coins = true,
                               .public_out = PQA_SEGMENT_CIPHERTEXT,
                               .secret_out = PQA_SEGMENT_SECRET},
        [PQA_OPCODE_DECAPS] = {.operation = PQA_OP_DECAPS,
                               .key = PQA_KEY_PRIVATE,
                               .public_in = PQA_SEGMENT_CIPHERTEXT,
                               .secret_out = PQA_SEGMENT_SECRET},
        [PQA_OPCODE_SIGN] = {.operation = PQA_OP_SIGN,
                             .key = PQA_KEY_PRIVATE,
                             .has_message = true,
                             .takes_coins = true,
                             .public_out = PQA_SEGMENT_SIGNATURE},
        [PQA_OPCODE_VERIFY] = {.operation = PQA_OP_VERIFY,
                               .key = PQA_KEY_PUBLIC,
                               .has_message = true,
                               .public_in = PQA_SEGMENT_SIGNATURE},
        [PQA_OPCODE_ENCRYPT] = {.operation = PQA_OP_ENCRYPT,
                                .key = PQA_KEY_PUBLIC,
                                .takes_coins = true,
                                .secret_in = PQA_SEGMENT_MESSAGE,
                                .public_out = PQA_SEGMENT_CIPHERTEXT},
        [PQA_OPCODE_DECRYPT] = {.operation = PQA_OP_DECRYPT,
                                .key = PQA_KEY_PRIVATE,
                                .public_in = PQA_SEGMENT_CIPHERTEXT,
                                .secret_out = PQA_SEGMENT_PLAINTEXT},
    };
    return &shapes[opcode];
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
