#include "schedule.h"

#include <stdlib.h>

#include "draw.h"
#include "reference.h"

enum { PAIRS = 4, MOST_SETS = 256 };

typedef struct {
    const pqa_set *set;
    unsigned operations; // that the core runs
    bool has_with_key;
    bool was_used;
} offer;

typedef struct {
    buffer bytes;
    bool is_refused;
    pqa_key *handles[SIDES]; // NULL until it is needed
    reference_key reference; // likewise
} held_key;

typedef struct {
    offer *offer;
    held_key keys[PQA_KEY_NONE];
} key_pair;

typedef struct {
    contest *match;
    bool has_cpu_keys;
    offer offers[MOST_SETS];
    size_t offer_count;
    size_t next_offer;
    key_pair pairs[PAIRS];
} schedule;

// ---- Power ----

static void power_up(schedule *self) {
    pqa_error error;
    if (rig_power_up(&self->match->rig, &error) != PQA_OK)
        fail_contest(self->match, "the core did not start: %s", error.text);
}

static void unload(held_key *key, unsigned side) {
    pqa_key_free(key->handles[side]);
    key->handles[side] = NULL;
}

static void power_down(schedule *self) {
    rig_power_down(&self->match->rig);
    for (key_pair *pair = self->pairs; pair < self->pairs + PAIRS; pair++)
        for (unsigned kind = 0; kind < PQA_KEY_NONE; kind++)
            unload(&pair->keys[kind], ON_RTL);
}

// Asks the core for its sets, and shuffles them. New pairs take them in turn, so none is left out.
static void find_offers(schedule *self) {
    pqa_device *device = self->match->rig.device;
    for (size_t i = 0; pqa_set_at(i); i++) {
        offer found = {.set = pqa_set_at(i)};
        if (pqa_device_rtl_operations(device, &found.operations, found.set) != PQA_OK)
            fail_contest(self->match, "%s", pqa_last_error(device));
        if (!found.operations)
            continue;
        const pqa_core_info *core;
        if (pqa_device_core_info(device, &core, found.set) != PQA_OK)
            fail_contest(self->match, "%s", pqa_last_error(device));
        found.has_with_key = core->has_with_key;
        size_t place = random_below(self->offer_count + 1);
        self->offers[self->offer_count++] = self->offers[place];
        self->offers[place] = found;
    }
    if (self->offer_count == 0)
        fail_contest(self->match, "the core has no set");
}

// ---- Keys ----

static void discard_pair(key_pair *pair) {
    for (held_key *key = pair->keys; key < pair->keys + PQA_KEY_NONE; key++) {
        unload(key, ON_CPU);
        unload(key, ON_RTL);
        free_reference_key(&key->reference);
        free(key->bytes.data);
    }
    *pair = (key_pair){0};
}

// Leaves the pair empty if generation was cut short or ran out of coins.
static void generate_pair(schedule *self, key_pair *pair) {
    offer *chosen = &self->offers[self->next_offer % self->offer_count];
    answer made[SIDES] = {0};
    request asked;
    bool has_answer = true;
    if (chosen->operations & PQA_OP_KEYGEN && !self->has_cpu_keys) {
        asked = draw_request(PQA_OPCODE_KEYGEN, chosen->set, NULL, NULL);
        has_answer = compare_call(self->match, made, (pqa_key *[SIDES]){0}, &asked);
    } else {
        asked = draw_sound_request(PQA_OPCODE_KEYGEN, chosen->set, 1);
        made[ON_CPU] = make_call(self->match->cpu, NULL, &asked);
        if (made[ON_CPU].status != PQA_OK)
            fail_contest(self->match, "the CPU made no key: %s", made[ON_CPU].error.text);
    }
    free_request(&asked);
    if (!has_answer)
        return;
    if (made[ON_CPU].status == PQA_OK) {
        self->next_offer++;
        pair->offer = chosen;
        // The first of a batch.
        pair->keys[PQA_KEY_PUBLIC].bytes =
            copy_buffer((buffer){made[ON_CPU].public_out.data, chosen->set->public_key_bytes});
        pair->keys[PQA_KEY_PRIVATE].bytes =
            copy_buffer((buffer){made[ON_CPU].secret_out.data, chosen->set->private_key_bytes});
    }
    free_answer(&made[ON_CPU]);
    free_answer(&made[ON_RTL]);
}

