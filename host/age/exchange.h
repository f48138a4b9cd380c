// One run of the plugin. age says all that it has, the device works, and the plugin answers.
// unwrap.c and wrap.c are the protocol's two state machines, and this is what they share.
#ifndef PQA_AGE_EXCHANGE_H
#define PQA_AGE_EXCHANGE_H

#include "hpke.h"
#include "stanza.h"

#define STANZA_TYPE "mlkem768x25519"

// age itself sends one identity and one file at a time.
enum { MOST_IDENTITIES = 64, MOST_STANZAS = 1024 };

typedef struct {
    channel age;
    stanza last; // that age sent
    const char *device_name;
    xwing_seed identities[MOST_IDENTITIES];
    size_t identity_count;
    // The first reason to refuse the whole request.
    char refusal[64], cause[PQA_ERROR_BYTES + 128];
} exchange;

typedef void state_machine(exchange *self);
state_machine unwrap_file_keys, wrap_file_keys;

// NULL if the exchange came to its end, even with a refusal. Otherwise what broke it.
const char *exchange_run(state_machine *machine, const pqa_io *io, const char *device_name);

// Puts age's next command in `last`, but takes each add-identity itself. False after the last one.
bool next_command(exchange *self);

// `kind` is the words after "error". Only the first refusal is sent, as the exchange ends.
void refuse(exchange *self, const char *kind, const char *cause);
bool is_going_well(const exchange *self);

// Calls `work` with the device open, and tells age where it ran, or refuses.
void work_on_device(exchange *self, const char *operation,
                    bool (*work)(exchange *self, xwing_device *on, void *job), void *job);

// Sends a command and waits for its answer.
void tell(exchange *self, pqa_bytes body, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
pqa_bytes text_body(const char *text);

#endif
