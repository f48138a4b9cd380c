// Moves pieces through the AXI4-Lite wrapper. All of a piece's words but the final one are whole,
// and take a loop of loads and stores alone.
#include "driver/pieces.h"

#include "pqa_registers.h"

typedef uint32_t __attribute__((may_alias)) half_word;
#define UNROLLED _Pragma("GCC unroll 4")

// A stream's two registers are neighbours, and the streams follow each other in their order.
_Static_assert(PQA_REG_KDI_LAST == PQA_REG_PDI_HIGH + 8 * PQA_KDI + 4, "the inputs' registers");
_Static_assert(PQA_REG_SDO_HIGH == PQA_REG_PDO_LOW + 8 + 4, "the outputs' registers");

void pqa_clear_pieces(pqa_direct *direct) {
    // pdi has an instruction and three fields, and pdo a field and the status.
    static const uint8_t first[PQA_STREAMS] = {0, 7, 9, 10, 11, 14};
    for (unsigned stream = 0; stream < PQA_STREAMS; stream++)
        direct->streams[stream].next = direct->streams[stream].end = &direct->pieces[first[stream]];
}

// Takes as many words as it may from before the piece's final one, and returns where they end.
static half_word *take_words(pqa_piece *piece, size_t *most) {
    const size_t before_final = (piece->len - 1) / PQA_WIRE_WORD_BYTES;
    const size_t count = before_final < *most ? before_final : *most;
    *most -= count;
    piece->len -= count * PQA_WIRE_WORD_BYTES;
    piece->bytes += count * PQA_WIRE_WORD_BYTES;
    return (half_word *)piece->bytes;
}

static void send(pqa_direct *direct, unsigned stream, size_t room) {
    volatile uint32_t *low = &direct->base[PQA_REG_IN_LOW / 4];
    volatile uint32_t *high = &direct->base[PQA_REG_PDI_HIGH / 4 + 2 * stream];
    pqa_piece *piece = direct->streams[stream].next, *const end = direct->streams[stream].end;
    for (; piece != end; piece++, room--) {
        const half_word *from = (const half_word *)piece->bytes;
        const half_word *stop = take_words(piece, &room);
        UNROLLED for (; from != stop; from += 2) {
            const uint32_t first = from[0], second = from[1];
            *low = first;
            *high = second;
        }
        if (room == 0)
            break;
        uint64_t word = 0;
        if (piece->len == sizeof word)
            word = from[0] | (uint64_t)from[1] << 32;
        else
            for (size_t i = piece->len; i-- > 0;)
                word = word << 8 | piece->bytes[i];
        *low = (uint32_t)word;
        high[piece + 1 == end && stream != PQA_RDI] = (uint32_t)(word >> 32);
    }
    direct->streams[stream].next = piece;
}

// Returns false if more words wait than the pieces have room for.
static bool receive(pqa_direct *direct, unsigned stream, size_t waiting) {
    const volatile uint32_t *halves = &direct->base[PQA_REG_PDO_LOW / 4 + 2 * (stream - PQA_PDO)];
    pqa_piece *piece = direct->streams[stream].next, *const end = direct->streams[stream].end;
    for (; piece != end; piece++, waiting--) {
        half_word *to = (half_word *)piece->bytes;
        const half_word *stop = take_words(piece, &waiting);
        UNROLLED for (; to != stop; to += 2) {
            const uint32_t first = halves[0], second = halves[1];
            to[0] = first;
            to[1] = second;
        }
        if (waiting == 0)
            break;
        const uint32_t first = halves[0], second = halves[1];
        if (piece->len == PQA_WIRE_WORD_BYTES) {
            to[0] = first;
            to[1] = second;
        } else {
            for (size_t i = 0; i < piece->len; i++)
                piece->bytes[i] = (uint8_t)((i < 4 ? first : second) >> i % 4 * 8);
        }
    }
    direct->streams[stream].next = piece;
    return waiting == 0;
}

#define FIELD(name, value) (((value) & PQA_REG_##name##_MASK) >> PQA_REG_##name##_LSB)

// *inputs has a bit for each input that may have words left. Returns whether any word moved.
static bool send_all(pqa_direct *direct, unsigned *inputs) {
    uint32_t room = direct->base[PQA_REG_ROOM / 4];
    bool has_moved = false;
    for (unsigned stream = 0; *inputs >> stream; stream++, room >>= 8) {
        if (direct->streams[stream].next != direct->streams[stream].end) {
            has_moved |= (room & UINT8_MAX) != 0;
            send(direct, stream, room & UINT8_MAX);
        }
        if (direct->streams[stream].next == direct->streams[stream].end)
            *inputs &= ~(1u << stream);
    }
    return has_moved;
}

pqa_result pqa_move_pieces(pqa_direct *direct) {
    const volatile uint32_t *base = direct->base;
    const uint32_t began = pqa_direct_now_ms(direct);
    unsigned inputs = (1u << PQA_PDO) - 1;
    for (bool is_late = false;;) {
        const bool has_moved = inputs && send_all(direct, &inputs);

        // The status follows the whole secret, so this one reading shows the end of both.
        const uint32_t waiting = base[PQA_REG_WAITING / 4];
        const size_t secrets = FIELD(WAITING_SDO, waiting), others = FIELD(WAITING_PDO, waiting);
        if ((secrets && !receive(direct, PQA_SDO, secrets)) ||
            (others && !receive(direct, PQA_PDO, others)))
            return PQA_RESULT_LONG_ANSWER;
        // A mapped access reports no failure, so STATE must vouch for the words that moved.
        if (FIELD(WAITING_PDO_ENDS, waiting))
            return FIELD(STATE_FAULT, base[PQA_REG_STATE / 4]) ? PQA_RESULT_ACCESS_REFUSED
                                                               : PQA_RESULT_OK;
        // The pieces are finite, so only rounds that move nothing can go on for ever. One more
        // follows the deadline, so that time lost to an interrupt does no harm.
        if (has_moved || secrets || others)
            continue;
        if (is_late)
            return PQA_RESULT_TIMEOUT;
        is_late = pqa_direct_now_ms(direct) - began > direct->timeout_ms;
    }
}
