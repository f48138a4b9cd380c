// The stanzas in which age and its plugins talk: a line of words after "-> ", and a body in base64
// that ends with a line of under 64 characters.
#ifndef PQA_AGE_STANZA_H
#define PQA_AGE_STANZA_H

#include "alphabet.h"
#include "pqaccel.h"

// Without padding.
extern const alphabet BASE64;
#define BASE64_LETTERS(bytes) (((bytes) * 4 + 2) / 3)

enum { LINE_ROOM = 2048, KEPT_WORDS = 5, BODY_LINE_BYTES = 48 };

// Other plugins' stanzas may have any size, so only the front of one is kept. Ours fit with room
// to spare, so one that was cut has a word too long or too many for them.
typedef struct {
    char line[LINE_ROOM];
    const char *words[KEPT_WORDS]; // "" after the last
    size_t word_count;             // at most KEPT_WORDS
    uint8_t body[BODY_LINE_BYTES];
    size_t body_len; // of all of it
} stanza;

typedef struct {
    const pqa_io *io;
    uint8_t unread[4096];
    size_t at, len;
    const char *fault; // once it is set, nothing more is read or written
} channel;

// Gives false, and sets the channel's fault, if no whole stanza comes.
bool stanza_read(channel *from, stanza *read);
bool stanza_is(const stanza *read, const char *command);

void stanza_write(channel *to, const char *line, pqa_bytes body);

#endif
