#include "exchange.h"

#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>

#include "identity.h"

pqa_bytes text_body(const char *text) {
    return (pqa_bytes){(const uint8_t *)text, strlen(text)};
}

// Whatever age answers, there is no other way to go on.
void tell(exchange *self, pqa_bytes body, const char *format, ...) {
    char line[LINE_ROOM];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    stanza_write(&self->age, line, body);
    stanza_read(&self->age, &self->last);
}

void refuse(exchange *self, const char *kind, const char *cause) {
    if (*self->refusal)
        return;
    snprintf(self->refusal, sizeof self->refusal, "%s", kind);
    snprintf(self->cause, sizeof self->cause, "%s", cause);
}

bool is_going_well(const exchange *self) {
    return !self->age.fault && !*self->refusal;
}

static void add_identity(exchange *self) {
    const char *text = self->last.word_count == 2 ? self->last.words[1] : "";
    char kind[sizeof self->refusal];
    snprintf(kind, sizeof kind, "identity %zu", self->identity_count);
    const char *fault = self->identity_count == MOST_IDENTITIES
                            ? "the plugin takes at most 64 identities at once"
                            : identity_decode(&self->identities[self->identity_count++],
                                              PLUGIN_PREFIX, text, strlen(text));
    if (fault)
        refuse(self, kind, fault);
}

bool next_command(exchange *self) {
    while (stanza_read(&self->age, &self->last) && stanza_is(&self->last, "add-identity"))
        add_identity(self);
    return !self->age.fault && !stanza_is(&self->last, "done");
}

static void say_where(exchange *self, const char *operation, const xwing_device *on) {
    const char *name = self->device_name;
    char place[160] = "cpu", message[256];
    if (on->ran_on == PQA_RAN_ON_RTL)
        snprintf(place, sizeof place,
                 "rtl (%.50s) in %" PRIu64 " cycles, after %" PRIu64 " for the key%s", name,
                 on->cycles, on->key_cycles,
                 has_prefix(name, strlen(name), "sim") ? "" : ", counting waits for the host");
    snprintf(message, sizeof message, XWING_SET " %s ran on %s; X25519 ran on cpu", operation,
             place);
    tell(self, text_body(message), "msg");
}

void work_on_device(exchange *self, const char *operation,
                    bool (*work)(exchange *self, xwing_device *on, void *job), void *job) {
    // A signal waits until the device has been zeroised. The device's timeout bounds that.
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);

    pqa_options options = PQA_OPTIONS_INIT;
    options.flags = strcmp(self->device_name, "cpu") == 0 ? 0 : PQA_REQUIRE_RTL;
    xwing_device on = {0};
    const bool is_done = pqa_device_open(&on.device, on.failure, sizeof on.failure,
                                         self->device_name, &options) == PQA_OK &&
                         work(self, &on, job);
    pqa_device_close(on.device);
    sigprocmask(SIG_SETMASK, &before, NULL);

    char cause[sizeof self->cause];
    snprintf(cause, sizeof cause, "on the device '%.50s': %s", self->device_name,
             *on.failure ? on.failure : "the system or OpenSSL failed");
    if (is_done)
        say_where(self, operation, &on);
    else
        refuse(self, "internal", cause);
}

const char *exchange_run(state_machine *machine, const pqa_io *io, const char *device_name) {
    exchange self = {.age.io = io, .device_name = device_name};
    machine(&self);
    if (*self.refusal)
        tell(&self, text_body(self.cause), "error %s", self.refusal);
    stanza_write(&self.age, "done", (pqa_bytes){0});
    const char *fault = self.age.fault;
    pqa_wipe(&self, sizeof self);
    return fault;
}
