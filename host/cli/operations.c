// The commands that use the key of a KEM: encaps, decaps, encrypt and decrypt.
#include "task.h"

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
