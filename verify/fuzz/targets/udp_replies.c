// The udp transport against a board that may say anything. The input is that board's replies.
//
// The parser must agree with a plain reading of any bytes. Whatever the headers claim, the driver
// must get each output word once and in order, and the host must send only intact requests, with
// rising stamps, in which a number always has the same body.
#include "fake_port.h"
#include "fake_socket.h"
#include "udp.h"
#include "udp_datagram.h"

enum { TIMEOUT_MS = 300, LANE_WORDS = 64, GROUP = PQA_UDP_GROUP_WORDS, HEADER_WORDS = 3 };
// A reply is a byte of these flags. RAW bytes follow their length. For any other, a byte counts its
// words, and signed bytes are added to the right offset, number, stamp, epoch and counts of words.
enum { RAW = 1, SEALED = 2, LOST = 4, DAMAGED = 8, THEN_ABORT = 16 };

typedef struct {
    uint16_t number, offset, taken[PQA_UDP_PORTS];
    uint32_t bodies[UINT8_MAX + 1]; // a checksum for each of the first numbers
} epoch_state;

static struct {
    pqa_bytes script;
    uint32_t epoch, stamp, signal;
    bool has_heard, owes_reply, wants_abort;
    epoch_state now;
} board;

static uint64_t word_at(uint16_t position) {
    return (position + UINT64_C(1)) * UINT64_C(0x9e3779b97f4a7c15);
}

static unsigned tag_at(uint16_t position) {
    return position % 3 == 0 ? 1 << PQA_UDP_TAG_SECRET : 0;
}

static void hear_body(uint16_t number, pqa_bytes body) {
    const uint32_t sum = frame_checksum(body.data, body.len) | 1;
    if (number <= UINT8_MAX) {
        CHECK(board.now.bodies[number] == 0 || board.now.bodies[number] == sum);
        board.now.bodies[number] = sum;
    }
    const bool is_next = number == board.now.number;
    board.now.number += is_next;
    while (body.len > 0) {
        const uint64_t record = take_number(&body, WORD);
        const size_t words = PQA_GET(RECORD_WORDS, record);
        CHECK(take_bytes(&body, words * WORD).len == words * WORD);
        board.now.taken[PQA_GET(RECORD_PORT, record)] += is_next ? words : 0;
    }
}

static void hear(pqa_bytes request) {
    CHECK(request.len <= PQA_UDP_MOST_BYTES && request.len % WORD == sizeof(uint32_t));
    pqa_bytes body = take_bytes(&request, request.len - sizeof(uint32_t));
    CHECK(take_number(&request, sizeof(uint32_t)) == frame_checksum(body.data, body.len));
    const uint64_t command = take_number(&body, WORD), session = take_number(&body, WORD);
    CHECK(PQA_GET(COMMAND_SYNC, command) == PQA_UDP_COMMAND_SYNC);
    CHECK(!board.has_heard || PQA_GET(SESSION_STAMP, session) == board.stamp + 1);
    board.stamp = PQA_GET(SESSION_STAMP, session);
    board.has_heard = board.owes_reply = true;
    if (PQA_GET(SESSION_EPOCH, session) != board.epoch)
        return;
    if (PQA_GET(COMMAND_REWIND, command))
        board.now.offset = (uint16_t)PQA_GET(COMMAND_RECEIVED, command);
    if (PQA_GET(COMMAND_SIGNAL, command)) {
        board.signal = PQA_GET(COMMAND_SIGNAL, command);
        board.epoch++;
        board.now = (epoch_state){0};
    } else if (body.len > 0) {
        hear_body((uint16_t)PQA_GET(COMMAND_NUMBER, command), body);
    }
}

static size_t seal(uint8_t *reply, size_t len) {
    const uint32_t sum = frame_checksum(reply, len);
    memcpy(reply + len, &sum, sizeof sum);
    return len + sizeof sum;
}

// Raw bytes go no further than the parser, since they need not keep to word_at().
static void check_parser(pqa_bytes bytes, bool is_sealed) {
    pqa_udp_reply *reply = (pqa_udp_reply *)allocate(sizeof *reply).data;
    uint8_t *raw = (uint8_t *)reply->raw;
    memcpy(raw, bytes.data, bytes.len);
    const size_t len = is_sealed ? seal(raw, bytes.len) : bytes.len;
    const pqa_reply_state found = pqa_datagram_parse(reply, len);

    pqa_bytes rest = {raw, len};
    const uint64_t answer = take_number(&rest, WORD);
    const unsigned words = PQA_GET(ANSWER_WORDS, answer);
    bool is_intact = len >= (size_t)HEADER_WORDS * WORD && words <= PQA_UDP_MOST_REPLY_WORDS &&
                     PQA_GET(ANSWER_SYNC, answer) == PQA_UDP_ANSWER_SYNC &&
                     PQA_GET(ANSWER_VERSION, answer) == PQA_UDP_VERSION;
    take_bytes(&rest, (size_t)(HEADER_WORDS - 1) * WORD);
    for (unsigned first = 0; first < words; first += GROUP) {
        const unsigned count = words - first < GROUP ? words - first : GROUP;
        pqa_bytes group = take_bytes(&rest, (size_t)count * WORD);
        const uint64_t tags = take_number(&rest, WORD);
        for (unsigned i = 0; found == PQA_REPLY_INTACT && i < count; i++)
            CHECK(pqa_datagram_word(reply, first + i) == take_number(&group, WORD) &&
                  pqa_datagram_tag(reply, first + i) == (tags >> PQA_UDP_TAG_BITS * i) % 16);
    }
    is_intact = is_intact && rest.len == sizeof(uint32_t) &&
                take_number(&rest, rest.len) == frame_checksum(raw, len - sizeof(uint32_t));
    CHECK(is_intact == (found == PQA_REPLY_INTACT));
    free(reply);
}

