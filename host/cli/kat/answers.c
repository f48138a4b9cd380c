#include "answer_run.h"

#include <limits.h>
#include <string.h>

#include "cli/files/object.h"

// A step runs when the case has its inputs, and must then reproduce the case's outputs.
typedef struct {
    pqa_operation operation;
    unsigned inputs;
    unsigned outputs;
    bool is_verdict; // the step that `result = fail` speaks of
    unsigned optional;
} step;

static const step steps[] = {
    {PQA_OP_KEYGEN, FIELD(KEYGEN_COINS), FIELD(PK) | FIELD(SK), false, 0},
    {PQA_OP_ENCAPS, FIELD(PK) | FIELD(ENCAPS_COINS), FIELD(CT) | FIELD(SS), false, 0},
    {PQA_OP_DECAPS, FIELD(SK) | FIELD(CT), FIELD(SS), true, 0},
    {PQA_OP_ENCRYPT, FIELD(PK) | FIELD(MSG) | FIELD(ENCAPS_COINS), FIELD(CT), false, 0},
    {PQA_OP_DECRYPT, FIELD(SK) | FIELD(CT), FIELD(MSG), true, 0},
    {PQA_OP_SIGN, FIELD(SK) | FIELD(MSG), FIELD(SIG), false, FIELD(SIGN_COINS)},
    {PQA_OP_VERIFY, FIELD(PK) | FIELD(MSG) | FIELD(SIG), 0, true, 0},
};

static const struct {
    rsp_field field;
    object_kind kind;
} objects[] = {
    {RSP_PK, PUBLIC_KEY},    {RSP_SK, PRIVATE_KEY}, {RSP_CT, CIPHERTEXT},
    {RSP_SS, SHARED_SECRET}, {RSP_SIG, SIGNATURE},
};

static unsigned fields_present(const run *self) {
    return rsp_fields_of(&self->now);
}

static const char *first_field_of(unsigned mask) {
    return rsp_field_name((rsp_field)__builtin_ctz(mask));
}

static bool applies(const run *self, const step *next) {
    // A signature that must be refused is not the one that signing makes.
    if (next->operation == PQA_OP_SIGN && self->now.must_fail)
        return false;
    // Where a set also encrypts, an accepted case is about whichever it has of `msg` and `ss`.
    unsigned subjects = fields_present(self) & (FIELD(MSG) | FIELD(SS));
    if (self->set->operations & PQA_OP_ENCRYPT && subjects == FIELD(MSG) &&
        next->outputs & FIELD(SS))
        return false;
    if (next->operation == PQA_OP_DECRYPT && subjects == FIELD(SS))
        return false;
    return self->set->operations & next->operation && (next->inputs & ~fields_present(self)) == 0;
}

// An encapsulation with no ciphertext to give can only be about the refusal of its key.
static bool is_verdict(const run *self, const step *next) {
    return next->is_verdict ||
           (next->operation == PQA_OP_ENCAPS && !(fields_present(self) & FIELD(CT)));
}

static int check_sizes(const run *self) {
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        const rsp_value *value = &self->now.values[objects[i].field];
        size_t expected = object_bytes(self->set, objects[i].kind);
        if (!value->line || expected == 0 || object_fits(self->set, objects[i].kind, value->len))
            continue;
        if (self->is_reference && self->now.must_fail && objects[i].field == RSP_CT)
            continue;
        char place[PATH_MAX + 32];
        char found[32];
        snprintf(place, sizeof place, "%s:%zu", self->name, value->line);
        snprintf(found, sizeof found, "%zu bytes", value->len);
        return complain_of_size(place, self->set, objects[i].kind, found, value->len);
    }
    return EXIT_DONE;
}

