// The single operations: files in, one call of the library, files out.
#include "cli/files/object.h"
#include "session.h"

// No operation consumes this many, and the limit lets --coins name /dev/urandom.
enum { MOST_COINS = 1 << 20, MESSAGE_PIECE_BYTES = 1 << 16 };

typedef struct {
    const arguments *args;
    const pqa_set *set;
    session session;
    blob files[FILE_OPTIONS];
    pqa_key *key;
    pqa_report report;
} task;

static const struct {
    option_id option;
    object_kind kind;
} objects[] = {
    {OPT_PK, PUBLIC_KEY},    {OPT_SK, PRIVATE_KEY}, {OPT_CT, CIPHERTEXT},
    {OPT_SS, SHARED_SECRET}, {OPT_SIG, SIGNATURE},
};

// A file's bytes, as the pair of arguments that the library takes.
#define BYTES(task, option) (task)->files[OPT_##option].data, (task)->files[OPT_##option].len

static int allocate_output(task *self, option_id option, size_t len) {
    int status = blob_allocate(&self->files[option], len);
    self->session.outputs[option].data = self->files[option].data;
    self->session.outputs[option].len = self->files[option].len;
    return status;
}

static int read_inputs(task *self) {
    const arguments *args = self->args;
    int status = EXIT_DONE;
    for (size_t i = 0; i < COUNT_OF(objects) && status == EXIT_DONE; i++) {
        option_id option = objects[i].option;
        if (args->command->reads >> option & 1)
            status =
                read_object(&self->files[option], args->values[option], self->set, objects[i].kind);
        else if (args->command->writes >> option & 1)
            status = allocate_output(self, option, object_bytes(self->set, objects[i].kind));
    }
    if (status == EXIT_DONE && args->values[OPT_COINS])
        status = read_front(&self->files[OPT_COINS], args->values[OPT_COINS], MOST_COINS);
    return status;
}

// Reports a failure with the name of the file that is at fault.
static int check(task *self, pqa_status status) {
    const char *const *paths = self->args->values;
    const char *culprit = NULL;
    self->report = *pqa_last_report(self->session.device);
    if (status == PQA_OK)
        return EXIT_DONE;
    if (status == PQA_ERR_KEY)
        culprit = paths[OPT_SK] ? paths[OPT_SK] : paths[OPT_PK];
    else if (status == PQA_ERR_FEW_COINS || status == PQA_ERR_BAD_COINS)
        culprit = paths[OPT_COINS];
    else if (status == PQA_REFUSED)
        culprit = paths[OPT_CT] ? paths[OPT_CT] : paths[OPT_SIG] ? paths[OPT_SIG] : paths[OPT_IN];
    return complain_of_device(self->session.device, status, input_name(culprit));
}

static int load_key(task *self) {
    pqa_device *device = self->session.device;
    if (self->args->command->reads & OPT(PK))
        return check(self, pqa_key_load_public(device, &self->key, self->set, BYTES(self, PK)));
    if (self->args->command->reads & OPT(SK))
        return check(self, pqa_key_load_private(device, &self->key, self->set, BYTES(self, SK)));
    return EXIT_DONE;
}

static int perform(const arguments *args, int (*operate)(task *self)) {
    task self = {.args = args, .set = args->sets[0]};
    int status = session_open(&self.session, args);
    if (status == EXIT_DONE)
        status = read_inputs(&self);
    if (status == EXIT_DONE)
        status = load_key(&self);
    if (status == EXIT_DONE)
        status = operate(&self);
    pqa_key_free(self.key);
    status = session_close(&self.session, status);
    if (status == EXIT_DONE || status == EXIT_REFUSED)
        print_result(&self.session, args, self.set, &self.report, status == EXIT_REFUSED);
    for (size_t i = 0; i < FILE_OPTIONS; i++)
        blob_free(&self.files[i]);
    return status;
}

