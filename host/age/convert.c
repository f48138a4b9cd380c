#include "convert.h"

#include <string.h>

#include "identity.h"
#include "support/text.h"

static const char *decode(xwing_seed *seed, const char *text, size_t len) {
    static const char *const others[][2] = {
        {"AGE-SECRET-KEY-1",
         "this identity is X25519 alone. `age-keygen -pq` makes a post-quantum one"},
        {"AGE-PLUGIN-", "this identity belongs to another plugin"},
        {"age1", "this is a recipient, and not an identity"},
        {"age-encryption.org/", "the file is encrypted. Pipe it through `age --decrypt`"},
        {"-----BEGIN AGE", "the file is encrypted. Pipe it through `age --decrypt`"},
    };
    if (has_prefix(text, len, NATIVE_PREFIX))
        return identity_decode(seed, NATIVE_PREFIX, text, len);
    if (has_prefix(text, len, PLUGIN_PREFIX))
        return identity_decode(seed, PLUGIN_PREFIX, text, len);
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (has_prefix(text, len, others[i][0]))
            return others[i][1];
    return "expected an identity that begins with " NATIVE_PREFIX " or " PLUGIN_PREFIX;
}

static const char *convert_line(blob *converted, const char *start, const char *end,
                                const char *prefix) {
    while (start < end && *start == ' ')
        start++;
    while (start < end && end[-1] == ' ')
        end--;
    if (start == end || *start == '#')
        return NULL;
    xwing_seed seed;
    const char *fault = decode(&seed, start, (size_t)(end - start));
    if (!fault) {
        converted->len += identity_encode((char *)converted->data + converted->len, prefix, &seed);
        converted->data[converted->len++] = '\n';
    }
    pqa_wipe(&seed, sizeof seed);
    return fault;
}

const char *convert_identities(blob *converted, size_t *line, blob *file, const char *prefix) {
    *line = 0;
    file->len = text_normalise(file->data, file->data, file->len);
    // An identity grows by less than its own length.
    if (!blob_try_allocate(converted, 2 * file->len))
        return "out of memory";
    converted->len = 0;
    const char *text = (const char *)file->data;
    for (size_t at = 0, len; at < file->len; at += len + 1) {
        const char *end = memchr(text + at, '\n', file->len - at);
        len = end ? (size_t)(end - text) - at : file->len - at;
        ++*line;
        const char *fault = convert_line(converted, text + at, text + at + len, prefix);
        if (fault)
            return fault;
    }
    *line = 0;
    return converted->len > 0 ? NULL : "it holds no identity";
}
