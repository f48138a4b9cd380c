// Known answers of libntruencrypt have their own field names, and a `kind` at the head of each
// case. That library accepts the cases of kind `lenient`, which strict decryption must refuse.
#include <string.h>
#include <strings.h>

#include "answer_run.h"
#include "support/text.h"

typedef struct {
    const char *start, *name, *rest, *end; // `rest` follows the name, and `end` the line
} line;

static line line_at(const char *start, const char *text_end) {
    const char *end = memchr(start, '\n', (size_t)(text_end - start));
    line found = {start, start, start, end ? end : text_end};
    while (found.name < found.end && *found.name == ' ')
        found.name++;
    found.rest = found.name;
    while (found.rest < found.end && *found.rest != ' ' && *found.rest != '=')
        found.rest++;
    return found;
}

// `words` has a space after each.
static bool is_among(const line *text, const char *words) {
    const size_t len = (size_t)(text->rest - text->name);
    for (; len > 0 && *words; words = strchr(words, ' ') + 1)
        if (strcspn(words, " ") == len && strncasecmp(words, text->name, len) == 0)
            return true;
    return false;
}

static line value_of(const line *field) {
    const char *sign = memchr(field->rest, '=', (size_t)(field->end - field->rest));
    return line_at(sign ? sign + 1 : field->end, field->end);
}

static void append(blob *out, const char *start, const char *end) {
    memcpy(out->data + out->len, start, (size_t)(end - start));
    out->len += (size_t)(end - start);
}

static void append_word(blob *out, const char *word) {
    append(out, word, word + strlen(word));
}

static void translate_line(blob *out, const line *field, bool must_fail) {
    if (is_among(field, "kind note key cause sdata r_plus r_minus R R4 mask mtrin mprime ") ||
        (must_fail && is_among(field, "kseed pk msg b ")))
        return;
    if (must_fail && is_among(field, "result ")) {
        append_word(out, "result = fail");
    } else if (is_among(field, "kseed b ")) {
        append_word(out,
                    rsp_field_name(is_among(field, "b ") ? RSP_ENCAPS_COINS : RSP_KEYGEN_COINS));
        append(out, field->rest, field->end);
    } else {
        append(out, field->start, field->end);
    }
}

int translate_reference(run *self, blob *text) {
    enum { MOST_GROWTH = 11 }; // of a line: `b` becomes `encaps_coins`
    text->len = text_normalise(text->data, text->data, text->len);
    const char *start = (const char *)text->data, *end = start + text->len;
    size_t lines = 0, room = text->len + 1;
    for (line next = {.end = start}; next.end < end; lines++) {
        next = line_at(next.end + (lines > 0), end);
        self->is_reference |= is_among(&next, "kind ");
        room += is_among(&next, "b kseed result ") ? MOST_GROWTH : 0;
    }
    blob out = {0};
    int status = self->is_reference ? blob_allocate(&out, room) : EXIT_DONE;
    if (!self->is_reference || status != EXIT_DONE)
        return status;

    out.len = 0;
    bool must_fail = false;
    line next = {.end = start};
    for (size_t number = 1; number <= lines && status == EXIT_DONE; number++) {
        next = line_at(next.end + (number > 1), end);
        const line value = value_of(&next);
        if (is_among(&next, "count kind "))
            must_fail = is_among(&value, "refuse lenient ");
        if (is_among(&next, "kind ") && !must_fail && !is_among(&value, "roundtrip retry "))
            status =
                COMPLAIN(EXIT_USAGE, "%s:%zu: kind must be roundtrip, retry, refuse or lenient",
                         self->name, number);
        translate_line(&out, &next, must_fail);
        append_word(&out, "\n");
    }
    blob_free(text);
    *text = out;
    return status;
}
