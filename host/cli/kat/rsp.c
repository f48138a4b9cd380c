#include "rsp.h"

#include <string.h>
#include <strings.h>

#include "support/text.h"

typedef struct {
    uint8_t *data;
    size_t len;
} span;

static const char *field_name_at(size_t index) {
    static const char *const names[RSP_FIELDS] = {
        [RSP_KEYGEN_COINS] = "keygen_coins",
        [RSP_ENCAPS_COINS] = "encaps_coins",
        [RSP_SIGN_COINS] = "sign_coins",
        [RSP_PK] = "pk",
        [RSP_SK] = "sk",
        [RSP_CT] = "ct",
        [RSP_SS] = "ss",
        [RSP_MSG] = "msg",
        [RSP_SIG] = "sig",
        [RSP_LENGTH] = "length",
        [RSP_SEALED] = "sealed",
        [RSP_SEALED_SHA256] = "sealed_sha256",
        [RSP_KEYGEN_COINS_USED] = "keygen_coins_used",
        [RSP_PK_SHA256] = "pk_sha256",
        [RSP_SK_SHA256] = "sk_sha256",
        [RSP_RESULT] = "result",
        [RSP_COUNT] = "count",
    };
    return index < RSP_FIELDS ? names[index] : NULL;
}

const char *rsp_field_name(rsp_field field) {
    return field_name_at(field);
}

unsigned rsp_fields_of(const rsp_case *values) {
    unsigned present = 0;
    for (rsp_field field = 0; field < RSP_RESULT; field++)
        present |= values->values[field].line ? 1u << field : 0;
    return present;
}

rsp_reader rsp_begin(const char *name, blob *text) {
    text->len = text_normalise(text->data, text->data, text->len);
    return (rsp_reader){.name = name, .text = text, .line = 1};
}

// Removes the part before `mark` from the front of `rest`, with the mark, and returns it.
static span cut(span *rest, char mark) {
    const uint8_t *found = memchr(rest->data, mark, rest->len);
    span front = {rest->data, found ? (size_t)(found - rest->data) : rest->len};
    size_t removed = front.len + (found != NULL);
    *rest = (span){rest->data + removed, rest->len - removed};
    return front;
}

static span trim(span text) {
    while (text.len > 0 && text.data[0] == ' ')
        text = (span){text.data + 1, text.len - 1};
    while (text.len > 0 && text.data[text.len - 1] == ' ')
        text.len--;
    return text;
}

static bool spells(span text, const char *word) {
    return text.len == strlen(word) && strncasecmp((const char *)text.data, word, text.len) == 0;
}

static int complain_of_name(const rsp_reader *reader, span name) {
    char typed[40] = "";
    for (size_t i = 0; i < name.len && i + 1 < sizeof typed; i++)
        typed[i] = (char)(name.data[i] >= ' ' && name.data[i] <= '~' ? name.data[i] : '?');
    if (spells(name, "seed"))
        return COMPLAIN(EXIT_USAGE,
                        "%s:%zu: 'seed' is for NIST's own generator, which is not supported. A "
                        "case must give its coins, as in keygen_coins",
                        reader->name, reader->line);
    const char *near = suggest(typed, field_name_at);
    return COMPLAIN(EXIT_USAGE, "%s:%zu: unknown field '%s'%s%s%s", reader->name, reader->line,
                    typed, near ? ". Did you mean " : "", near ? near : "", near ? "?" : "");
}

// That many bytes will be allocated.
static int take_size(const rsp_reader *reader, rsp_value *value, const char *name, span text) {
    enum { LARGEST = 1 << 24 };
    size_t at = 0;
    while (at < text.len && text.data[at] >= '0' && text.data[at] <= '9' && value->len <= LARGEST)
        value->len = 10 * value->len + (size_t)(text.data[at++] - '0');
    if (at > 0 && at == text.len && value->len <= LARGEST)
        return EXIT_DONE;
    return COMPLAIN(EXIT_USAGE, "%s:%zu: %s must be a decimal number up to %d", reader->name,
                    reader->line, name, LARGEST);
}

