// Cuts a request into pieces, has them moved, and checks the answer.
//
// A DMA engine starts on the first piece at once. So all that can wait comes after the inputs, and
// is done while the core works: a first call spends most of its time fetching this code.
#include "driver/pieces.h"
#include "driver/words.h"
#include "pqa_registers.h"

_Static_assert(sizeof(void *) > 4 ||
                   sizeof(pqa_direct) + sizeof(pqa_answer_words) + sizeof(pqa_request) <= 384,
               "the RAM that the manual gives for a 32-bit CPU");

// Keeps the usual path in few lines of the instruction cache.
#define RARELY(fact) __builtin_expect((fact), 0)
#define ONE_COPY __attribute__((noinline))

// Once a piece is unfit none is added, so the request never gets its whole input and output.
ONE_COPY static void add_piece(pqa_direct *direct, unsigned stream, const void *bytes, size_t len,
                               bool last) {
    const uintptr_t address = (uintptr_t)bytes;
    if (RARELY(!pqa_is_aligned(bytes) || (direct->has_dma && (uint32_t)address != address) ||
               (len > PQA_WIRE_SEGMENT_BYTES && (stream != PQA_KDI || len > PQA_DMA_PIECE_BYTES))))
        direct->is_unfit = true;
    if (len == 0 || direct->is_unfit)
        return;
    if (!direct->has_dma) {
        *direct->streams[stream].end++ = (pqa_piece){(uint8_t *)bytes, len};
        return;
    }
    // The engine must find in memory what was stored there before.
    __atomic_thread_fence(__ATOMIC_RELEASE);
    volatile uint32_t *base = direct->base;
    base[PQA_DMA_REG_ADDRESS / 4] = (uint32_t)address;
    base[PQA_DMA_REG_PIECE / 4 + stream] = (uint32_t)len | (uint32_t)last << PQA_DMA_PIECE_LAST_LSB;
}

static uint64_t header_of(unsigned kind, size_t len, bool last) {
    return PQA_PUT(HEADER_KIND, kind) | PQA_PUT(HEADER_END_OF_TYPE, 1) |
           PQA_PUT(HEADER_LAST_SEGMENT, last) | PQA_PUT(HEADER_LENGTH, len);
}

static void add_field(pqa_direct *direct, unsigned stream, uint64_t *header, unsigned kind,
                      const pqa_input *field, bool last) {
    *header = header_of(kind, field->len, last);
    add_piece(direct, stream, header, sizeof *header, last && field->len == 0);
    add_piece(direct, stream, field->data, field->len, last);
}

static void add_inputs(pqa_direct *direct, const pqa_request *request, const pqa_shape *shape) {
    const unsigned key = request->key_place == PQA_KEY_WITH_REQUEST ? shape->key : PQA_KEY_NONE;
    const bool has_more = shape->has_message || shape->public_in;
    uint64_t *headers = direct->headers, *secret_header = &direct->secret_header;

    direct->instruction = pqa_instruction_of(request, key == PQA_KEY_PRIVATE || shape->secret_in);
    add_piece(direct, PQA_PDI, &direct->instruction, PQA_WIRE_WORD_BYTES,
              key != PQA_KEY_PUBLIC && !has_more);
    if (key == PQA_KEY_PUBLIC)
        add_field(direct, PQA_PDI, &headers[0], PQA_SEGMENT_PUBLIC_KEY, &request->key, !has_more);
    if (shape->has_message)
        add_field(direct, PQA_PDI, &headers[1], PQA_SEGMENT_MESSAGE, &request->message,
                  !shape->public_in);
    if (shape->public_in)
        add_field(direct, PQA_PDI, &headers[2], shape->public_in, &request->input, true);
    if (key == PQA_KEY_PRIVATE)
        add_field(direct, PQA_SDI, secret_header, PQA_SEGMENT_PRIVATE_KEY, &request->key, true);
    else if (shape->secret_in)
        add_field(direct, PQA_SDI, secret_header, shape->secret_in, &request->input, true);
    if (request->key_place == PQA_KEY_ON_KDI)
        add_piece(direct, PQA_KDI, request->key.data, request->key.len, true);
}

static pqa_result add_coins(pqa_direct *direct, const pqa_request *request) {
    const pqa_system *system = direct->system;
    pqa_input coins = request->coins;
    if (RARELY(!coins.data)) {
        coins.len = request->fixed_coin_bytes;
        if (system->random && coins.len > 0 && coins.len <= PQA_RANDOM_BYTES)
            coins.data = system->random(system->context, coins.len);
        if (!coins.data)
            return request->needs_no_coins ? PQA_RESULT_OK : PQA_RESULT_NO_RANDOM;
    }
    if (RARELY(coins.len < request->fixed_coin_bytes))
        return PQA_RESULT_FEW_COINS;
    add_piece(direct, PQA_RDI, coins.data, coins.len, false);
    return PQA_RESULT_OK;
}

// Returns the header that is due. With no field that is 0, which stays where one would land.
static uint64_t add_output(pqa_direct *direct, unsigned stream, uint64_t *header, unsigned kind,
                           const pqa_output *field) {
    *header = 0;
    if (!kind)
        return 0;
    add_piece(direct, stream, header, sizeof *header, false);
    add_piece(direct, stream, field->data, field->len, false);
    return header_of(kind, field->len, true);
}