static int stream_message(task *self) {
    uint8_t piece[MESSAGE_PIECE_BYTES];
    size_t got = sizeof piece;
    input file;
    int status = input_open(&file, self->args->values[OPT_IN]);
    while (status == EXIT_DONE && got == sizeof piece) {
        status = input_read(&file, piece, sizeof piece, &got);
        if (status == EXIT_DONE)
            status = check(self, pqa_message_update(self->key, piece, got));
    }
    input_close(&file);
    return status;
}

// Some operations reject no draw, so any coins have a defined result, even constant ones.
static int check_with_coins(task *self, pqa_status result, const char *harm) {
    const blob *coins = &self->files[OPT_COINS];
    int status = check(self, result);
    unsigned differences = 0;
    for (size_t i = 1; i < coins->len && i < self->report.coin_bytes; i++)
        differences |= coins->data[i] ^ coins->data[0];
    if (status == EXIT_DONE && coins->len > 0 && self->report.coin_bytes > 0 && differences == 0)
        say("warning: %s: the coins are constant, so %s", input_name(self->args->values[OPT_COINS]),
            harm);
    return status;
}

static int keygen(task *self) {
    pqa_status result = pqa_keygen(self->session.device, BYTES(self, PK), BYTES(self, SK),
                                   self->set, BYTES(self, COINS));
    return check_with_coins(self, result, "anyone can guess the private key");
}

static int encaps(task *self) {
    pqa_status result = pqa_encaps(self->key, BYTES(self, CT), BYTES(self, SS), BYTES(self, COINS));
    return check_with_coins(self, result,
                            "anyone can guess the secret, and the ciphertext may not decapsulate");
}

static int decaps(task *self) {
    return check(self, pqa_decaps(self->key, BYTES(self, SS), BYTES(self, CT)));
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
        status = allocate_output(self, OPT_OUT, self->set->ciphertext_bytes);
    if (status != EXIT_DONE)
        return status;
    pqa_status result =
        pqa_encrypt(self->key, BYTES(self, OUT), BYTES(self, IN), BYTES(self, COINS));
    return check_with_coins(self, result, "anyone can test a guess of the message");
}

static int decrypt(task *self) {
    int status =
        read_object(&self->files[OPT_IN], self->args->values[OPT_IN], self->set, CIPHERTEXT);
    if (status == EXIT_DONE)
        status = allocate_output(self, OPT_OUT, self->set->max_message_bytes);
    if (status != EXIT_DONE)
        return status;
    size_t *len = &self->session.outputs[OPT_OUT].len;
    return check(self, pqa_decrypt(self->key, BYTES(self, OUT), len, BYTES(self, IN)));
}

static int sign(task *self) {
    int status = check(self, pqa_sign_begin(self->key, BYTES(self, COINS)));
    if (status == EXIT_DONE)
        status = stream_message(self);
    if (status != EXIT_DONE)
        return status;
    return check_with_coins(self, pqa_sign_finish(self->key, BYTES(self, SIG)),
                            "the signature tells of the private key");
}

static int verify(task *self) {
    int status = check(self, pqa_verify_begin(self->key));
    if (status == EXIT_DONE)
        status = stream_message(self);
    return status == EXIT_DONE ? check(self, pqa_verify_finish(self->key, BYTES(self, SIG)))
                               : status;
}

int run_keygen(const arguments *args) {
    const pqa_set *set = args->sets[0];
    int status = perform(args, keygen);
    if (status == EXIT_DONE && set->security == PQA_SECURITY_BROKEN)
        say("warning: %s is broken, and protects nothing: %s", set->name, set->security_note);
    if (status == EXIT_DONE && set->security == PQA_SECURITY_RESEARCH)
        say("warning: %s is for research only: %s", set->name, set->security_note);
    return status;
}

int run_encaps(const arguments *args) {
    return perform(args, encaps);
}

int run_decaps(const arguments *args) {
    return perform(args, decaps);
}

int run_encrypt(const arguments *args) {
    return perform(args, encrypt);
}

int run_decrypt(const arguments *args) {
    return perform(args, decrypt);
}

int run_sign(const arguments *args) {
    return perform(args, sign);
}

int run_verify(const arguments *args) {
    return perform(args, verify);
}