static int take_value(rsp_reader *reader, rsp_case *next, rsp_field field, span text) {
    const unsigned common_fields = FIELD(PK) | FIELD(SK) | FIELD(KEYGEN_COINS) |
                                   FIELD(KEYGEN_COINS_USED) | FIELD(PK_SHA256) | FIELD(SK_SHA256);
    const char *name = rsp_field_name(field);
    bool is_in_case = next->values[RSP_COUNT].line != 0;
    bool is_common = !is_in_case && common_fields >> field & 1;
    rsp_value *value = &(is_common ? &reader->common : next)->values[field];
    if (field != RSP_COUNT && (!(is_in_case || is_common) || value->line))
        return COMPLAIN(EXIT_USAGE, "%s:%zu: expected `count = N` to open a case, but found %s%s",
                        reader->name, reader->line, value->line ? "a second " : "", name);
    *value = (rsp_value){.line = reader->line, .data = text.data};
    if (field == RSP_COUNT)
        return EXIT_DONE;
    if (field == RSP_LENGTH || field == RSP_KEYGEN_COINS_USED)
        return take_size(reader, value, name, text);
    if (field == RSP_RESULT) {
        next->must_fail = spells(text, "fail");
        if (next->must_fail || spells(text, "ok"))
            return EXIT_DONE;
        return COMPLAIN(EXIT_USAGE, "%s:%zu: result must be ok or fail", reader->name,
                        reader->line);
    }
    hex_result hex = hex_decode(text.data, text.data, text.len);
    value->len = hex.digits / 2;
    if (hex.stray)
        return COMPLAIN(EXIT_USAGE, "%s:%zu: %s must be hex, but has %s", reader->name,
                        reader->line, name, text_show(*hex.stray).text);
    if (hex.digits % 2 != 0)
        return COMPLAIN(EXIT_USAGE, "%s:%zu: %s has an odd number of hex digits (%zu)",
                        reader->name, reader->line, name, hex.digits);
    return EXIT_DONE;
}

// Leaves the line unread, and sets *ends_case, if it opens the next case.
static int take_line(rsp_reader *reader, rsp_case *next, span line, bool *ends_case) {
    line = trim(cut(&line, '#'));
    bool is_heading = line.len > 0 && line.data[0] == '[' && line.data[line.len - 1] == ']';
    if (line.len == 0 || is_heading)
        return EXIT_DONE;
    if (!memchr(line.data, '=', line.len))
        return COMPLAIN(EXIT_USAGE, "%s:%zu: expected `name = value` or a # comment", reader->name,
                        reader->line);
    span name = trim(cut(&line, '='));
    rsp_field field = 0;
    while (field < RSP_FIELDS && !spells(name, rsp_field_name(field)))
        field++;
    if (field == RSP_FIELDS)
        return complain_of_name(reader, name);
    *ends_case = field == RSP_COUNT && next->values[RSP_COUNT].line;
    return *ends_case ? EXIT_DONE : take_value(reader, next, field, trim(line));
}

int rsp_next(rsp_reader *reader, rsp_case *next) {
    *next = (rsp_case){0};
    while (reader->at < reader->text->len) {
        span rest = {reader->text->data + reader->at, reader->text->len - reader->at};
        bool ends_case = false;
        int status = take_line(reader, next, cut(&rest, '\n'), &ends_case);
        if (status != EXIT_DONE)
            return status;
        if (ends_case)
            break;
        reader->at = reader->text->len - rest.len;
        reader->line++;
    }
    if (next->values[RSP_COUNT].line && !next->values[RSP_RESULT].line)
        return COMPLAIN(EXIT_USAGE, "%s:%zu: this case has no result line; is the file cut short?",
                        reader->name, next->values[RSP_COUNT].line);
    return EXIT_DONE;
}
