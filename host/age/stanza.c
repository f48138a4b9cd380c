#include "stanza.h"

#include <string.h>

#define ARROW "-> "

enum { BODY_LINE_LETTERS = BASE64_LETTERS(BODY_LINE_BYTES) };

const alphabet BASE64 = {6, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"};

static bool fail(channel *self, const char *fault) {
    if (!self->fault)
        self->fault = fault;
    return false;
}

// A line end once there is a fault, so that every loop ends.
static char next_character(channel *from) {
    if (!from->fault && from->at == from->len) {
        from->at = from->len = 0;
        if (from->io->read(from->io->context, from->unread, sizeof from->unread, &from->len) != 0)
            fail(from, "cannot read from age");
        else if (from->len == 0)
            fail(from, "the input ended before the exchange did");
    }
    return (char)(from->fault ? '\n' : from->unread[from->at++]);
}

// Keeps at most room - 1 characters, and returns their number.
static size_t read_line(channel *from, char *line, size_t room) {
    size_t len = 0;
    for (char character; (character = next_character(from)) != '\n';) {
        if (character < ' ' || character > '~')
            fail(from, "a stanza has a character that is not printable ASCII");
        else if (len + 1 < room)
            line[len++] = character;
    }
    line[len] = '\0';
    return len;
}

static void read_words(channel *from, stanza *read) {
    const size_t len = read_line(from, read->line, sizeof read->line);
    if (strncmp(read->line, ARROW, strlen(ARROW)) != 0) {
        fail(from, "a stanza does not begin with '" ARROW "'");
        return;
    }
    const bool is_whole = len + 1 < sizeof read->line;
    if (strstr(read->line, "  ") || (is_whole && read->line[len - 1] == ' '))
        fail(from, "a stanza has an empty word");
    for (char *rest = read->line + strlen(ARROW); rest && read->word_count < KEPT_WORDS;)
        read->words[read->word_count++] = strsep(&rest, " ");
}

static void read_body(channel *from, stanza *read) {
    char line[BODY_LINE_LETTERS + 2];
    uint8_t later[BODY_LINE_BYTES];
    for (size_t len = BODY_LINE_LETTERS; len == BODY_LINE_LETTERS && !from->fault;) {
        len = read_line(from, line, sizeof line);
        if (len > BODY_LINE_LETTERS ||
            !unspell(&BASE64, read->body_len == 0 ? read->body : later, line, len))
            fail(from, "a stanza's body is not base64 in lines of 64, without padding");
        read->body_len += len * 3 / 4;
    }
    pqa_wipe(line, sizeof line);
    pqa_wipe(later, sizeof later);
}

bool stanza_read(channel *from, stanza *read) {
    pqa_wipe(read, sizeof *read);
    for (size_t i = 0; i < KEPT_WORDS; i++)
        read->words[i] = "";
    read_words(from, read);
    read_body(from, read);
    return !from->fault;
}

bool stanza_is(const stanza *read, const char *command) {
    return strcmp(read->words[0], command) == 0;
}

static void put(channel *to, const char *text, size_t len) {
    if (!to->fault && to->io->write(to->io->context, (const uint8_t *)text, len) != 0)
        fail(to, "cannot write to age");
}

void stanza_write(channel *to, const char *line, pqa_bytes body) {
    put(to, ARROW, strlen(ARROW));
    put(to, line, strlen(line));
    put(to, "\n", 1);
    char text[BODY_LINE_LETTERS + 1];
    for (size_t at = 0; at <= body.len; at += BODY_LINE_BYTES) {
        const size_t part = body.len - at < BODY_LINE_BYTES ? body.len - at : BODY_LINE_BYTES;
        const size_t len = part > 0 ? spell(&BASE64, text, body.data + at, part) : 0;
        text[len] = '\n';
        put(to, text, len + 1);
    }
    pqa_wipe(text, sizeof text);
}
