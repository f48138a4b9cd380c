#include "object.h"

#include <string.h>
#include <sys/stat.h>

#include "support/text.h"

const char *object_name(object_kind kind) {
    static const char *const names[] = {
        [PUBLIC_KEY] = "public key", [PRIVATE_KEY] = "private key",     [CIPHERTEXT] = "ciphertext",
        [SIGNATURE] = "signature",   [SHARED_SECRET] = "shared secret",
    };
    return names[kind];
}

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
                fprintf(stderr, "  %zu bytes is the size of a %s of", size, object_name(kind));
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
    say("%s: expected a %s of %s, which has %zu bytes%s, but found %s", place, object_name(kind),
        set->name, object_bytes(set, kind), seed, found);
    const size_t one = object_bytes(set, kind);
    if (one > 0 && size > one && size % one == 0)
        fprintf(stderr, "  %zu bytes is the size of %zu of them, and a file may hold only one\n",
                size, size / one);
    name_sets_with_size(size);
    return EXIT_USAGE;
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
    } else if (hex.stray && is_mostly_text(raw->data, raw->len)) {
        snprintf(found, room, "%zu bytes of text that is not hex: line %zu has %s", raw->len,
                 text_line_of(text->data, hex.stray), text_show(*hex.stray).text);
    } else if (has_utf16_mark(raw->data, raw->len)) {
        snprintf(found, room, "%zu bytes: " UTF16_CAUSE, raw->len);
    } else {
        snprintf(found, room, "%zu byte%s", raw->len, raw->len == 1 ? "" : "s");
    }
    return raw->len;
}

static bool is_key(object_kind kind) {
    return kind == PUBLIC_KEY || kind == PRIVATE_KEY;
}

// Every ciphertext or signature of the right size is legal, even one that reads as text. A key that
// does is a passphrase, or hex or PEM that was cut short.
static bool fits_raw(const blob *raw, const pqa_set *set, object_kind kind) {
    return object_fits(set, kind, raw->len) &&
           !(is_key(kind) && reads_as_text(raw->data, raw->len));
}

static int complain_of_content(const char *name, const pqa_set *set, object_kind kind,
                               const blob *raw, const blob *text, hex_result hex) {
    char found[256];
    size_t size = describe(found, sizeof found, raw, text, hex);
    int status = complain_of_size(name, set, kind, found, size);
    // Raw bytes may read as hex by chance.
    if (size != raw->len && !object_fits(set, kind, raw->len))
        name_sets_with_size(raw->len);
    return status;
}

typedef struct {
    const char *name; // of the file, for messages
    const pqa_set *set;
    object_kind kind;
} object_request;

static bool is_key_file(const blob *file, const object_request *request, pqa_key_format format) {
    return is_key(request->kind) && pqa_is_key_file(file->data, file->len, format);
}

// Replaces `key` with the file's raw key, or with its seed if it has one. `key` may be `file`.
static int read_key_file(blob *key, const blob *file, const object_request *request) {
    blob found;
    int status = blob_allocate(&found, file->len);
    if (status != EXIT_DONE)
        return status;
    char message[PQA_KEY_FILE_ERROR_BYTES];
    const pqa_set *set = request->set;
    status = exit_status_of(pqa_key_file_read(found.data, found.capacity, &found.len, message,
                                              sizeof message, &set, key_type_of(request->kind),
                                              file->data, file->len));
    if (*message)
        say("%s%s: %s", status == EXIT_DONE ? "note: " : "", request->name, message);
    blob_move(key, &found);
    return status;
}

// Replaces the bytes of a file with those that its hex text or PEM stands for.
static int decode_text(blob *raw, const object_request *request) {
    const object_kind kind = request->kind;
    blob text = {0}, decoded = {0};
    int status = blob_allocate(&text, raw->len);
    if (status == EXIT_DONE)
        status = blob_allocate(&decoded, raw->len / 2);
    if (status == EXIT_DONE) {
        text.len = text_normalise(text.data, raw->data, raw->len);
        hex_result hex = hex_decode(decoded.data, text.data, text.len);
        decoded.len = !hex.stray && hex.digits % 2 == 0 ? hex.digits / 2 : 0;
        if (is_key_file(&text, request, PQA_KEY_PEM))
            status = read_key_file(raw, &text, request);
        else if (is_key_file(&decoded, request, PQA_KEY_DER))
            status = read_key_file(raw, &decoded, request);
        else if (object_fits(request->set, kind, decoded.len))
            blob_move(raw, &decoded);
        else
            status = complain_of_content(request->name, request->set, kind, raw, &text, hex);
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
    const object_request request = {input_name(path), set, kind};
    // DER comes first, since another algorithm's key may have the size of this set's raw key.
    if (is_key_file(bytes, &request, PQA_KEY_DER))
        return read_key_file(bytes, bytes, &request);
    return fits_raw(bytes, set, kind) ? EXIT_DONE : decode_text(bytes, &request);
}
