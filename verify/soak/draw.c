#include "draw.h"

#include <stdlib.h>
#include <string.h>

#include "sets.h"

enum {
    // More than any one operation draws from random coins, apart from generating a large key.
    COIN_BYTES = 4096,
    // Several blocks of every hash.
    USUAL_MESSAGE_BYTES = 300,
    // The widest integer of any format.
    LONGEST_STRETCH = 34,
    // Larger keys take too long to make many at once.
    LARGEST_BATCHED_KEY_BYTES = 8192,
};

static buffer random_buffer(size_t len) {
    buffer bytes = new_buffer(len);
    random_bytes(bytes.data, len);
    return bytes;
}

static size_t at_most(size_t value, size_t limit) {
    return value < limit ? value : limit;
}

// Integers of one random width, many of them at the edges of their range.
static void fill_with_edges(uint8_t *bytes, size_t len) {
    size_t width = at_most(2 + 2 * random_below(LONGEST_STRETCH / 2), len);
    any_integers(bytes, len / width, width);
}

void damage(uint8_t *bytes, size_t len) {
    // Headers, tags and padding are at the ends.
    size_t margin = random_below(at_most(8, len));
    size_t at = !one_in(4) ? random_below(len) : one_in(2) ? margin : len - 1 - margin;
    size_t stretch = at_most(1 + random_below(LONGEST_STRETCH), len - at);
    switch (random_below(8)) {
    case 0:
        fill_with_edges(bytes, len);
        break;
    case 1:
        memset(bytes, one_in(2) ? 0 : UINT8_MAX, len);
        break;
    case 2:
    case 3:
        memset(bytes + at, one_in(2) ? 0 : UINT8_MAX, stretch);
        break;
    case 4:
        memmove(bytes + at, bytes + random_below(len - stretch + 1), stretch);
        break;
    default:
        bytes[at] ^= (uint8_t)(1u << random_below(8));
    }
}

static size_t draw_message_len(pqa_wire_opcode opcode, const pqa_set *set) {
    if (opcode != PQA_OPCODE_ENCRYPT && one_in(512))
        return PQA_WIRE_SEGMENT_BYTES - 8 + random_below(USUAL_MESSAGE_BYTES);
    size_t most = opcode == PQA_OPCODE_ENCRYPT ? set->max_message_bytes : USUAL_MESSAGE_BYTES;
    return one_in(8) ? random_below(2) * most : random_below(most + 1);
}

request draw_sound_request(pqa_wire_opcode opcode, const pqa_set *set, size_t count) {
    const pqa_shape *shape = pqa_shape_of(opcode);
    request asked = {.opcode = opcode, .set = set, .count = count};
    size_t key_coins = opcode == PQA_OPCODE_KEYGEN ? 8 * set->private_key_bytes : 0;
    if (shape->takes_coins)
        asked.coins = random_buffer(count * (COIN_BYTES + key_coins));
    for (size_t i = 0; i < count && (shape->has_message || opcode == PQA_OPCODE_ENCRYPT); i++)
        asked.messages[i] = random_buffer(draw_message_len(opcode, set));
    return asked;
}

// Constant coins are rare, because they make a signer try 128 times.
static void spoil_coins(buffer *coins) {
    if (!coins->data)
        return;
    if (one_in(256))
        memset(coins->data, one_in(2) ? 0 : UINT8_MAX, coins->len);
    else if (one_in(32))
        coins->len = random_below((size_t)8 << random_below(7));
    else if (one_in(8))
        fill_with_edges(coins->data, coins->len);
}

// A request to undo or check what the other key of the pair has just made.
static request draw_reply(pqa_wire_opcode opcode, const pqa_set *set, size_t count, pqa_device *cpu,
                          pqa_key *counterpart) {
    const size_t item_bytes = pqa_segment_bytes(set, pqa_shape_of(opcode)->public_in);
    request asked = draw_sound_request(opcode == PQA_OPCODE_DECAPS    ? PQA_OPCODE_ENCAPS
                                       : opcode == PQA_OPCODE_DECRYPT ? PQA_OPCODE_ENCRYPT
                                                                      : PQA_OPCODE_SIGN,
                                       set, count);
    buffer input;
    if (counterpart) {
        answer made = make_call(cpu, counterpart, &asked);
        input = copy_buffer(made.public_out);
        free_answer(&made);
    } else {
        input = random_buffer(count * item_bytes);
    }
    asked.opcode = opcode;
    asked.input = input;
    for (size_t i = 0; i < count; i++) {
        if (!one_in(3))
            continue;
        if (opcode == PQA_OPCODE_VERIFY && asked.messages[i].len > 0 && one_in(4))
            damage(asked.messages[i].data, asked.messages[i].len);
        else
            damage(input.data + i * item_bytes, item_bytes);
    }
    return asked;
}

static size_t draw_count(pqa_wire_opcode opcode, const pqa_set *set) {
    if (opcode == PQA_OPCODE_ENCAPS && pqa_set_entry_of(set)->kdi_batch && one_in(2))
        return 1 + random_below(MOST_ITEMS);
    if (opcode == PQA_OPCODE_KEYGEN && set->public_key_bytes > LARGEST_BATCHED_KEY_BYTES)
        return 1;
    // So most items are part of a batch, and most batches fill the queue.
    return one_in(opcode == PQA_OPCODE_KEYGEN ? 16 : 4) ? 2 + random_below(MOST_ITEMS - 1) : 1;
}

request draw_request(pqa_wire_opcode opcode, const pqa_set *set, pqa_device *cpu,
                     pqa_key *counterpart) {
    size_t count = draw_count(opcode, set);
    if (pqa_shape_of(opcode)->public_in)
        return draw_reply(opcode, set, count, cpu, counterpart);
    request asked = draw_sound_request(opcode, set, count);
    spoil_coins(&asked.coins);
    return asked;
}

void add_keys(request *asked, buffer key) {
    asked->keys = new_buffer(asked->count * key.len);
    for (size_t i = 0; i < asked->count; i++) {
        memcpy(asked->keys.data + i * key.len, key.data, key.len);
        if (one_in(4))
            damage(asked->keys.data + i * key.len, key.len);
    }
}
