// Frames requests for the input streams. Each stream walks the queue at its own pace, a segment at
// a time, so that the core finds the next request's words waiting at every port.
#include "driver/streams.h"
#include "driver/words.h"

// A cursor's step on a framed stream. A request need not have every field.
enum { STEP_INSTRUCTION, STEP_KEY, STEP_MESSAGE, STEP_INPUT, STEP_DONE };

// A core reads ahead, so that it is hungry does not show that it is short of coins. Zeros follow
// the caller's last coin, and the status word tells whether any was used. No core or link buffers
// this many, so one that has taken them all is given up without waiting.
enum { COIN_PADDING_BYTES = 2048 };

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

// The type of the field that a step sends on pdi or sdi, or 0 if it sends none.
static unsigned segment_of(const pqa_request *request, unsigned stream, unsigned step) {
    const pqa_shape *shape = pqa_shape_of(request->opcode);
    const bool is_public = stream == PQA_PDI;
    switch (step) {
    case STEP_KEY:
        if (request->key_place != PQA_KEY_WITH_REQUEST ||
            shape->key != (is_public ? PQA_KEY_PUBLIC : PQA_KEY_PRIVATE))
            return 0;
        return is_public ? PQA_SEGMENT_PUBLIC_KEY : PQA_SEGMENT_PRIVATE_KEY;
    case STEP_MESSAGE:
        return is_public && shape->has_message ? PQA_SEGMENT_MESSAGE : 0;
    default:
        return is_public ? shape->public_in : shape->secret_in;
    }
}

static uint8_t step_after(const pqa_request *request, unsigned stream, uint8_t step) {
    do
        step++;
    while (step < STEP_DONE && !segment_of(request, stream, step));
    return step;
}

static void offer_segment(pqa_lane *lane, pqa_cursor *cursor, unsigned stream) {
    const pqa_request *request = cursor->request;
    const pqa_input *field = cursor->step == STEP_KEY       ? &request->key
                             : cursor->step == STEP_MESSAGE ? &request->message
                                                            : &request->input;
    const bool goes_on = cursor->step == STEP_MESSAGE && request->message_goes_on;
    lane->len = smaller(field->len - cursor->offset, PQA_WIRE_SEGMENT_BYTES);
    if (goes_on && lane->len == 0)
        return;
    lane->source = lane->len > 0 ? field->data + cursor->offset : NULL;
    cursor->offset += lane->len;

    const unsigned segment = segment_of(request, stream, cursor->step);
    const bool ends_field = cursor->offset == field->len && !goes_on;
    if (ends_field) {
        cursor->step = step_after(request, stream, cursor->step);
        cursor->offset = 0;
    }
    lane->head[lane->heads++] = PQA_PUT(HEADER_KIND, segment) | PQA_PUT(HEADER_LENGTH, lane->len) |
                                PQA_PUT(HEADER_END_OF_TYPE, ends_field) |
                                PQA_PUT(HEADER_LAST_SEGMENT, cursor->step == STEP_DONE);
}

static void offer_packet(pqa_lane *lane, pqa_cursor *cursor, unsigned stream) {
    if (cursor->step == STEP_INSTRUCTION) {
        if (stream == PQA_PDI)
            lane->head[lane->heads++] =
                pqa_instruction_of(cursor->request, step_after(cursor->request, PQA_SDI,
                                                               STEP_INSTRUCTION) != STEP_DONE);
        cursor->step = step_after(cursor->request, stream, STEP_INSTRUCTION);
    }
    if (cursor->step != STEP_DONE)
        offer_segment(lane, cursor, stream);
    lane->count = lane->heads + pqa_words_for(lane->len);
    lane->last = cursor->step == STEP_DONE;
}

// A streamed key has no header, and zeros fill its last transfer.
static void offer_streamed_key(pqa_lane *lane, pqa_cursor *cursor) {
    const pqa_request *request = cursor->request;
    cursor->step = STEP_DONE;
    if (request->key_place != PQA_KEY_ON_KDI)
        return;
    const size_t words = pqa_words_for(request->key.len);
    lane->source = request->key.data;
    lane->len = request->key.len;
    lane->count = words + words % pqa_stream_words(PQA_KDI);
    lane->last = true;
}

