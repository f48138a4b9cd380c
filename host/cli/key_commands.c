// The commands that write keys: keygen, pubkey and convert.
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "task.h"

// A set's seed is the coins of its key generation. The key file keeps it, so it is drawn here.
static int draw_seed(task *self) {
    blob *coins = &self->files[OPT_COINS];
    int status = blob_allocate(coins, self->set->seed_bytes);
    if (status == EXIT_DONE && getentropy(coins->data, coins->len) != 0)
        return COMPLAIN(EXIT_DEVICE, "the system gave no random bytes: %s", strerror(errno));
    return status;
}

// Replaces a raw key with its file. `seed` is empty unless a private key came from one.
static int encode_key(blob *key, const pqa_set *set, object_kind kind, pqa_bytes seed,
                      key_format format) {
    if (format == FORMAT_RAW)
        return EXIT_DONE;
    blob file;
    int status = blob_allocate(&file, pqa_key_file_room(set, key_type_of(kind)));
    if (status != EXIT_DONE)
        return status;
    char error[PQA_KEY_FILE_ERROR_BYTES];
    const pqa_status written =
        pqa_key_file_write(file.data, file.capacity, &file.len, error, sizeof error, set,
                           key_type_of(kind), format == FORMAT_PEM ? PQA_KEY_PEM : PQA_KEY_DER,
                           key->data, key->len, seed.len > 0 ? seed.data : NULL, seed.len);
    blob_move(key, &file);
    if (written != PQA_OK)
        return COMPLAIN(EXIT_DEVICE, "the device's %s cannot be written: %s", object_name(kind),
                        error);
    return EXIT_DONE;
}

static int encode_public_key(task *self) {
    return encode_key(&self->files[OPT_PK], self->set, PUBLIC_KEY, (pqa_bytes){0},
                      self->args->format);
}

static int keygen(task *self) {
    const size_t seed_len = self->set->seed_bytes;
    int status = seed_len > 0 && !self->args->values[OPT_COINS] ? draw_seed(self) : EXIT_DONE;
    if (status != EXIT_DONE)
        return status;
    pqa_status result = pqa_keygen(self->session.device, BYTES(self, PK), BYTES(self, SK),
                                   self->set, BYTES(self, COINS));
    status = task_check_coins(self, result, "anyone can guess the private key");
    if (status == EXIT_DONE)
        status = encode_key(&self->files[OPT_SK], self->set, PRIVATE_KEY,
                            (pqa_bytes){self->files[OPT_COINS].data, seed_len}, self->args->format);
    return status == EXIT_DONE ? encode_public_key(self) : status;
}

static int pubkey(task *self) {
    int status = task_check(self, pqa_derive_public_key(self->session.device, BYTES(self, PK),
                                                        self->set, BYTES(self, SK)));
    return status == EXIT_DONE ? encode_public_key(self) : status;
}

// Puts the private key of a seed in --out.
static int expand(task *self, const blob *seed) {
    int status = blob_allocate(&self->files[OPT_PK], self->set->public_key_bytes);
    if (status == EXIT_DONE)
        status = blob_allocate(&self->files[OPT_OUT], self->set->private_key_bytes);
    if (status != EXIT_DONE)
        return status;
    return task_check(self, pqa_keygen(self->session.device, BYTES(self, PK), BYTES(self, OUT),
                                       self->set, seed->data, seed->len));
}

// The key is loaded first, so that a malformed one does not gain a checksum.
static int convert(task *self) {
    const object_kind kind = self->args->values[OPT_SK] ? PRIVATE_KEY : PUBLIC_KEY;
    const blob *key = &self->files[kind == PRIVATE_KEY ? OPT_SK : OPT_PK];
    const bool is_seed = kind == PRIVATE_KEY && key->len == self->set->seed_bytes;
    int status = is_seed ? expand(self, key) : task_load_key(self);
    if (status == EXIT_DONE && !is_seed)
        status = blob_copy(&self->files[OPT_OUT], key->data, key->len);
    if (status != EXIT_DONE)
        return status;
    return encode_key(&self->files[OPT_OUT], self->set, kind,
                      (pqa_bytes){key->data, is_seed ? key->len : 0}, self->args->format);
}

int run_keygen(const arguments *args) {
    const pqa_set *set = args->sets[0];
    int status = task_perform(args, keygen);
    if (status == EXIT_DONE && set->security == PQA_SECURITY_BROKEN)
        say("warning: %s is broken, and protects nothing: %s", set->name, set->security_note);
    if (status == EXIT_DONE && set->security == PQA_SECURITY_RESEARCH)
        say("warning: %s is for research only: %s", set->name, set->security_note);
    return status;
}

int run_pubkey(const arguments *args) {
    return task_perform(args, pubkey);
}

int run_convert(const arguments *args) {
    return task_perform(args, convert);
}
