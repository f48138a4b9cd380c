// The commands sign and verify, which read their message once and never hold it whole.
#include <string.h>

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

// What an editor or `echo` may have added to a context, unseen. NULL if there is no sign of that.
static const char *unseen_part(const blob *context) {
    static const char *const marks[] = {"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (context->len >= strlen(marks[i]) && !memcmp(context->data, marks[i], strlen(marks[i])))
            return "starts with a byte-order mark";
    const uint8_t last = context->len > 0 ? context->data[context->len - 1] : 0;
    if (last == '\n' || last == '\r')
        return "ends with a line break";
    return last == ' ' || last == '\t' ? "ends with a blank" : NULL;
}

static int read_context(task *self) {
    const char *path = self->args->values[OPT_CONTEXT];
    const size_t most = self->set->max_context_bytes;
    blob *context = &self->files[OPT_CONTEXT];
    const int status = read_front(context, path, most + 1);
    if (status == EXIT_DONE && context->len > most)
        return COMPLAIN(EXIT_USAGE, "%s: the context is too long: %s takes at most %zu bytes",
                        input_name(path), self->set->name, most);
    if (status == EXIT_DONE && unseen_part(context))
        say("warning: %s: the context %s, which counts as part of it. `printf %%s TEXT` writes "
            "only the text",
            input_name(path), unseen_part(context));
    return status;
}

static int read_options(task *self, pqa_signature_options *options) {
    const char *const *given = self->args->values;
    const int status = given[OPT_CONTEXT] ? read_context(self) : EXIT_DONE;
    *options = (pqa_signature_options)PQA_SIGNATURE_OPTIONS_INIT;
    options->flags = given[OPT_DETERMINISTIC] ? PQA_DETERMINISTIC : 0;
    options->form = given[OPT_EXTERNAL_MU] ? PQA_FORM_MU
                    : given[OPT_DIGEST]    ? PQA_FORM_DIGEST
                                           : PQA_FORM_MESSAGE;
    options->context = self->files[OPT_CONTEXT].data;
    options->context_len = self->files[OPT_CONTEXT].len;
    options->prehash = given[OPT_PREHASH];
    return status;
}

static int sign(task *self) {
    pqa_signature_options options;
    int status = read_options(self, &options);
    if (status == EXIT_DONE)
        status = task_check(self, pqa_sign_begin_ex(self->key, &options, BYTES(self, COINS)));
    if (status == EXIT_DONE)
        status = stream_message(self);
    if (status != EXIT_DONE)
        return status;
    return task_check_coins(self, pqa_sign_finish(self->key, BYTES(self, SIG)),
                            self->set->max_context_bytes
                                ? "the signature is not hedged against faults"
                                : "the signature tells of the private key");
}

static int verify(task *self) {
    pqa_signature_options options;
    int status = read_options(self, &options);
    if (status == EXIT_DONE)
        status = task_check(self, pqa_verify_begin_ex(self->key, &options));
    if (status == EXIT_DONE)
        status = stream_message(self);
    return status == EXIT_DONE ? task_check(self, pqa_verify_finish(self->key, BYTES(self, SIG)))
                               : status;
}

int run_sign(const arguments *args) {
    return task_perform(args, sign);
}

int run_verify(const arguments *args) {
    return task_perform(args, verify);
}
