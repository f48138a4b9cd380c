// The commands that use a key: encaps, decaps, encrypt, decrypt, sign and verify.
#include "task.h"

enum { MESSAGE_PIECE_BYTES = 1 << 16 };

static int stream_message(task *self) {
    uint8_t piece[MESSAGE_PIECE_BYTES];
    size_t got = sizeof piece;
    input file;
    int status = input_open(&file, self->args->values[OPT_IN]);
    while (status == EXIT_DONE && got == sizeof piece) {
        status = input_read(&file, piece, sizeof piece, &got);
        if (status == EXIT_DONE)
            status = task_check(self, pqa_message_update(self->key, piece, got));
    }
    input_close(&file);
    pqa_wipe(piece, sizeof piece);
    return status;
}

static int encaps(task *self) {
    pqa_status result =
        self->key ? pqa_encaps(self->key, BYTES(self, CT), BYTES(self, SS), BYTES(self, COINS))
                  : pqa_encaps_with_key(self->session.device, BYTES(self, CT), BYTES(self, SS),
                                        self->set, BYTES(self, PK), BYTES(self, COINS));
    return task_check_coins(self, result,
                            "anyone can guess the secret, and the ciphertext may not decapsulate");
}

static int decaps(task *self) {
    pqa_status result = self->key
                            ? pqa_decaps(self->key, BYTES(self, SS), BYTES(self, CT))
                            : pqa_decaps_with_key(self->session.device, BYTES(self, SS), self->set,
                                                  BYTES(self, SK), BYTES(self, CT));
    return task_check(self, result);
}

static int encrypt(task *self) {
    const char *path = self->args->values[OPT_IN];
    const size_t most = self->set->max_message_bytes;
    int status = read_front(&self->files[OPT_IN], path, most + 1);
    if (status == EXIT_DONE && self->files[OPT_IN].len > most)
        return COMPLAIN(EXIT_USAGE,
                        "%s: the message is too long: %s encrypts at most %zu bytes. `pqaccel "
                        "seal` encrypts a file of any size with the same key",
                        input_name(path), self->set->name, most);
    if (status == EXIT_DONE)
        status = blob_allocate(&self->files[OPT_OUT], self->set->ciphertext_bytes);
    if (status != EXIT_DONE)
        return status;
    pqa_status result =
        pqa_encrypt(self->key, BYTES(self, OUT), BYTES(self, IN), BYTES(self, COINS));
    return task_check_coins(self, result, "anyone can test a guess of the message");
}

static int decrypt(task *self) {
    int status =
        read_object(&self->files[OPT_IN], self->args->values[OPT_IN], self->set, CIPHERTEXT);
    if (status == EXIT_DONE)
        status = blob_allocate(&self->files[OPT_OUT], self->set->max_message_bytes);
    if (status != EXIT_DONE)
        return status;
    blob *message = &self->files[OPT_OUT];
    return task_check(self, pqa_decrypt(self->key, message->data, message->capacity, &message->len,
                                        BYTES(self, IN)));
}

static int sign(task *self) {
    int status = task_check(self, pqa_sign_begin(self->key, BYTES(self, COINS)));
    if (status == EXIT_DONE)
        status = stream_message(self);
    if (status != EXIT_DONE)
        return status;
    return task_check_coins(self, pqa_sign_finish(self->key, BYTES(self, SIG)),
                            "the signature tells of the private key");
}

static int verify(task *self) {
    int status = task_check(self, pqa_verify_begin(self->key));
    if (status == EXIT_DONE)
        status = stream_message(self);
    return status == EXIT_DONE ? task_check(self, pqa_verify_finish(self->key, BYTES(self, SIG)))
                               : status;
}

int run_encaps(const arguments *args) {
    return task_perform(args, encaps);
}

int run_decaps(const arguments *args) {
    return task_perform(args, decaps);
}

int run_encrypt(const arguments *args) {
    return task_perform(args, encrypt);
}

int run_decrypt(const arguments *args) {
    return task_perform(args, decrypt);
}

int run_sign(const arguments *args) {
    return task_perform(args, sign);
}

int run_verify(const arguments *args) {
    return task_perform(args, verify);
}