// Coins wait for the end of a message. Its pieces come in calls of their own, and if the process
// forked between two, both children would sign with the coins that the core had read ahead.
static bool coins_may_go(const pqa_driver *driver, const pqa_request *request) {
    const pqa_cursor *pdi = &driver->cursors[PQA_PDI];
    if (pqa_shape_of(request->opcode)->has_message && pdi->request == request &&
        pdi->step <= STEP_MESSAGE)
        return false;
    // Coins that wait at the core are dropped at the status of a request that does not overlap.
    const pqa_request *earlier = driver->oldest;
    while (earlier != request && earlier->overlaps)
        earlier = earlier->next;
    return earlier == request;
}

static pqa_result offer_coins(const pqa_driver *driver, pqa_lane *lane, pqa_cursor *cursor) {
    const pqa_request *request = cursor->request;
    const pqa_input *given = &request->coins;
    if (!pqa_request_takes_coins(request)) {
        cursor->step = STEP_DONE;
        return PQA_RESULT_OK;
    }
    if (!coins_may_go(driver, request))
        return PQA_RESULT_OK;

    const size_t fixed = request->fixed_coin_bytes;
    const size_t len = fixed ? smaller(fixed - cursor->offset, PQA_RANDOM_BYTES) : PQA_RANDOM_BYTES;
    if (!given->data) {
        const pqa_system *system = driver->system;
        lane->source = system->random ? system->random(system->context, len) : NULL;
        if (!lane->source)
            return PQA_RESULT_NO_RANDOM;
        lane->len = len;
    } else if (cursor->offset < given->len) {
        lane->source = given->data + cursor->offset;
        lane->len = smaller(given->len - cursor->offset, len);
    } else if (cursor->offset - given->len >= COIN_PADDING_BYTES) {
        return PQA_RESULT_FEW_COINS;
    }
    lane->count = pqa_words_for(len);
    cursor->offset += len;
    if (cursor->offset == fixed)
        cursor->step = STEP_DONE;
    return PQA_RESULT_OK;
}

// Whether a stream has finished with its request, and may go on to the next. Behind a request that
// reads coins ahead, all must wait: the next one could start on the coins that are left over.
static bool may_pass(const pqa_cursor *cursor) {
    const pqa_request *request = cursor->request;
    return cursor->step == STEP_DONE &&
           (request->fixed_coin_bytes || !pqa_request_takes_coins(request));
}

static pqa_result refill(pqa_driver *driver, unsigned stream) {
    pqa_lane *lane = &driver->lanes[stream];
    pqa_cursor *cursor = &driver->cursors[stream];
    pqa_result result = PQA_RESULT_OK;
    while (cursor->request && lane->moved == lane->count) {
        *lane = (pqa_lane){0};
        if (may_pass(cursor)) {
            *cursor = (pqa_cursor){.request = cursor->request->next};
            continue;
        }
        if (cursor->step == STEP_DONE)
            break;
        if (stream == PQA_RDI)
            result = offer_coins(driver, lane, cursor);
        else if (stream == PQA_KDI)
            offer_streamed_key(lane, cursor);
        else
            offer_packet(lane, cursor, stream);
        if (cursor->step != STEP_DONE)
            break;
    }
    return result;
}

pqa_result pqa_offer_requests(pqa_driver *driver) {
    pqa_result result = PQA_RESULT_OK;
    for (unsigned stream = 0; result == PQA_RESULT_OK && pqa_stream_is_input(stream); stream++)
        result = refill(driver, stream);
    return result;
}

bool pqa_oldest_is_sent(const pqa_driver *driver) {
    for (unsigned stream = 0; pqa_stream_is_input(stream); stream++) {
        const pqa_cursor *cursor = &driver->cursors[stream];
        if (stream != PQA_RDI && cursor->request == driver->oldest &&
            (cursor->step != STEP_DONE || pqa_lane_is_open(&driver->lanes[stream], stream)))
            return false;
    }
    return true;
}

void pqa_pass_oldest(pqa_driver *driver) {
    for (unsigned stream = 0; pqa_stream_is_input(stream); stream++) {
        if (driver->cursors[stream].request == driver->oldest) {
            driver->cursors[stream] = (pqa_cursor){.request = driver->oldest->next};
            driver->lanes[stream] = (pqa_lane){0};
        }
    }
}