// A case that has lost a line must not pass by checking less.
static int check_complete(const run *self) {
    unsigned present = fields_present(self);
    unsigned used = 0;
    bool has_verdict = false;
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if (!applies(self, &steps[i]))
            continue;
        unsigned missing = steps[i].outputs & ~present;
        if (missing && !(is_verdict(self, &steps[i]) && self->now.must_fail))
            return COMPLAIN(EXIT_USAGE, "%s:%zu: this case has no %s to check %s against",
                            self->name, case_line(self), first_field_of(missing),
                            pqa_operation_name(steps[i].operation));
        used |= steps[i].inputs | steps[i].optional | steps[i].outputs;
        has_verdict |= is_verdict(self, &steps[i]);
    }
    present &= ~self->inherited;
    if (present & ~used)
        return COMPLAIN(
            EXIT_USAGE, "%s:%zu: no operation of %s can use this case's %s; is a field missing?",
            self->name, case_line(self), self->set->name, first_field_of(present & ~used));
    if (!used || (self->now.must_fail && !has_verdict))
        return COMPLAIN(EXIT_USAGE, "%s:%zu: this case has nothing to check its result against",
                        self->name, case_line(self));
    return EXIT_DONE;
}

// An encapsulation encrypts its secret with the coins that follow it.
static pqa_status encrypt_case(run *self, pqa_key *key) {
    const rsp_value *coins = &self->now.values[RSP_ENCAPS_COINS];
    size_t secret_len = self->now.values[RSP_SS].len;
    size_t skipped = secret_len < coins->len ? secret_len : coins->len;
    return pqa_encrypt(key, MADE(CT), GIVEN(MSG), coins->data + skipped, coins->len - skipped);
}

static pqa_status call(run *self, pqa_key **key, const step *next) {
    pqa_status status = PQA_OK;
    if (next->inputs & FIELD(PK))
        status = pqa_key_load_public(self->device, key, self->set, GIVEN(PK));
    if (next->inputs & FIELD(SK))
        status = pqa_key_load_private(self->device, key, self->set, GIVEN(SK));
    if (status != PQA_OK)
        return status;
    switch (next->operation) {
    case PQA_OP_KEYGEN:
        return pqa_keygen(self->device, MADE(PK), MADE(SK), self->set, GIVEN(KEYGEN_COINS));
    case PQA_OP_ENCAPS:
        return pqa_encaps(*key, MADE(CT), MADE(SS), GIVEN(ENCAPS_COINS));
    case PQA_OP_DECAPS:
        return pqa_decaps(*key, MADE(SS), GIVEN(CT));
    case PQA_OP_ENCRYPT:
        return encrypt_case(self, *key);
    case PQA_OP_DECRYPT:
        return pqa_decrypt(*key, self->made[RSP_MSG].data, self->set->max_message_bytes,
                           &self->made[RSP_MSG].len, GIVEN(CT));
    case PQA_OP_SIGN:
        // A case without coins gives none, rather than the operating system's.
        if (!(fields_present(self) & FIELD(SIGN_COINS)))
            return pqa_sign(*key, MADE(SIG), GIVEN(MSG), (const uint8_t *)"", 0);
        return pqa_sign(*key, MADE(SIG), GIVEN(MSG), GIVEN(SIGN_COINS));
    case PQA_OP_VERIFY:
        return pqa_verify(*key, GIVEN(MSG), GIVEN(SIG));
    }
    return PQA_ERR_UNSUPPORTED;
}

static int compare(const run *self, const step *next) {
    for (rsp_field field = 0; field < RSP_RESULT; field++) {
        const rsp_value *value = &self->now.values[field];
        if (next->outputs >> field & 1 &&
            (value->len != self->made[field].len ||
             memcmp(value->data, self->made[field].data, value->len) != 0))
            return COMPLAIN(EXIT_REFUSED, "%s:%zu: %s gave another %s", self->name, value->line,
                            pqa_operation_name(next->operation), rsp_field_name(field));
    }
    return EXIT_DONE;
}

static void count_operation(const run *self) {
    const pqa_report *report = pqa_last_report(self->device);
    self->total->on_rtl += report->ran_on == PQA_RAN_ON_RTL;
    self->total->on_cpu += report->ran_on == PQA_RAN_ON_CPU;
    self->total->sums.cycles += report->cycles;
    self->total->sums.key_load_cycles += report->key_load_cycles;
    self->total->sums.key_check_cycles += report->key_check_cycles;
}

