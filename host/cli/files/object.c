#include "object.h"

#include <string.h>
#include <sys/stat.h>

#include "cli/keys/key_file.h"
#include "text.h"

static const char *const kind_names[] = {
    [PUBLIC_KEY] = "public key", [PRIVATE_KEY] = "private key",     [CIPHERTEXT] = "ciphertext",
    [SIGNATURE] = "signature",   [SHARED_SECRET] = "shared secret",
};

size_t object_bytes(const pqa_set *set, object_kind kind) {
    const size_t sizes[] = {
        [PUBLIC_KEY] = set->public_key_bytes, [PRIVATE_KEY] = set->private_key_bytes,
        [CIPHERTEXT] = set->ciphertext_bytes, [SIGNATURE] = set->signature_bytes,
        [SHARED_SECRET] = set->secret_bytes,
    };
    return sizes[kind];
}

bool object_fits(const pqa_set *set, object_kind kind, size_t size) {
    return size == object_bytes(set, kind) ||
           (kind == PRIVATE_KEY && size > 0 &&
            (size == set->long_private_key_bytes || size == set->seed_bytes));
}

static void name_sets_with_size(size_t size) {
    for (object_kind kind = PUBLIC_KEY; kind < SHARED_SECRET && size > 0; kind++) {
        bool named = false;
        for (size_t i = 0; pqa_set_at(i); i++) {
            if (!object_fits(pqa_set_at(i), kind, size))
                continue;
            if (!named)
                fprintf(stderr, "  %zu bytes is the size of a %s of", size, kind_names[kind]);
            fprintf(stderr, "%s %s", named ? "," : "", pqa_set_at(i)->name);
            named = true;
        }
        if (named)
            fputc('\n', stderr);
    }
}

int complain_of_size(const char *place, const pqa_set *set, object_kind kind, const char *found,
                     size_t size) {
    char seed[48] = "";
    if (kind == PRIVATE_KEY && set->seed_bytes > 0)
        snprintf(seed, sizeof seed, ", or its seed of %zu", set->seed_bytes);
    say("%s: expected a %s of %s, which has %zu bytes%s, but found %s", place, kind_names[kind],
        set->name, object_bytes(set, kind), seed, found);
    name_sets_with_size(size);
    return EXIT_USAGE;
}

static bool is_printable(const blob *text) {
    size_t odd = 0;
    for (size_t i = 0; i < text->len; i++)
        odd += text->data[i] != '\n' && (text->data[i] < ' ' || text->data[i] > '~');
    return odd <= text->len / 16;
}

static size_t line_of(const blob *text, const uint8_t *at) {
    size_t line = 1;
    for (const uint8_t *character = text->data; character < at; character++)
        line += *character == '\n';
    return line;
}

// Describes a file that is no such object, and returns the number of bytes that it stands for.
static size_t describe(char *found, size_t room, const blob *raw, const blob *text,
                       hex_result hex) {
    if (raw->len == 0) {
        snprintf(found, room, "an empty file");
    } else if (!hex.stray && hex.digits % 2 != 0) {
        snprintf(found, room, "hex text with an odd number of digits (%zu)", hex.digits);
        return 0;
    } else if (!hex.stray && hex.digits > 0) {
        snprintf(found, room, "hex text of %zu bytes", hex.digits / 2);
        return hex.digits / 2;
    } else if (hex.stray && is_printable(text)) {
        snprintf(found, room, "%zu bytes of text that is not hex: line %zu has %s", raw->len,
                 line_of(text, hex.stray), text_show(*hex.stray).text);
    } else {
        snprintf(found, room, "%zu byte%s", raw->len, raw->len == 1 ? "" : "s");
    }
    return raw->len;
}

// A real key is never all hex digits, so a file of its size that is must be hex text cut short.
// This first look does not branch on the bytes, which may be secret.
static bool may_be_text(const blob *raw) {
    unsigned outside = 0;
    for (size_t i = 0; i < raw->len; i++)
        outside |= (unsigned)(raw->data[i] > 'x') | (unsigned)(raw->data[i] < '\t');
    return !outside;
}