static uint32_t skewed(uint32_t right) {
    return right + (uint32_t)(int8_t)take_number(&board.script, 1);
}

static size_t compose(uint8_t *reply) {
    const unsigned words = take_number(&board.script, 1) % (PQA_UDP_MOST_REPLY_WORDS + 1);
    const uint16_t offset = (uint16_t)skewed(board.now.offset);
    uint64_t raw[PQA_DATAGRAM_WORDS] = {0}, tags = 0;
    raw[0] = PQA_PUT(ANSWER_SYNC, PQA_UDP_ANSWER_SYNC) | PQA_PUT(ANSWER_VERSION, PQA_UDP_VERSION) |
             PQA_PUT(ANSWER_SIGNAL, board.signal) | PQA_PUT(ANSWER_WORDS, words) |
             PQA_PUT(ANSWER_OFFSET, offset) |
             PQA_PUT(ANSWER_NUMBER, (uint16_t)skewed(board.now.number));
    raw[1] = PQA_PUT(SESSION_STAMP, skewed(board.stamp));
    raw[1] |= PQA_PUT(SESSION_EPOCH, skewed(board.epoch));
    for (unsigned port = 0; port < PQA_UDP_PORTS; port++)
        raw[2] |= (uint64_t)(uint16_t)skewed(board.now.taken[port]) << 16 * port;
    size_t count = HEADER_WORDS;
    for (unsigned i = 0; i < words; i++) {
        raw[count++] = word_at(offset + i);
        tags |= (uint64_t)tag_at(offset + i) << PQA_UDP_TAG_BITS * (i % GROUP);
        if ((i + 1) % GROUP == 0 || i + 1 == words)
            raw[count++] = tags, tags = 0;
    }
    board.now.offset += words;
    memcpy(reply, raw, count * WORD);
    return seal(reply, count * WORD);
}

// Past the script's end the board answers each request rightly, with no words.
static size_t say(uint8_t *reply, size_t room) {
    if (board.script.len == 0 && !board.owes_reply)
        return 0;
    board.owes_reply = false;
    const size_t flags = take_number(&board.script, 1);
    board.wants_abort |= flags & THEN_ABORT;
    if (flags & RAW) {
        const size_t len = take_number(&board.script, 2) % (room - sizeof(uint32_t) + 1);
        check_parser(take_bytes(&board.script, len), flags & SEALED);
        return 0;
    }
    const size_t len = compose(reply);
    reply[len / 2] ^= flags & DAMAGED;
    return flags & LOST ? 0 : len;
}

static void use(pqa_transport *link) {
    static uint64_t outputs[2][LANE_WORDS];
    const uint8_t *any = fixed_coins().data;
    pqa_lane lanes[PQA_STREAMS] = {0};
    uint16_t position = 0;
    pqa_error error;
    board.wants_abort = true;
    for (unsigned after_end = 0; after_end < 8; after_end += board.script.len == 0) {
        if (board.wants_abort) {
            CHECK(link->signal(link, PQA_SIGNAL_ABORT, &error) == PQA_OK);
            // A skewed reply may have told the host of an epoch that the board is not in.
            board.now = (epoch_state){0};
            board.wants_abort = false;
            position = 0;
        }
        for (unsigned port = 0; port < PQA_UDP_PORTS; port++)
            if (!pqa_lane_is_open(&lanes[port], port))
                lanes[port] = (pqa_lane){.source = any, .len = WORD, .count = LANE_WORDS};
        for (unsigned i = 0; i < 2; i++)
            lanes[PQA_PDO + i] = (pqa_lane){
                .target = (uint8_t *)outputs[i], .len = sizeof outputs[i], .count = LANE_WORDS};
        pqa_core_state state;
        if (link->exchange(link, lanes, &state, &error) != PQA_OK) {
            CHECK(is_readable(error.text));
            board.wants_abort = true;
        }
        size_t seen[2] = {0};
        for (; seen[0] + seen[1] < lanes[PQA_PDO].moved + lanes[PQA_SDO].moved; position++) {
            const unsigned i = tag_at(position) != 0;
            CHECK(seen[i] < lanes[PQA_PDO + i].moved && outputs[i][seen[i]] == word_at(position));
            seen[i]++;
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len) {
    memset(&board, 0, sizeof board);
    board.script = (pqa_bytes){data, len};
    socket_reset((fake_board){hear, say});
    pqa_transport *link;
    pqa_error error;
    if (pqa_udp_open(&link, &error, "fake", TIMEOUT_MS) != PQA_OK) {
        CHECK(is_readable(error.text));
        return 0;
    }
    use(link);
    link->close(link);
    return 0;
}
