// What the age plugin reads. The input is a mode, and then edits of a good request to one of the
// two state machines, or a file of identities.
//
// The plugin must answer in whole stanzas, and end with `done` unless it names a fault. It may give
// only the true file key, and only if the true stanza and identity are there. Converted identities
// must be those of the file.
#define _GNU_SOURCE
#include "age/convert.h"
#include "age/exchange.h"
#include "age/identity.h"
#include "fuzz.h"

enum { UNWRAP, WRAP, CONVERT, MODES };

#define OK "-> ok\n\n"

static const file_key FILE_KEY = {"sixteen letters"};
static char identity[IDENTITY_ROOM], ciphertext[LINE_ROOM], wrapped_text[64], key_text[64];

static void make_good_stanza(void) {
    xwing_device on = {.device = cpu_device(false)};
    const xwing_seed seed = {{1}};
    xwing_public_key pk;
    xwing_ciphertext ct;
    xwing_secret ss;
    wrapped_key wrapped;
    CHECK(xwing_derive(&on, &pk, &seed) &&
          xwing_encaps(&on, &ct, &ss, &pk, &(xwing_coins){{2}, {3}}) &&
          wrap_file_key(&wrapped, &FILE_KEY, &ss));
    identity_encode(identity, PLUGIN_PREFIX, &seed);
    spell(&BASE64, ciphertext, (const uint8_t *)&ct, sizeof ct);
    spell(&BASE64, wrapped_text, (const uint8_t *)&wrapped, sizeof wrapped);
    spell(&BASE64, key_text, FILE_KEY.bytes, sizeof FILE_KEY);
}

static buffer good_request(size_t mode) {
    static char text[2 * LINE_ROOM];
    if (mode == UNWRAP)
        snprintf(text, sizeof text,
                 "-> add-identity %s\n\n-> recipient-stanza 0 X25519 a\nAA\n"
                 "-> recipient-stanza 0 " STANZA_TYPE " %s\n%s\n-> done\n\n" OK OK OK OK,
                 identity, ciphertext, wrapped_text);
    else
        snprintf(
            text, sizeof text,
            "-> add-identity %s\n\n-> wrap-file-key\n%s\n-> extension-labels\n\n-> done\n\n" OK OK
                OK OK,
            identity, key_text);
    return (buffer){(uint8_t *)text, strlen(text)};
}

typedef struct {
    pqa_bytes unread;
    FILE *written;
} pipes;

static int read_some(void *context, uint8_t *data, size_t room, size_t *got) {
    const pqa_bytes piece = take_bytes(&((pipes *)context)->unread, room < 1000 ? room : 1000);
    memcpy(data, piece.data, *got = piece.len);
    return 0;
}

static int write_all(void *context, const uint8_t *data, size_t len) {
    return fwrite(data, 1, len, ((pipes *)context)->written) != len;
}

static bool has(buffer bytes, const char *text) {
    return memmem(bytes.data, bytes.len, text, strlen(text));
}

static void check_answers(pqa_bytes answers, buffer request, const char *fault) {
    pipes source = {.unread = answers};
    channel from = {.io = &(pqa_io){&source, read_some, NULL}};
    stanza answer = {.words = {""}};
    while (source.unread.len > 0 || from.at < from.len) {
        CHECK(!stanza_is(&answer, "done") && stanza_read(&from, &answer));
        if (stanza_is(&answer, "file-key")) {
            CHECK(same(answer.body, answer.body_len, FILE_KEY.bytes, sizeof FILE_KEY));
            CHECK(has(request, identity) && has(request, ciphertext) && has(request, wrapped_text));
        }
    }
    CHECK(fault ? is_readable(fault) : stanza_is(&answer, "done"));
}

static void talk(size_t mode, pqa_bytes edits) {
    const bool is_unchanged = edits.len == 0;
    const buffer request = take_edited(&edits, good_request(mode));
    char *answers;
    size_t len;
    pipes age = {{request.data, request.len}, open_memstream(&answers, &len)};
    CHECK(age.written);
    const char *fault = exchange_run(mode == UNWRAP ? unwrap_file_keys : wrap_file_keys,
                                     &(pqa_io){&age, read_some, write_all}, "cpu");
    CHECK(fclose(age.written) == 0);
    check_answers((pqa_bytes){(const uint8_t *)answers, len}, request, fault);
    CHECK(!is_unchanged || strstr(answers, mode == UNWRAP ? key_text : STANZA_TYPE));
    free(answers);
    free(request.data);
}

static void convert(pqa_bytes input) {
    blob file, converted = {0};
    size_t line;
    CHECK(blob_try_copy(&file, input.data, input.len));
    const char *fault = convert_identities(&converted, &line, &file, PLUGIN_PREFIX);
    CHECK(fault ? is_readable(fault) : converted.len > 0);
    // The checksum depends on the prefix. The 52 letters between them are the seed.
    for (size_t at = 0; !fault && at < converted.len; at += strlen(identity) + 1)
        CHECK(memmem(file.data, file.len, converted.data + at + strlen(PLUGIN_PREFIX), 52));
    blob_free(&file);
    blob_free(&converted);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len) {
    if (!*identity)
        make_good_stanza();
    pqa_bytes input = {data, len};
    const size_t mode = take_number(&input, 1) % MODES;
    if (mode == CONVERT)
        convert(input);
    else
        talk(mode, input);
    return 0;
}
