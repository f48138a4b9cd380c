// recipient-v1: wraps each file key to each identity, for `age --encrypt --identity`. The stanzas
// are the ordinary ones, so age opens such a file without the plugin.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "exchange.h"

typedef struct {
    xwing_ciphertext ct;
    wrapped_key wrapped;
} made_stanza;

typedef struct {
    size_t count;
    file_key keys[MOST_STANZAS];
    bool takes_labels;
    made_stanza *made; // for each identity, one for each file
} files;

static void gather(exchange *self, files *all) {
    while (next_command(self)) {
        all->takes_labels |= stanza_is(&self->last, "extension-labels");
        if (stanza_is(&self->last, "add-recipient"))
            refuse(self, "recipient 0",
                   "the plugin has no recipients of its own: use the age1pq one");
        if (!stanza_is(&self->last, "wrap-file-key"))
            continue;
        if (self->last.body_len != sizeof(file_key))
            refuse(self, "internal", "a file key must have 16 bytes");
        else if (all->count == MOST_STANZAS)
            refuse(self, "internal", "the plugin takes at most 1024 files at once");
        else
            memcpy(&all->keys[all->count++], self->last.body, sizeof(file_key));
    }
}

static bool wrap_one(xwing_device *on, made_stanza *made, const xwing_public_key *pk,
                     const file_key *key) {
    xwing_coins coins;
    xwing_secret ss;
    const bool is_done = getentropy(&coins, sizeof coins) == 0 &&
                         xwing_encaps(on, &made->ct, &ss, pk, &coins) &&
                         wrap_file_key(&made->wrapped, key, &ss);
    pqa_wipe(&coins, sizeof coins);
    pqa_wipe(&ss, sizeof ss);
    return is_done;
}

static bool wrap_all(exchange *self, xwing_device *on, void *job) {
    files *all = job;
    all->made = calloc(self->identity_count * all->count, sizeof *all->made);
    bool is_done = all->made != NULL;
    for (size_t who = 0; is_done && who < self->identity_count; who++) {
        xwing_public_key pk;
        is_done = xwing_derive(on, &pk, &self->identities[who]);
        for (size_t file = 0; is_done && file < all->count; file++)
            is_done = wrap_one(on, &all->made[who * all->count + file], &pk, &all->keys[file]);
    }
    return is_done;
}

void wrap_file_keys(exchange *self) {
    files all = {0};
    gather(self, &all);
    const size_t stanzas = self->identity_count * all.count;
    if (is_going_well(self) && stanzas > 0)
        work_on_device(self, "encaps", wrap_all, &all);
    // So that age refuses to add a recipient whom a quantum computer could break.
    if (is_going_well(self) && all.takes_labels)
        tell(self, (pqa_bytes){0}, "labels postquantum");
    for (size_t i = 0; is_going_well(self) && all.made && i < stanzas; i++) {
        const made_stanza *made = &all.made[i];
        char ct[BASE64_LETTERS(sizeof made->ct)];
        spell(&BASE64, ct, (const uint8_t *)&made->ct, sizeof made->ct);
        tell(self, (pqa_bytes){(const uint8_t *)&made->wrapped, sizeof made->wrapped},
             "recipient-stanza %zu " STANZA_TYPE " %.*s", i % all.count, (int)sizeof ct, ct);
    }
    free(all.made);
    pqa_wipe(&all, sizeof all);
}