// Returns those of the `events` in STATE that have come, or 0 if the time ran out.
static uint32_t await(const pqa_direct *direct, uint32_t events) {
    enum { READS_BETWEEN_CLOCKS = 16 }; // the clock is slow to read, and would delay the news
    const volatile uint32_t *state = &direct->base[PQA_REG_STATE / 4];
    const uint32_t began = pqa_direct_now_ms(direct);
    for (;;) {
        // The clock is read first, so time lost to an interrupt does no harm.
        const bool is_late = pqa_direct_now_ms(direct) - began > direct->timeout_ms;
        for (unsigned reads = 0; reads < READS_BETWEEN_CLOCKS; reads++) {
            const uint32_t come = *state & events;
            if (come)
                return come;
        }
        if (is_late)
            return 0;
    }
}

static pqa_result await_engine(const pqa_direct *direct) {
    const uint32_t state =
        await(direct, PQA_REG_STATE_DONE_MASK | PQA_REG_STATE_FAULT_MASK | PQA_DMA_STATE_OVERRUN);
    if (RARELY(state != PQA_REG_STATE_DONE_MASK))
        return state & PQA_REG_STATE_FAULT_MASK ? PQA_RESULT_ACCESS_REFUSED
               : state                          ? PQA_RESULT_LONG_ANSWER
                                                : PQA_RESULT_TIMEOUT;
    // This drops spare coins, and the room that a failure left unused.
    direct->base[PQA_REG_CONTROL / 4] = PQA_DMA_CONTROL_FLUSH;
    return PQA_RESULT_OK;
}

static void see_engines_writes(const pqa_direct *direct) {
    if (direct->has_dma && direct->invalidate_cache)
        direct->invalidate_cache();
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
}

ONE_COPY static pqa_result give_up(pqa_direct *direct, pqa_result fault) {
    (void)pqa_direct_signal(direct, PQA_SIGNAL_ABORT);
    see_engines_writes(direct);
    return fault;
}

// Gives PQA_RESULT_BAD_ANSWER unless the headers that came are those that were due.
ONE_COPY static pqa_result read_answer(const pqa_direct *direct, pqa_request *request) {
    const pqa_answer_words *answer = direct->answer;
    // A request that fails sends only its status, which then lands where a header was due.
    const bool has_header = answer->public_header == direct->public_due;
    if (RARELY(!pqa_note_status(request, has_header ? answer->status : answer->public_header)))
        return PQA_RESULT_BAD_ANSWER;
    const bool is_whole = has_header && answer->secret_header == direct->secret_due;
    if (RARELY(request->cause == PQA_CAUSE_NONE ? !is_whole : answer->secret_header != 0))
        return PQA_RESULT_BAD_ANSWER;
    return pqa_verdict_of(request);
}

ONE_COPY static void add_outputs(pqa_direct *direct, const pqa_request *request,
                                 const pqa_shape *shape) {
    pqa_answer_words *answer = direct->answer;
    const unsigned secret_kind = request->key_place == PQA_KEY_KEPT ? 0 : shape->secret_out;
    direct->secret_due =
        add_output(direct, PQA_SDO, &answer->secret_header, secret_kind, &request->secret_out);
    direct->public_due = add_output(direct, PQA_PDO, &answer->public_header, shape->public_out,
                                    &request->public_out);
    answer->status = 0;
    add_piece(direct, PQA_PDO, &answer->status, PQA_WIRE_WORD_BYTES, false);
}

pqa_result pqa_direct_run(pqa_direct *direct, pqa_request *request) {
    const pqa_shape *shape = pqa_shape_of(request->opcode);
    request->overlaps = false;
    direct->is_unfit = request->message_goes_on;
    if (!direct->has_dma)
        pqa_clear_pieces(direct);
    pqa_result result = shape->takes_coins ? add_coins(direct, request) : PQA_RESULT_OK;
    if (RARELY(result != PQA_RESULT_OK))
        return result;
    add_inputs(direct, request, shape);
    add_outputs(direct, request, shape);

    result = RARELY(direct->is_unfit) ? PQA_RESULT_UNFIT_BUFFER
             : direct->has_dma        ? await_engine(direct)
                                      : pqa_move_pieces(direct);
    if (RARELY(result != PQA_RESULT_OK))
        return give_up(direct, result);
    see_engines_writes(direct);
    result = read_answer(direct, request);
    return RARELY(result == PQA_RESULT_BAD_ANSWER) ? give_up(direct, result) : result;
}

pqa_result pqa_direct_signal(pqa_direct *direct, pqa_signal signal) {
    direct->base[PQA_REG_CONTROL / 4] =
        signal == PQA_SIGNAL_ZEROISE ? PQA_REG_CONTROL_ZEROISE_MASK : PQA_REG_CONTROL_ABORT_MASK;
    return await(direct, PQA_REG_STATE_IDLE_MASK) ? PQA_RESULT_OK : PQA_RESULT_TIMEOUT;
}

pqa_result pqa_direct_open(pqa_direct *direct) {
    const uint32_t id = direct->base[PQA_REG_ID / 4];
    const uint32_t magic = (id & PQA_REG_ID_MAGIC_MASK) >> PQA_REG_ID_MAGIC_LSB;
    const uint32_t version = (id & PQA_REG_ID_VERSION_MASK) >> PQA_REG_ID_VERSION_LSB;
    direct->has_dma = magic == PQA_DMA_MAGIC;
    if (!direct->has_dma && magic != PQA_MAP_MAGIC)
        return PQA_RESULT_NOT_A_CORE;
    if (direct->has_dma ? version != PQA_DMA_VERSION : version != PQA_MAP_VERSION)
        return PQA_RESULT_WRONG_VERSION;
    return pqa_direct_signal(direct, PQA_SIGNAL_ZEROISE);
}