// A random seed is all text once in 2^87. A file that is must be a passphrase, or PEM cut short.
static bool is_text_of_a_seeds_size(const blob *raw, const pqa_set *set, object_kind kind) {
    if (kind != PRIVATE_KEY || raw->len != set->seed_bytes)
        return false;
    unsigned outside = 0;
    for (size_t i = 0; i < raw->len; i++) {
        const unsigned byte = raw->data[i];
        outside |= (unsigned)(byte - ' ' > '~' - ' ') & (unsigned)(byte - '\t' > '\r' - '\t');
    }
    return !outside;
}

static bool fits_raw(const blob *raw, const pqa_set *set, object_kind kind) {
    return object_fits(set, kind, raw->len) && !is_text_of_a_seeds_size(raw, set, kind);
}

static bool is_key(object_kind kind) {
    return kind == PUBLIC_KEY || kind == PRIVATE_KEY;
}

// `source` came from the file, and so is no longer than it.
static void replace(blob *raw, const blob *source) {
    raw->len = source->len;
    memcpy(raw->data, source->data, source->len);
}

// Replaces the bytes of a file with those that its hex text, PEM or DER stands for.
static int decode(blob *raw, const char *name, const pqa_set *set, object_kind kind) {
    bool raw_fits = fits_raw(raw, set, kind);
    blob text = {0};
    blob decoded = {0};
    int status = blob_allocate(&text, raw->len);
    if (status == EXIT_DONE)
        status = blob_allocate(&decoded, raw->len / 2);
    if (status == EXIT_DONE) {
        text.len = text_normalise(text.data, raw->data, raw->len);
        hex_result hex = hex_decode(decoded.data, text.data, text.len);
        decoded.len = !hex.stray && hex.digits % 2 == 0 ? hex.digits / 2 : 0;
        if (object_fits(set, kind, decoded.len)) {
            replace(raw, &decoded);
        } else if (is_key(kind) && (is_pem(&text) || is_der(&decoded))) {
            replace(raw, is_pem(&text) ? &text : &decoded);
            status = unwrap_key(raw, name, set, kind);
        } else if (!raw_fits || !hex.stray) {
            char found[128];
            size_t size = describe(found, sizeof found, raw, &text, hex);
            status = complain_of_size(name, set, kind, found, size);
            // Raw bytes may read as hex by chance.
            if (size != raw->len && !raw_fits)
                name_sets_with_size(raw->len);
        }
    }
    blob_free(&text);
    blob_free(&decoded);
    return status;
}

static int complain_of_excess(const char *path, const pqa_set *set, object_kind kind, size_t most) {
    struct stat about;
    char found[64];
    bool has_size = strcmp(path, "-") != 0 && stat(path, &about) == 0 && S_ISREG(about.st_mode) &&
                    (size_t)about.st_size > most;
    size_t size = has_size ? (size_t)about.st_size : 0;
    snprintf(found, sizeof found, has_size ? "%zu bytes" : "more than %zu bytes",
             has_size ? size : most);
    return complain_of_size(input_name(path), set, kind, found, size);
}

int read_object(blob *bytes, const char *path, const pqa_set *set, object_kind kind) {
    // Hex text is at its longest as "0xAB,\r\n", indented, in UTF-16.
    enum { MOST_TEXT_PER_BYTE = 32, MOST_MARGIN = 65536 };
    size_t expected = object_bytes(set, kind);
    size_t most = MOST_TEXT_PER_BYTE * expected + MOST_MARGIN;
    int status = read_front(bytes, path, most + 1);
    if (status != EXIT_DONE)
        return status;
    if (bytes->len > most)
        return complain_of_excess(path, set, kind, most);
    // Every ciphertext or signature of the right size is legal, even one that reads as text.
    if (fits_raw(bytes, set, kind) && !(is_key(kind) && may_be_text(bytes)))
        return EXIT_DONE;
    if (is_key(kind) && is_der(bytes))
        return unwrap_key(bytes, input_name(path), set, kind);
    return decode(bytes, input_name(path), set, kind);
}
