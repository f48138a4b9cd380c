#include "fake_port.h"

#include <sys/types.h>
#include <time.h>

#include "serial_port.h"

int fake_clock(clockid_t clock, struct timespec *now) __asm__("__wrap_clock_gettime");
ssize_t fake_random(void *bytes, size_t len, unsigned flags) __asm__("__wrap_getrandom");

// Far beyond the timeouts of all the calls that a target makes: only a hang reaches it.
enum { LONGEST_RUN_MS = 600000, LINE_BYTES = 1 << 16 };
// Time passes only at the port, so a driver that spins without it would never time out.
enum { MOST_LOOKS_AT_CLOCK = 1000 };

static void (*listener)(uint64_t header);
static uint64_t now_ms;
static unsigned looks_at_clock;
static uint8_t line[LINE_BYTES];
static size_t line_start, line_end, read_limit;

int fake_clock(clockid_t clock, struct timespec *now) {
    (void)clock;
    CHECK(++looks_at_clock < MOST_LOOKS_AT_CLOCK);
    *now = (struct timespec){(time_t)(now_ms / 1000), (long)(now_ms % 1000) * 1000000};
    return 0;
}

ssize_t fake_random(void *bytes, size_t len, unsigned flags) {
    (void)flags;
    memset(bytes, 0, len);
    return (ssize_t)len;
}

uint32_t frame_checksum(const uint8_t *bytes, size_t len) {
    static uint32_t table[UINT8_MAX + 1];
    for (uint32_t byte = table[UINT8_MAX] ? UINT8_MAX + 1 : 0; byte <= UINT8_MAX; byte++) {
        table[byte] = byte;
        for (int bit = 0; bit < 8; bit++)
            table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? 0xedb88320 : 0);
    }
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < len; i++)
        sum = sum >> 8 ^ table[(sum ^ bytes[i]) & UINT8_MAX];
    return ~sum;
}

void port_reset(size_t most_at_once, void (*on_request)(uint64_t header)) {
    listener = on_request;
    now_ms = line_start = line_end = looks_at_clock = 0;
    read_limit = most_at_once;
}

void port_send(const void *bytes, size_t len) {
    if (line_start == line_end)
        line_start = line_end = 0;
    CHECK(len <= sizeof line - line_end);
    memcpy(line + line_end, bytes, len);
    line_end += len;
}

// Whatever it has heard, the host must send only filler and whole, intact requests.
static void hear(pqa_bytes sent) {
    while (sent.len > 0 && sent.data[0] == PQA_FRAME_FILLER)
        take_bytes(&sent, 1);
    const uint8_t *frame = sent.data;
    const uint64_t header = take_number(&sent, WORD);
    const size_t count = PQA_GET(REQUEST_WORDS, header);
    CHECK(PQA_GET(REQUEST_SYNC, header) == PQA_FRAME_REQUEST_SYNC && count <= PQA_FRAME_MOST_WORDS);
    CHECK(sent.len == count * WORD + PQA_FRAME_CRC_BYTES);
    take_bytes(&sent, count * WORD);
    CHECK(take_number(&sent, PQA_FRAME_CRC_BYTES) == frame_checksum(frame, (1 + count) * WORD));
    listener(header);
}

pqa_status pqa_port_open(pqa_port *port, pqa_error *error, const char *name) {
    (void)error, (void)name;
    *port = (pqa_port){.baud = PQA_FRAME_BAUD, .name = "fake"};
    return PQA_OK;
}

// NOLINTNEXTLINE(readability-non-const-parameter): all is written, so the length stays
pqa_status pqa_port_move(pqa_port *port, pqa_error *error, const uint8_t *out, size_t *out_len,
                         uint8_t *in, size_t *in_len, unsigned wait_ms) {
    (void)port, (void)error;
    // A real read of no bytes would look like a hang-up.
    CHECK(*in_len > 0 && now_ms < LONGEST_RUN_MS);
    looks_at_clock = 0;
    if (*out_len > 0)
        hear((pqa_bytes){out, *out_len});
    pqa_bytes waiting = {line + line_start, line_end - line_start};
    const pqa_bytes part = take_bytes(&waiting, *in_len < read_limit ? *in_len : read_limit);
    memcpy(in, part.data, part.len);
    *in_len = part.len;
    line_start += part.len;
    now_ms += part.len > 0 ? 1 : wait_ms;
    return PQA_OK;
}

void pqa_port_close(pqa_port *port) {
    (void)port;
}
