// `seal` and `open`: a file of any size, through the library's streams.
#include <errno.h>
#include <string.h>

#include "cli/files/object.h"
#include "cli/files/progress.h"
#include "result.h"
#include "support/text.h"

#define CIPHER "AES-256-GCM"
// Of a sealed file's version byte, which follows the four letters PQAE.
enum { VERSION_AT = 4 };

typedef struct {
    const arguments *args;
    bool seals;
    const pqa_set *set;
    session session;
    pqa_key *key;
    pqa_report report;
    const char *cipher; // NULL until a file's header has been read
    input in;
    // The start of the input, which is read early to find the set and to meet an unreadable file
    // before any output.
    uint8_t start[PQA_SEALED_PREFIX_BYTES];
    size_t start_len;
    size_t start_used;
    progress progress;
    int read_error;
    int write_status;
} transfer;

static output *output_of(transfer *self) {
    return &self->session.outputs[OPT_OUT];
}

static int read_some(void *context, uint8_t *data, size_t room, size_t *got) {
    transfer *self = context;
    size_t left = self->start_len - self->start_used;
    ssize_t len = (ssize_t)(left < room ? left : room);
    memcpy(data, self->start + self->start_used, (size_t)len);
    self->start_used += (size_t)len;
    // A short start means that the end has been seen, and a terminal reports its end only once.
    if (left == 0 && self->start_len == sizeof self->start)
        len = input_read_some(&self->in, data, room);
    if (len < 0)
        return self->read_error = errno;
    *got = (size_t)len;
    progress_advance(&self->progress, *got);
    return 0;
}

static int write_all(void *context, const uint8_t *data, size_t len) {
    transfer *self = context;
    return self->write_status = output_write(output_of(self), data, len);
}

static int check(transfer *self, pqa_status status) {
    const char *key_path = self->args->values[self->seals ? OPT_PK : OPT_SK];
    self->report = *pqa_last_report(self->session.device);
    if (status == PQA_OK)
        return EXIT_DONE;
    if (self->read_error)
        return COMPLAIN(EXIT_USAGE, "%s: cannot read it: %s", self->in.name,
                        strerror(self->read_error));
    if (self->write_status != EXIT_DONE)
        return self->write_status;
    return complain_of_device(self->session.device, status,
                              status == PQA_ERR_KEY   ? input_name(key_path)
                              : status == PQA_REFUSED ? self->in.name
                                                      : NULL);
}

static bool is_sealed_file_in_utf16(const uint8_t *start, size_t len) {
    enum { MARK_BYTES = 2, MAGIC_BYTES = 4 };
    uint8_t text[MARK_BYTES + 2 * MAGIC_BYTES];
    return len >= sizeof text && has_utf16_mark(start, len) &&
           text_normalise(text, start, sizeof text) == MAGIC_BYTES &&
           memcmp(text, "PQAE", MAGIC_BYTES) == 0;
}

static int choose_set(transfer *self) {
    const pqa_set *named;
    char error[PQA_ERROR_BYTES];
    if (is_sealed_file_in_utf16(self->start, self->start_len))
        return COMPLAIN(EXIT_REFUSED, "%s: this was a sealed file, but " UTF16_CAUSE,
                        self->in.name);
    if (pqa_sealed_set(&named, error, sizeof error, self->start, self->start_len) != PQA_OK)
        return COMPLAIN(EXIT_REFUSED, "%s: %s", self->in.name, error);
    if (self->set && self->set != named)
        return COMPLAIN(EXIT_REFUSED, "%s: the file was sealed with %s, not %s", self->in.name,
                        named->name, self->set->name);
    self->set = named;
    self->cipher = self->start[VERSION_AT] == 1 ? "AES-128-GCM" : CIPHER;
    return EXIT_DONE;
}

static int load_key(transfer *self) {
    blob bytes;
    int status = read_object(&bytes, self->args->values[self->seals ? OPT_PK : OPT_SK], self->set,
                             self->seals ? PUBLIC_KEY : PRIVATE_KEY);
    if (status == EXIT_DONE)
        status =
            check(self, (self->seals ? pqa_key_load_public : pqa_key_load_private)(
                            self->session.device, &self->key, self->set, bytes.data, bytes.len));
    blob_free(&bytes);
    return status;
}

static int stream_file(transfer *self) {
    const pqa_io io = {self, read_some, write_all};
    self->progress =
        progress_begin(self->seals ? "sealing" : "opening", self->in.fd, output_of(self)->fd);
    pqa_status status =
        self->seals ? pqa_seal_stream(self->key, &io, NULL, 0) : pqa_open_stream(self->key, &io);
    progress_end(&self->progress);
    return check(self, status);
}

static void report(const transfer *self, int status) {
    const outcome result = {.set = self->cipher ? self->set : NULL,
                            .report = self->report,
                            .is_refused = status == EXIT_REFUSED,
                            .cipher = self->cipher};
    if (status == EXIT_DONE || status == EXIT_REFUSED)
        print_outcome(&self->session, self->args, &result);
}

static int perform(const arguments *args, bool seals) {
    transfer self = {.args = args,
                     .seals = seals,
                     .set = args->sets[0],
                     .cipher = seals ? CIPHER : NULL,
                     .in.fd = -1};
    int status = session_open(&self.session, args);
    if (status == EXIT_DONE)
        status = input_open(&self.in, args->values[OPT_IN]);
    if (status == EXIT_DONE)
        status = input_read(&self.in, self.start, sizeof self.start, &self.start_len);
    if (status == EXIT_DONE && !seals)
        status = choose_set(&self);
    if (status == EXIT_DONE)
        status = load_key(&self);
    if (status == EXIT_DONE)
        status = stream_file(&self);
    input_close(&self.in);
    pqa_wipe(self.start, sizeof self.start);
    pqa_key_free(self.key);
    status = session_close(&self.session, status);
    report(&self, status);
    return status;
}

int run_seal(const arguments *args) {
    const pqa_set *set = args->sets[0];
    bool is_unfit = set->security == PQA_SECURITY_BROKEN || set->security == PQA_SECURITY_RESEARCH;
    if (is_unfit && !args->values[OPT_INSECURE])
        return COMPLAIN(EXIT_USAGE, "%s is labelled %s: %s. --insecure seals with it all the same",
                        set->name, pqa_security_label(set->security), set->security_note);
    return perform(args, true);
}

int run_open(const arguments *args) {
    return perform(args, false);
}
