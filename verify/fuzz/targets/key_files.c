// A key, ciphertext or signature as the command reads it: raw, hex, PEM or DER. The input is a set,
// a kind of object, and the file.
//
// A refusal must come with a readable message. What is accepted must have a size that the set
// allows, and must be found in the file by a far cruder reading.
#define _GNU_SOURCE
#include <ctype.h>
#include <openssl/evp.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/files/object.h"
#include "fuzz.h"

static const char *path_of(pqa_bytes file) {
    static char path[32];
    static int descriptor;
    if (!path[0]) {
        descriptor = memfd_create("file", 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    }
    CHECK(ftruncate(descriptor, 0) == 0 &&
          pwrite(descriptor, file.data, file.len, 0) == (ssize_t)file.len);
    return path;
}

static buffer keep_only(pqa_bytes file, const char *alphabet) {
    buffer kept = {allocate(file.len).data, 0};
    for (size_t i = 0; i < file.len; i++)
        if (file.data[i] && strchr(alphabet, file.data[i]))
            kept.data[kept.len++] = file.data[i];
    return kept;
}

static bool occurs_in_hex(const blob *object, pqa_bytes file) {
    const buffer text = keep_only(file, "0123456789abcdefxABCDEFX");
    size_t len = 0;
    for (size_t at = 0; at + 1 < text.len; at += 2) {
        const char pair[] = {(char)text.data[at], (char)text.data[at + 1], '\0'};
        if (tolower(pair[1]) != 'x')
            text.data[len++] = (uint8_t)strtoul(pair, NULL, 16);
    }
    const bool occurs = memmem(text.data, len, object->data, object->len);
    free(text.data);
    return occurs;
}

static bool occurs_in_base64(const blob *object, pqa_bytes file) {
    const buffer text =
        keep_only(file, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/");
    const buffer bytes = allocate(text.len);
    bool occurs = false;
    for (size_t at = 0; at < 4 && at < text.len; at++) {
        const int len = EVP_DecodeBlock(bytes.data, text.data + at, (int)(text.len - at) / 4 * 4);
        occurs |= len > 0 && memmem(bytes.data, (size_t)len, object->data, object->len);
    }
    free(text.data);
    free(bytes.data);
    return occurs;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len) {
    pqa_bytes file = {data, len};
    const pqa_set *set = take_set(&file);
    const object_kind kind = (object_kind)(take_number(&file, 1) % SHARED_SECRET);
    if (object_bytes(set, kind) == 0)
        return -1;
    blob object;
    begin_recording();
    const int status = read_object(&object, path_of(file), set, kind);
    const char *message = end_recording();
    if (status == EXIT_DONE) {
        CHECK(!*message || strstr(message, "using the certificate's key"));
        CHECK(object_fits(set, kind, object.len));
        CHECK(memmem(file.data, file.len, object.data, object.len) ||
              occurs_in_hex(&object, file) || occurs_in_base64(&object, file));
    } else {
        CHECK(status == EXIT_USAGE && is_readable(message));
    }
    blob_free(&object);
    return 0;
}
