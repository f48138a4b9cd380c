// The whole driver against a board whose frames are intact but may say anything. The input is a
// set, an operation, and the board's replies.
//
// Each call must end. A failure must leave zeros and a readable message. A success needs a status
// word that says so, and outputs that the board sent, in order and on the right stream.
#include "fake_port.h"

enum { TIMEOUT_MS = 300, LARGE_KEY_BYTES = 32768, MOST_SAID = 8192 };
// A reply is a byte of these flags, a byte of busy ports, a byte of words not taken, a byte that
// counts the words to send, and those words.
enum { SECRET = 1, LAST = 2, BUSY = 4, WAS_RESET = 8, AT_ONCE = 16, DAMAGED = 32, VERSION = 64 };
enum { ALL_PORTS = 15 };

static struct {
    pqa_bytes script;
    bool owes_answer;
    uint64_t said[2][MOST_SAID]; // on pdo and on sdo
    size_t said_count[2];
} board;

static void send_reply(uint64_t request, size_t flags, size_t busy_ports, size_t untaken,
                       pqa_bytes words) {
    const size_t count = words.len / WORD, len = (1 + count) * WORD;
    const uint64_t header =
        PQA_PUT(REPLY_SYNC, PQA_FRAME_REPLY_SYNC) | PQA_PUT(REPLY_WORDS, count) |
        PQA_PUT(REPLY_NUMBER, PQA_GET(REQUEST_NUMBER, request)) |
        PQA_PUT(REPLY_VERSION, PQA_FRAME_VERSION + !!(flags & VERSION)) |
        PQA_PUT(REPLY_TAKEN, (uint8_t)(PQA_GET(REQUEST_WORDS, request) - untaken)) |
        PQA_PUT(REPLY_FREE, ~busy_ports & ALL_PORTS) | PQA_PUT(REPLY_SECRET, !!(flags & SECRET)) |
        PQA_PUT(REPLY_LAST, !!(flags & LAST)) | PQA_PUT(REPLY_BUSY, !!(flags & BUSY)) |
        PQA_PUT(REPLY_WAS_RESET, !!(flags & WAS_RESET));
    uint8_t frame[(UINT8_MAX + 1) * WORD];
    memcpy(frame, &header, WORD);
    memcpy(frame + WORD, words.data, count * WORD);
    const uint32_t sum = frame_checksum(frame, len) ^ (flags & DAMAGED);
    port_send(frame, len);
    port_send(&sum, sizeof sum);

    size_t *said_count = &board.said_count[flags & SECRET];
    CHECK(*said_count + count <= MOST_SAID);
    memcpy(board.said[flags & SECRET] + *said_count, words.data, count * WORD);
    *said_count += count;
}

// The board behaves well until an instruction is in, unless its next reply is marked AT_ONCE.
static void on_request(uint64_t header) {
    const uint64_t kind = PQA_GET(REQUEST_KIND, header);
    const bool is_input = kind < PQA_REQUEST_ABORT && PQA_GET(REQUEST_WORDS, header) > 0;
    if (kind >= PQA_REQUEST_ABORT || (kind == PQA_REQUEST_PDI && is_input))
        board.owes_answer = PQA_GET(REQUEST_LAST, header);
    const bool is_due = board.owes_answer && (!is_input || kind == PQA_REQUEST_RDI);
    pqa_bytes *script = &board.script;
    if (script->len > 0 && (is_due || script->data[0] & AT_ONCE)) {
        const size_t flags = take_number(script, 1), busy_ports = take_number(script, 1);
        const size_t untaken = take_number(script, 1), count = take_number(script, 1);
        send_reply(header, flags, busy_ports, untaken, take_bytes(script, count * WORD));
    } else if (!is_due) {
        send_reply(header, 0, 0, 0, take_bytes(script, 0));
    }
}

static bool was_said(buffer output, bool is_secret) {
    size_t found = 0;
    for (size_t i = 0; i < board.said_count[is_secret] && found < output.len; i++) {
        const size_t part = output.len - found < WORD ? output.len - found : WORD;
        found += memcmp(&board.said[is_secret][i], output.data + found, part) == 0 ? part : 0;
    }
    return found == output.len;
}

