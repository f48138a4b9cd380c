#include "fuzz.h"

#include <openssl/evp.h>
#include <unistd.h>

#include "sets.h"

void check_failed(const char *file, int line, const char *condition) {
    dprintf(STDERR_FILENO, "%s:%d: check failed: %s\n", file, line, condition);
    abort();
}

// ---- Reading the input ----

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

pqa_bytes take_bytes(pqa_bytes *input, size_t len) {
    const pqa_bytes front = {input->data, smaller(len, input->len)};
    *input = (pqa_bytes){input->data + front.len, input->len - front.len};
    return front;
}

size_t take_number(pqa_bytes *input, size_t width) {
    const pqa_bytes digits = take_bytes(input, width);
    size_t number = 0;
    for (size_t i = 0; i < digits.len; i++)
        number |= (size_t)digits.data[i] << 8 * i;
    return number;
}

const pqa_set *take_set(pqa_bytes *input) {
    const size_t id = take_number(input, 1);
    for (size_t i = 0; pqa_set_at(i); i++)
        if (pqa_set_entry_of(pqa_set_at(i))->wire_id == id)
            return pqa_set_at(i);
    return pqa_set_at(0);
}

// ---- Buffers ----

buffer allocate(size_t len) {
    // NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): glibc and ASan take a size of 0
    const buffer made = {malloc(len), len};
    CHECK(made.data);
    memset(made.data, 0xa5, len);
    return made;
}

buffer copy_of(const uint8_t *data, size_t len) {
    const buffer copy = allocate(len);
    memcpy(copy.data, data, len);
    return copy;
}

bool same(const uint8_t *a, size_t a_len, const uint8_t *b, size_t b_len) {
    return a_len == b_len && memcmp(a, b, a_len) == 0;
}

bool all_zero(buffer bytes) {
    return bytes.len == 0 || (!bytes.data[0] && !memcmp(bytes.data, bytes.data + 1, bytes.len - 1));
}

static void splice(buffer *file, size_t at, size_t removed, pqa_bytes added) {
    const buffer result = allocate(file->len - removed + added.len);
    memcpy(result.data, file->data, at);
    memcpy(result.data + at, added.data, added.len);
    memcpy(result.data + at + added.len, file->data + at + removed, file->len - at - removed);
    free(file->data);
    *file = result;
}

static void take_edit(pqa_bytes *input, buffer *file) {
    enum { FLIP, FILL, REMOVE, INSERT, REPEAT, KINDS };
    const size_t kind = take_number(input, 1) % KINDS;
    const size_t at = take_number(input, 3) % (file->len + 1);
    const size_t count = take_number(input, kind == FLIP || kind == INSERT ? 1 : 3);
    const size_t within = smaller(count, file->len - at);
    if (kind == FLIP) {
        const pqa_bytes flips = take_bytes(input, within);
        for (size_t i = 0; i < flips.len; i++)
            file->data[at + i] ^= flips.data[i];
    } else if (kind == FILL) {
        memset(file->data + at, (int)take_number(input, 1), within);
    } else if (kind == REMOVE) {
        splice(file, at, within, take_bytes(input, 0));
    } else if (kind == INSERT) {
        splice(file, at, 0, take_bytes(input, count));
    } else {
        splice(file, take_number(input, 3) % (file->len + 1), 0,
               (pqa_bytes){file->data + at, within});
    }
}

buffer take_edited(pqa_bytes *input, buffer original) {
    enum { MOST_EDITS = 16 };
    buffer file = copy_of(original.data, original.len);
    for (int i = 0; i < MOST_EDITS && input->len > 0 && file.len <= 2 * original.len; i++)
        take_edit(input, &file);
    return file;
}

// ---- The library ----

pqa_device *cpu_device(bool portable) {
    static pqa_device *devices[2];
    pqa_options options = PQA_OPTIONS_INIT;
    options.flags = PQA_ALLOW_INSECURE | (portable ? PQA_PORTABLE_CPU : 0);
    if (!devices[portable])
        CHECK(pqa_device_open(&devices[portable], NULL, 0, "cpu", &options) == PQA_OK);
    return devices[portable];
}

pqa_bytes fixed_coins(void) {
    static uint8_t coins[1 << 19];
    static bool is_made;
    if (!is_made) {
        EVP_MD_CTX *hash = EVP_MD_CTX_new();
        CHECK(hash && EVP_DigestInit_ex2(hash, EVP_shake256(), NULL) &&
              EVP_DigestFinalXOF(hash, coins, sizeof coins));
        EVP_MD_CTX_free(hash);
        is_made = true;
    }
    return (pqa_bytes){coins, sizeof coins};
}

const key_pair *key_pair_of(const pqa_set *set) {
    static key_pair pairs[UINT8_MAX + 1];
    key_pair *pair = &pairs[pqa_set_entry_of(set)->wire_id];
    if (!pair->pk.data) {
        const pqa_bytes coins = fixed_coins();
        *pair = (key_pair){allocate(set->public_key_bytes), allocate(set->private_key_bytes)};
        CHECK(pqa_keygen(cpu_device(false), pair->pk.data, pair->pk.len, pair->sk.data,
                         pair->sk.len, set, coins.data, coins.len) == PQA_OK);
    }
    return pair;
}

bool is_readable(const char *message) {
    for (const char *at = message; *at; at++)
        if (*at != '\n' && (*at < ' ' || *at > '~'))
            return false;
    return *message != '\0';
}

// ---- The command ----

static char recorded[4096];
static FILE *terminal;

void begin_recording(void) {
    memset(recorded, 0, sizeof recorded);
    terminal = stderr;
    stderr = fmemopen(recorded, sizeof recorded - 1, "w");
    CHECK(stderr);
}

const char *end_recording(void) {
    fclose(stderr);
    stderr = terminal;
    return recorded;
}
