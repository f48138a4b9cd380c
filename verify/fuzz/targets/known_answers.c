// Known-answer files, read and run on the cpu device. The input is a set, and the file.
//
// Every complaint must be readable, and none may blame the device. A file that passes must have
// had every case run. Saving a file as Windows does must change neither result nor message.
#include <strings.h>

#include "cli/kat/answers.h"
#include "fuzz.h"

// The larger sets have the same fields, and would spend the time on making keys.
enum { LARGE_KEY_BYTES = 32768 };

typedef struct {
    int status;
    tally total;
    char *messages;
} outcome;

// Takes the file's memory.
static outcome run(const pqa_set *set, buffer file) {
    blob text = {file.data, file.len, file.len};
    outcome result = {0};
    begin_recording();
    result.status = check_answers(&result.total, cpu_device(false), set, "file", &text);
    result.messages = strdup(end_recording());
    CHECK(result.messages);
    blob_free(&text);
    return result;
}

static bool is_plain(pqa_bytes file) {
    for (size_t i = 0; i < file.len; i++)
        if (file.data[i] != '\n' && (file.data[i] < ' ' || file.data[i] > '~'))
            return false;
    return true;
}

static size_t count_cases(pqa_bytes file) {
    size_t cases = 0;
    bool starts_line = true;
    for (size_t i = 0; i + strlen("count") <= file.len; i++) {
        cases += starts_line && !strncasecmp((const char *)file.data + i, "count", strlen("count"));
        starts_line = file.data[i] == '\n' || (starts_line && file.data[i] == ' ');
    }
    return cases;
}

// UTF-16 with a byte-order mark, and CR LF.
static buffer as_on_windows(pqa_bytes file) {
    buffer saved = {allocate(4 * file.len + 2).data, 2};
    memcpy(saved.data, (uint8_t[]){0xff, 0xfe}, 2);
    for (size_t i = 0; i < file.len; i++) {
        const uint8_t both[] = {'\r', 0, file.data[i], 0};
        const size_t len = file.data[i] == '\n' ? 4 : 2;
        memcpy(saved.data + saved.len, both + sizeof both - len, len);
        saved.len += len;
    }
    return saved;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len) {
    pqa_bytes file = {data, len};
    const pqa_set *set = take_set(&file);
    if (set->public_key_bytes > LARGE_KEY_BYTES)
        return -1;
    const outcome first = run(set, copy_of(file.data, file.len));
    const bool passed = first.status == EXIT_DONE && first.total.failed == 0;
    CHECK(first.status != EXIT_DEVICE);
    CHECK(passed ? !*first.messages : is_readable(first.messages));
    CHECK(!passed || first.total.cases > 0);
    // NTRU's reference files may ask that a ciphertext of the wrong length be refused. The library
    // does that before any device runs.
    CHECK(!passed || first.total.on_cpu >= first.total.cases || set->operations & PQA_OP_ENCRYPT);
    if (is_plain(file)) {
        CHECK(first.status != EXIT_DONE || first.total.cases == count_cases(file));
        const outcome second = run(set, as_on_windows(file));
        CHECK(second.status == first.status && second.total.cases == first.total.cases);
        CHECK(strcmp(second.messages, first.messages) == 0);
        free(second.messages);
    }
    free(first.messages);
    return 0;
}