static void judge(const pqa_device *device, pqa_status status, buffer public, buffer secret) {
    if (status != PQA_OK) {
        CHECK(is_readable(pqa_last_error(device)) && all_zero(public) && all_zero(secret));
    } else {
        CHECK(board.said_count[0] > 0 && was_said(public, false) && was_said(secret, true));
        CHECK(PQA_GET(STATUS_OUTCOME, board.said[0][board.said_count[0] - 1]) ==
              PQA_OUTCOME_SUCCESS);
    }
    free(public.data);
    free(secret.data);
}

// The board checks no input, so any bytes serve as one.
static void operate(pqa_device *device, pqa_key *key, const pqa_set *set, unsigned operation) {
    const pqa_bytes any = fixed_coins();
    const size_t ct_len = set->ciphertext_bytes, sig_len = set->signature_bytes;
    buffer public = allocate(operation == PQA_OP_KEYGEN                     ? set->public_key_bytes
                             : operation & (PQA_OP_ENCAPS | PQA_OP_ENCRYPT) ? ct_len
                             : operation == PQA_OP_SIGN                     ? sig_len
                                                                            : 0);
    buffer secret = allocate(operation == PQA_OP_KEYGEN                    ? set->private_key_bytes
                             : operation & (PQA_OP_ENCAPS | PQA_OP_DECAPS) ? set->secret_bytes
                             : operation == PQA_OP_DECRYPT                 ? set->max_message_bytes
                                                                           : 0);
    size_t len;
    pqa_status status;
    board.said_count[0] = board.said_count[1] = 0;
    if (operation == PQA_OP_KEYGEN) {
        status = pqa_keygen(device, public.data, public.len, secret.data, secret.len, set, any.data,
                            any.len);
    } else if (operation == PQA_OP_ENCAPS) {
        status = pqa_encaps(key, public.data, ct_len, secret.data, secret.len, any.data, any.len);
    } else if (operation == PQA_OP_DECAPS) {
        status = pqa_decaps(key, secret.data, secret.len, any.data, ct_len);
    } else if (operation == PQA_OP_SIGN) {
        status = pqa_sign(key, public.data, sig_len, any.data, WORD, any.data, any.len);
    } else if (operation == PQA_OP_VERIFY) {
        status = pqa_verify(key, any.data, WORD, any.data, sig_len);
    } else if (operation == PQA_OP_ENCRYPT) {
        status = pqa_encrypt(key, public.data, ct_len, any.data, WORD, any.data, any.len);
    } else {
        status = pqa_decrypt(key, secret.data, secret.len, &len, any.data, ct_len);
        CHECK(len <= secret.len);
        // On the wire its length comes first, which shifts every word.
        secret.len = status == PQA_OK ? 0 : secret.len;
    }
    judge(device, status, public, secret);
}

static void use(pqa_device *device, const pqa_set *set, unsigned operation) {
    const uint8_t *any = fixed_coins().data;
    pqa_key *key = NULL;
    pqa_status status = PQA_OK;
    if (operation & (PQA_OP_DECAPS | PQA_OP_SIGN | PQA_OP_DECRYPT))
        status = pqa_key_load_private(device, &key, set, any, set->private_key_bytes);
    else if (operation != PQA_OP_KEYGEN)
        status = pqa_key_load_public(device, &key, set, any, set->public_key_bytes);
    if (status == PQA_OK) {
        // The second call starts from whatever state the first has left.
        operate(device, key, set, operation);
        operate(device, key, set, operation);
    } else {
        CHECK(!key && is_readable(pqa_last_error(device)));
    }
    pqa_key_free(key);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len) {
    board.script = (pqa_bytes){data, len};
    board.owes_answer = false;
    board.said_count[0] = board.said_count[1] = 0;
    const pqa_set *set = take_set(&board.script);
    const unsigned operation = set->operations & 1u << take_number(&board.script, 1) % 8;
    if (!operation || set->public_key_bytes > LARGE_KEY_BYTES)
        return -1;
    port_reset(SIZE_MAX, on_request);
    pqa_options options = PQA_OPTIONS_INIT;
    options.flags = PQA_REQUIRE_RTL | PQA_SKIP_KEY_CHECK; // no script could pass that check
    options.timeout_ms = TIMEOUT_MS;
    pqa_device *device;
    char error[PQA_ERROR_BYTES];
    if (pqa_device_open(&device, error, sizeof error, "serial:fake", &options) == PQA_OK)
        use(device, set, operation);
    else
        CHECK(!device && is_readable(error));
    pqa_device_close(device);
    return 0;
}
