// Reads the answer to the oldest request straight into its buffers. Each header is checked before
// its bytes are given room, so no answer can write beyond a buffer.
#include "driver/streams.h"
#include "driver/words.h"

// What an output's lane is waiting for.
enum {
    STEP_HEADER,
    STEP_BYTES,
    STEP_FINAL_BYTES,
    STEP_NOTHING, // the field is whole, or there is none; on pdo, the status is due
    STEP_STATUS_IS_IN,
};

static unsigned segment_of(const pqa_request *request, unsigned stream) {
    const pqa_shape *shape = pqa_shape_of(request->opcode);
    if (stream == PQA_PDO)
        return shape->public_out;
    return request->key_place == PQA_KEY_KEPT ? 0 : shape->secret_out;
}

static void await_word(pqa_driver *driver, unsigned stream, uint8_t step) {
    driver->cursors[stream].step = step;
    driver->lanes[stream] = (pqa_lane){.heads = 1, .count = 1};
}

void pqa_await_answer(pqa_driver *driver) {
    for (unsigned stream = PQA_PDO; stream < PQA_STREAMS; stream++) {
        driver->cursors[stream].offset = 0;
        await_word(driver, stream, segment_of(driver->oldest, stream) ? STEP_HEADER : STEP_NOTHING);
    }
}

static pqa_result bad_answer(pqa_driver *driver, uint64_t word) {
    driver->bad_word = word;
    return PQA_RESULT_BAD_ANSWER;
}

static pqa_result read_header(pqa_driver *driver, unsigned stream) {
    const pqa_request *request = driver->oldest;
    const pqa_output *field = stream == PQA_PDO ? &request->public_out : &request->secret_out;
    pqa_lane *lane = &driver->lanes[stream];
    pqa_cursor *cursor = &driver->cursors[stream];
    const uint64_t header = lane->head[0];
    const size_t len = PQA_GET(HEADER_LENGTH, header), left = field->len - cursor->offset;
    const bool is_final = len == left;
    if (lane->last || PQA_GET(HEADER_KIND, header) != segment_of(request, stream) || len == 0 ||
        len > left || PQA_GET(HEADER_END_OF_TYPE, header) != is_final ||
        PQA_GET(HEADER_LAST_SEGMENT, header) != is_final ||
        (!is_final && len % PQA_WIRE_WORD_BYTES != 0))
        return bad_answer(driver, header);
    *lane =
        (pqa_lane){.target = field->data + cursor->offset, .len = len, .count = pqa_words_for(len)};
    cursor->offset += len;
    cursor->step = is_final ? STEP_FINAL_BYTES : STEP_BYTES;
    return PQA_RESULT_OK;
}

// The packet of sdo ends with its field, and that of pdo only with the status.
static pqa_result read_bytes(pqa_driver *driver, unsigned stream) {
    const pqa_lane *lane = &driver->lanes[stream];
    const bool is_final = driver->cursors[stream].step == STEP_FINAL_BYTES;
    if (lane->moved < lane->count || lane->last != (is_final && stream == PQA_SDO))
        return bad_answer(driver, 0); // the word itself may be secret
    await_word(driver, stream, is_final ? STEP_NOTHING : STEP_HEADER);
    return PQA_RESULT_OK;
}

static pqa_result read_status(pqa_driver *driver) {
    pqa_request *request = driver->oldest;
    pqa_cursor *pdo = &driver->cursors[PQA_PDO];
    const uint64_t status = driver->lanes[PQA_PDO].head[0];
    if (!pqa_oldest_is_sent(driver))
        return PQA_RESULT_EARLY_ANSWER;
    if (!pqa_note_status(request, status))
        return bad_answer(driver, status);

    const bool succeeded = request->cause == PQA_CAUSE_NONE;
    const bool has_sent = pdo->offset > 0 || driver->cursors[PQA_SDO].offset > 0;
    if (succeeded ? pdo->step != STEP_NOTHING : has_sent)
        return bad_answer(driver, status);
    pdo->step = STEP_STATUS_IS_IN;
    driver->lanes[PQA_PDO] = (pqa_lane){0};
    pqa_pass_oldest(driver);
    return PQA_RESULT_OK;
}

static pqa_result read_lane(pqa_driver *driver, unsigned stream) {
    const pqa_lane *lane = &driver->lanes[stream];
    const uint8_t step = driver->cursors[stream].step;
    if (step == STEP_STATUS_IS_IN || pqa_lane_is_open(lane, stream))
        return PQA_RESULT_OK;
    if (step == STEP_BYTES || step == STEP_FINAL_BYTES)
        return read_bytes(driver, stream);
    if (stream == PQA_PDO && lane->last)
        return read_status(driver);
    return step == STEP_HEADER ? read_header(driver, stream) : PQA_RESULT_LONG_ANSWER;
}

pqa_result pqa_read_answer(pqa_driver *driver, bool *is_whole) {
    pqa_result result = read_lane(driver, PQA_SDO);
    if (result == PQA_RESULT_OK)
        result = read_lane(driver, PQA_PDO);
    // A link with a queue for each stream may bring a good status ahead of its secret.
    *is_whole =
        result == PQA_RESULT_OK && driver->cursors[PQA_PDO].step == STEP_STATUS_IS_IN &&
        (driver->oldest->cause != PQA_CAUSE_NONE || driver->cursors[PQA_SDO].step == STEP_NOTHING);
    return *is_whole ? pqa_verdict_of(driver->oldest) : result;
}