int judge(const run *self, const char *operation, bool must_fail, pqa_status status) {
    bool refused = status == PQA_REFUSED || status == PQA_ERR_KEY || status == PQA_ERR_LENGTH;
    count_operation(self);
    if (status == PQA_OK && must_fail)
        return COMPLAIN(EXIT_REFUSED, "%s:%zu: %s accepted what it must refuse", self->name,
                        case_line(self), operation);
    if (status == PQA_OK || (refused && must_fail))
        return EXIT_DONE;
    if (refused || status == PQA_ERR_FEW_COINS || status == PQA_ERR_BAD_COINS)
        return COMPLAIN(EXIT_REFUSED, "%s:%zu: %s failed: %s", self->name, case_line(self),
                        operation, pqa_last_error(self->device));
    return complain_of_device(self->device, status, NULL);
}

static int run_step(run *self, const step *next) {
    pqa_key *key = NULL;
    bool must_fail = is_verdict(self, next) && self->now.must_fail;
    int status =
        judge(self, pqa_operation_name(next->operation), must_fail, call(self, &key, next));
    pqa_key_free(key);
    return status == EXIT_DONE && !must_fail ? compare(self, next) : status;
}

static int run_steps(run *self) {
    int status = check_complete(self);
    for (size_t i = 0; i < COUNT_OF(steps) && status == EXIT_DONE; i++)
        if (applies(self, &steps[i]))
            status = run_step(self, &steps[i]);
    return status;
}

static void inherit_keys(run *self, const rsp_case *common) {
    self->inherited = rsp_fields_of(common) & ~fields_present(self) & (FIELD(PK) | FIELD(SK));
    for (rsp_field field = 0; field < RSP_RESULT; field++)
        if (self->inherited >> field & 1)
            self->now.values[field] = common->values[field];
}

static int run_case(run *self, const rsp_case *common) {
    inherit_keys(self, common);
    int status = check_sizes(self);
    if (status == EXIT_DONE)
        status = fields_present(self) & SEALED_FIELDS ? run_sealed_case(self) : run_steps(self);
    self->total->cases++;
    self->total->failed += status == EXIT_REFUSED;
    return status == EXIT_REFUSED ? EXIT_DONE : status;
}

int check_answers(tally *total, pqa_device *device, const pqa_set *set, const char *name,
                  blob *text) {
    run self = {.total = total, .device = device, .set = set, .name = name};
    int status = set->operations & PQA_OP_ENCRYPT ? translate_reference(&self, text) : EXIT_DONE;
    rsp_reader reader = rsp_begin(name, text);
    blob keys = {0};
    if (status == EXIT_DONE)
        status = blob_allocate(&self.made[RSP_MSG], set->max_message_bytes);
    for (size_t i = 0; i < COUNT_OF(objects) && status == EXIT_DONE; i++)
        status = blob_allocate(&self.made[objects[i].field], object_bytes(set, objects[i].kind));
    if (status == EXIT_DONE)
        status = rsp_next(&reader, &self.now);
    if (status == EXIT_DONE && !case_line(&self))
        status = COMPLAIN(EXIT_USAGE, "%s: expected known answers, but found %s", name,
                          text->len > 0 ? "no case" : "an empty file");
    // This names the right set if the file is another's, which the keys' hashes could not.
    if (status == EXIT_DONE)
        status = check_sizes(&self);
    if (status == EXIT_DONE)
        status = derive_common_keys(&self, &reader.common, &keys);
    while (status == EXIT_DONE && case_line(&self)) {
        status = run_case(&self, &reader.common);
        if (status == EXIT_DONE)
            status = rsp_next(&reader, &self.now);
    }
    for (size_t i = 0; i < RSP_FIELDS; i++)
        blob_free(&self.made[i]);
    blob_free(&keys);
    return status;
}
