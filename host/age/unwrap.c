// identity-v1: finds the key of each file among the stanzas of its header.
#include <stdlib.h>
#include <string.h>

#include "exchange.h"

typedef struct {
    size_t file, index; // the index counts all stanzas of that file
    wrapped_key wrapped;
    const char *fault; // if it is malformed, and then no stanza of its file may be opened
    bool has_low_order, is_opened;
    file_key key;
} candidate;

typedef struct {
    size_t count;
    candidate candidates[MOST_STANZAS];
    xwing_ciphertext ciphertexts[MOST_STANZAS];
    xwing_secret secrets[MOST_STANZAS];
} headers;

static bool parse_index(size_t *index, const char *word) {
    enum { MOST_DIGITS = 9 };
    const size_t digits = strspn(word, "0123456789");
    *index = strtoul(word, NULL, 10);
    return digits > 0 && digits <= MOST_DIGITS && !word[digits];
}

// The words are: recipient-stanza, the file, the type and the ciphertext.
static const char *parse_stanza(candidate *found, xwing_ciphertext *ct, const stanza *read) {
    if (read->word_count != 4)
        return "an " STANZA_TYPE " stanza must have one argument";
    const size_t len = strlen(read->words[3]);
    if (len != BASE64_LETTERS(sizeof *ct) || !unspell(&BASE64, (uint8_t *)ct, read->words[3], len))
        return "the argument of an " STANZA_TYPE " stanza must be 1120 bytes in base64";
    if (read->body_len != sizeof found->wrapped)
        return "the body of an " STANZA_TYPE " stanza must have 32 bytes";
    memcpy(&found->wrapped, read->body, sizeof found->wrapped);
    return NULL;
}

static void gather(exchange *self, headers *all) {
    size_t file = 0, stanzas_of_file = 0;
    while (next_command(self)) {
        size_t named;
        if (!stanza_is(&self->last, "recipient-stanza"))
            continue;
        if (!parse_index(&named, self->last.words[1]) || named < file) {
            refuse(self, "internal", "the files of the stanzas are not numbered in order");
            continue;
        }
        stanzas_of_file = named == file ? stanzas_of_file + 1 : 1;
        file = named;
        if (strcmp(self->last.words[2], STANZA_TYPE) != 0)
            continue;
        if (all->count == MOST_STANZAS) {
            refuse(self, "internal", "the plugin takes at most 1024 post-quantum recipients");
            continue;
        }
        candidate *found = &all->candidates[all->count];
        *found = (candidate){.file = file, .index = stanzas_of_file - 1};
        found->fault = parse_stanza(found, &all->ciphertexts[all->count++], &self->last);
    }
}

// The stanzas of one file are neighbours.
static size_t end_of_file(const headers *all, size_t first) {
    size_t end = first;
    while (end < all->count && all->candidates[end].file == all->candidates[first].file)
        end++;
    return end;
}

static void tell_of_fault(exchange *self, const candidate *bad, const char *fault) {
    tell(self, text_body(fault), "error stanza %zu %zu", bad->file, bad->index);
}

static void drop_malformed_files(exchange *self, headers *all) {
    size_t kept = 0;
    for (size_t first = 0, end; first < all->count; first = end) {
        end = end_of_file(all, first);
        size_t bad = first;
        while (bad < end && !all->candidates[bad].fault)
            bad++;
        if (bad < end)
            tell_of_fault(self, &all->candidates[bad], all->candidates[bad].fault);
        for (size_t i = first; bad == end && i < end; i++, kept++) {
            memmove(&all->candidates[kept], &all->candidates[i], sizeof(candidate));
            memmove(&all->ciphertexts[kept], &all->ciphertexts[i], sizeof(xwing_ciphertext));
        }
    }
    all->count = kept;
}

// Every identity tries every stanza, so the device's work does not show which one is whose.
static bool try_all(exchange *self, xwing_device *on, void *job) {
    headers *all = job;
    bool is_done = true;
    for (size_t who = 0; is_done && who < self->identity_count; who++) {
        is_done =
            xwing_decaps(on, all->count, all->secrets, all->ciphertexts, &self->identities[who]);
        for (size_t i = 0; is_done && i < all->count; i++) {
            candidate *each = &all->candidates[i];
            each->has_low_order = !all->secrets[i].is_valid;
            is_done = each->has_low_order || unwrap_file_key(&each->key, &each->is_opened,
                                                             &each->wrapped, &all->secrets[i]);
        }
    }
    return is_done;
}

// A file that is for someone else gets no answer.
static void answer(exchange *self, const candidate *first, const candidate *end) {
    const candidate *opened = NULL, *weak = NULL;
    for (const candidate *each = first; each < end; each++) {
        opened = each->is_opened && !opened ? each : opened;
        weak = each->has_low_order ? each : weak;
    }
    if (opened)
        tell(self, (pqa_bytes){opened->key.bytes, sizeof(file_key)}, "file-key %zu", opened->file);
    else if (weak)
        tell_of_fault(self, weak, "the X25519 share of an " STANZA_TYPE " stanza has a low order");
}

void unwrap_file_keys(exchange *self) {
    headers *all = malloc(sizeof *all);
    if (!all) {
        self->age.fault = "out of memory";
        return;
    }
    all->count = 0;
    gather(self, all);
    if (is_going_well(self))
        drop_malformed_files(self, all);
    if (is_going_well(self) && all->count > 0 && self->identity_count > 0)
        work_on_device(self, "decaps", try_all, all);
    for (size_t first = 0; is_going_well(self) && first < all->count;
         first = end_of_file(all, first))
        answer(self, &all->candidates[first], all->candidates + end_of_file(all, first));
    pqa_wipe(all->candidates, all->count * sizeof *all->candidates);
    pqa_wipe(all->secrets, all->count * sizeof *all->secrets);
    free(all);
}
