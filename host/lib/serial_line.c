#include "serial_line.h"

#include <sys/random.h>
#include <time.h>

#include "crc32.h"
#include "driver/link.h"
#include "wipe.h"

enum {
    WORD = PQA_WIRE_WORD_BYTES,
    BITS_PER_BYTE = 10,
    // The board replies within a millisecond, and a USB adapter may add 16. A simulated one
    // may take seconds, and needless retries would swamp it, so the wait follows the replies.
    SHORTEST_RETRY_MS = 100,
    FIRST_RETRY_MS = 400,
    // Two tries fit in the silence after which a board wipes itself.
    LONGEST_RETRY_MS = PQA_FRAME_SILENCE_SECONDS * 400,
    POLL_MS = 20,
};

static uint64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

pqa_status pqa_line_open(pqa_line *line, pqa_error *error, const char *name) {
    *line = (pqa_line){.retry_ms = FIRST_RETRY_MS};
    // The reply to a dead host's request may still come, and must not pass for ours.
    if (getrandom(&line->number, sizeof line->number, 0) != sizeof line->number)
        return PQA_FAIL(error, PQA_ERR_SYSTEM, "the operating system gave no random bytes");
    memset(line->out, PQA_FRAME_FILLER, PQA_FRAME_FILLER_BYTES);
    return pqa_port_open(&line->port, error, name);
}

static void drop_input(pqa_line *line, size_t len) {
    line->in_len -= len;
    memmove(line->in, line->in + len, line->in_len);
    pqa_clear(line->in + line->in_len, len);
}

void pqa_line_ask(pqa_line *line, uint64_t fields, const uint64_t *words, size_t count) {
    uint8_t *frame = line->out + PQA_FRAME_FILLER_BYTES;
    const size_t len = (1 + count) * WORD;
    line->number++;
    const uint64_t header = fields | PQA_PUT(REQUEST_SYNC, PQA_FRAME_REQUEST_SYNC) |
                            PQA_PUT(REQUEST_WORDS, count) | PQA_PUT(REQUEST_NUMBER, line->number);
    pqa_clear(frame, PQA_FRAME_MOST_BYTES);
    memcpy(frame, &header, WORD);
    if (count > 0)
        memcpy(frame + WORD, words, count * WORD);
    const uint32_t sum = pqa_crc32(frame, len);
    memcpy(frame + len, &sum, sizeof sum);

    line->out_next = line->waiting ? 0 : PQA_FRAME_FILLER_BYTES;
    line->out_end = PQA_FRAME_FILLER_BYTES + len + sizeof sum;
    line->waiting = true;
    line->strays = line->spoilt = 0;
    line->active_ms = line->sent_ms = now_ms();
}

static void set_retry(pqa_line *line, uint64_t wait_ms) {
    line->retry_ms = wait_ms < LONGEST_RETRY_MS ? (unsigned)wait_ms : LONGEST_RETRY_MS;
}

typedef enum { NO_FRAME, PART_OF_FRAME, WHOLE_FRAME } finding;

// What starts at this byte of the input. A frame's length goes to *frame_len.
static finding look_at(const pqa_line *line, size_t at, size_t *frame_len) {
    uint64_t header;
    uint32_t sum;
    if (line->in_len - at < WORD)
        return PART_OF_FRAME;
    memcpy(&header, line->in + at, WORD);
    const size_t count = PQA_GET(REPLY_WORDS, header), len = (1 + count) * WORD;
    if (PQA_GET(REPLY_SYNC, header) != PQA_FRAME_REPLY_SYNC || count > PQA_FRAME_MOST_WORDS)
        return NO_FRAME;
    *frame_len = len + sizeof sum;
    if (line->in_len - at < *frame_len)
        return PART_OF_FRAME;
    memcpy(&sum, line->in + at + len, sizeof sum);
    return sum == pqa_crc32(line->in + at, len) ? WHOLE_FRAME : NO_FRAME;
}

static void take_frame(pqa_line *line, pqa_reply *reply, size_t frame_len) {
    uint64_t header;
    memcpy(&header, line->in, WORD);
    if (PQA_GET(REPLY_NUMBER, header) == line->number) {
        reply->header = header;
        memcpy(reply->words, line->in + WORD, (size_t)PQA_GET(REPLY_WORDS, header) * WORD);
        pqa_clear(line->out + PQA_FRAME_FILLER_BYTES, PQA_FRAME_MOST_BYTES);
        const uint64_t fitting = SHORTEST_RETRY_MS + 3 * (line->active_ms - line->sent_ms);
        const uint64_t shrunk = line->retry_ms - line->retry_ms / 4;
        set_retry(line, fitting > shrunk ? fitting : shrunk);
        line->waiting = false;
    } else {
        line->repeats++;
    }
    drop_input(line, frame_len);
}

// Passes over strays and replies to earlier requests, until the input holds no whole frame.
static void find_reply(pqa_line *line, pqa_reply *reply) {
    while (line->waiting) {
        size_t frame_len;
        const finding found = look_at(line, 0, &frame_len);
        if (found == PART_OF_FRAME)
            return;
        if (found == WHOLE_FRAME) {
            take_frame(line, reply, frame_len);
        } else {
            line->strays++;
            drop_input(line, 1);
        }
    }
}

// A frame that has stopped short is kept, since its board may only be slow. It is noise if a whole
// frame lies within what it claims.
static void look_past_unfinished_frame(pqa_line *line, pqa_reply *reply) {
    for (size_t at = 1; line->waiting && at < line->in_len; at++) {
        size_t frame_len;
        if (look_at(line, at, &frame_len) == WHOLE_FRAME) {
            drop_input(line, at);
            find_reply(line, reply);
            at = 0;
        }
    }
}

static bool is_overdue(const pqa_line *line) {
    // What the kernel has taken may still have all its way to go.
    const uint64_t wire_ms = line->out_end * BITS_PER_BYTE * 1000 / line->port.baud;
    return line->out_next == line->out_end && now_ms() - line->active_ms > wire_ms + line->retry_ms;
}

static void send_again(pqa_line *line) {
    if (line->strays > 0)
        line->spoilt++;
    else
        set_retry(line, 2 * (uint64_t)line->retry_ms);
    line->sent_ms = now_ms();
    line->strays = line->out_next = 0;
}

pqa_status pqa_line_wait(pqa_line *line, pqa_error *error, pqa_reply *reply, unsigned limit_ms) {
    const uint64_t began = now_ms();
    do {
        size_t written = line->out_end - line->out_next, received = sizeof line->in - line->in_len;
        pqa_status status = pqa_port_move(&line->port, error, line->out + line->out_next, &written,
                                          line->in + line->in_len, &received, POLL_MS);
        if (status != PQA_OK)
            return status;
        line->out_next += written;
        line->in_len += received;
        if (written + received > 0)
            line->active_ms = now_ms();
        find_reply(line, reply);
        if (line->waiting && is_overdue(line))
            look_past_unfinished_frame(line, reply);
        if (line->waiting && is_overdue(line))
            send_again(line);
    } while (line->waiting && now_ms() - began + POLL_MS <= limit_ms);
    return PQA_OK;
}