// Its bytes stay the key's.
static request load_request(const key_pair *pair, pqa_key_kind kind) {
    return (request){
        .opcode = kind == PQA_KEY_PUBLIC ? PQA_OPCODE_LOAD_PUBLIC : PQA_OPCODE_LOAD_PRIVATE,
        .set = pair->offer->set,
        .count = 1,
        .input = pair->keys[kind].bytes,
    };
}

static void load_on_both(contest *match, key_pair *pair, pqa_key_kind kind) {
    held_key *key = &pair->keys[kind];
    const request asked = load_request(pair, kind);
    answer answers[SIDES];
    unload(key, ON_CPU);
    if (is_streamed(asked.set, kind)) {
        compare_streamed_load(match, key->handles, &asked);
    } else if (compare_call(match, answers, (pqa_key *[SIDES]){0}, &asked)) {
        for (unsigned side = 0; side < SIDES; side++) {
            key->handles[side] = answers[side].key;
            free_answer(&answers[side]);
        }
    } else {
        return;
    }
    key->is_refused = !key->handles[ON_CPU];
}

// NULL if the key is malformed.
static pqa_key *load_on_cpu(const contest *match, key_pair *pair, pqa_key_kind kind) {
    held_key *key = &pair->keys[kind];
    if (!key->handles[ON_CPU]) {
        const request asked = load_request(pair, kind);
        answer loaded = make_call(match->cpu, NULL, &asked);
        key->handles[ON_CPU] = loaded.key;
        free_answer(&loaded);
    }
    return key->handles[ON_CPU];
}

// ---- Steps ----

// Any operation of the core that needs a key.
static pqa_wire_opcode draw_opcode(unsigned operations) {
    for (;;) {
        pqa_wire_opcode opcode = (pqa_wire_opcode)random_below(OPCODES);
        if (pqa_operation_of(opcode) & operations & ~(unsigned)PQA_OP_KEYGEN)
            return opcode;
    }
}

static void use_pair(contest *match, key_pair *pair) {
    const pqa_wire_opcode opcode = draw_opcode(pair->offer->operations);
    const pqa_key_kind kind = pqa_shape_of(opcode)->key;
    held_key *key = &pair->keys[kind];
    if (!key->handles[ON_RTL]) {
        load_on_both(match, pair, kind);
        if (key->is_refused)
            discard_pair(pair);
        return;
    }
    pqa_key *counterpart =
        load_on_cpu(match, pair, kind == PQA_KEY_PUBLIC ? PQA_KEY_PRIVATE : PQA_KEY_PUBLIC);
    request asked = draw_request(opcode, pair->offer->set, match->cpu, counterpart);
    if (!key->reference.public_key && !key->reference.private_key)
        key->reference = load_reference_key(asked.set, kind, key->bytes.data);
    asked.reference = &key->reference;
    const bool brings_keys = pair->offer->has_with_key && opcode != PQA_OPCODE_SIGN && one_in(3);
    if (brings_keys)
        add_keys(&asked, key->bytes);
    answer answers[SIDES];
    if (compare_call(match, answers, brings_keys ? (pqa_key *[SIDES]){0} : key->handles, &asked)) {
        pair->offer->was_used = true;
        free_answer(&answers[ON_CPU]);
        free_answer(&answers[ON_RTL]);
    }
    free_request(&asked);
}

// If both devices accept the damaged key, they must go on to agree on what it does.
static void renew_pair(schedule *self, key_pair *pair) {
    generate_pair(self, pair);
    if (pair->offer && one_in(3)) {
        const buffer *bytes = &pair->keys[random_below(PQA_KEY_NONE)].bytes;
        damage(bytes->data, bytes->len);
    }
}

set_count run_schedule(contest *match, pace wanted) {
    schedule self = {.match = match, .has_cpu_keys = wanted.has_cpu_keys};
    key_pair *pair = self.pairs;
    power_up(&self);
    find_offers(&self);
    while (match->operations < wanted.operations) {
        if (pair->offer)
            use_pair(match, pair);
        else
            renew_pair(&self, pair);
        if (one_in(wanted.key_period)) {
            pair = &self.pairs[random_below(PAIRS)];
            if (one_in(3))
                discard_pair(pair);
        }
        if (one_in(wanted.power_period)) {
            power_down(&self);
            power_up(&self);
        }
    }
    power_down(&self);
    for (size_t i = 0; i < PAIRS; i++)
        discard_pair(&self.pairs[i]);

    set_count sets = {.offered = self.offer_count};
    for (size_t i = 0; i < self.offer_count; i++)
        sets.used += self.offers[i].was_used;
    return sets;
}
