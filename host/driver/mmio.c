// It polls, since most operations are over before an interrupt could be delivered. It moves only
// as many words as the level registers allow, so a wrapper in good order refuses no access.
#include "driver/mmio.h"

#include "pqa_registers.h"

#define FIELD(name, value) (((value) & PQA_REG_##name##_MASK) >> PQA_REG_##name##_LSB)

static void fail(pqa_mmio *self, pqa_result fault, uint32_t offset, uint32_t value) {
    if (self->fault != PQA_RESULT_OK)
        return;
    self->fault = fault;
    self->offset = offset;
    self->value = value;
}

static uint32_t get(pqa_mmio *self, uint32_t offset) {
    uint32_t value = 0;
    if (self->fault != PQA_RESULT_OK)
        return 0;
    if (self->base)
        return self->base[offset / sizeof value];
    if (self->read(self->context, offset, &value) == 0)
        return value;
    fail(self, PQA_RESULT_READ_FAILED, offset, 0);
    return 0;
}

static void put(pqa_mmio *self, uint32_t offset, uint32_t value) {
    if (self->fault != PQA_RESULT_OK)
        return;
    if (self->base)
        self->base[offset / sizeof value] = value;
    else if (self->write(self->context, offset, value) != 0)
        fail(self, PQA_RESULT_WRITE_FAILED, offset, 0);
}

// ---- Runs of words ----

// Most words lie whole and aligned in the caller's buffer. On mapped registers they move in a loop
// of loads and stores alone, which a small CPU runs several times as fast as the general one.
typedef uint32_t __attribute__((may_alias)) half_word;

// Takes up to `most` such words from the lane. Returns how many, and where they begin.
static size_t take_run(const pqa_mmio *self, pqa_lane *lane, size_t most, size_t *offset) {
    const size_t at = lane->moved - lane->heads, whole = lane->len / PQA_WIRE_WORD_BYTES;
    if (!self->base || self->fault != PQA_RESULT_OK || lane->moved < lane->heads || at >= whole ||
        !pqa_is_aligned(lane->source))
        return 0;
    const size_t count = most < whole - at ? most : whole - at;
    lane->moved += count;
    *offset = at * PQA_WIRE_WORD_BYTES;
    return count;
}

static size_t send_run(pqa_mmio *self, pqa_lane *lane, size_t most, uint32_t high) {
    size_t offset;
    const size_t count = take_run(self, lane, most, &offset);
    if (count == 0)
        return 0;
    volatile uint32_t *to_low = &self->base[PQA_REG_IN_LOW / 4], *to_high = &self->base[high / 4];
    const half_word *from = (const half_word *)(lane->source + offset), *end = from + 2 * count;
    do {
        const uint32_t first = from[0], second = from[1];
        *to_low = first;
        *to_high = second;
    } while ((from += 2) != end);
    return count;
}

static size_t receive_run(pqa_mmio *self, pqa_lane *lane, size_t most, uint32_t low,
                          uint32_t high) {
    size_t offset;
    const size_t count = take_run(self, lane, most, &offset);
    if (count == 0)
        return 0;
    const volatile uint32_t *from_low = &self->base[low / 4], *from_high = &self->base[high / 4];
    half_word *to = (half_word *)(lane->target + offset), *end = to + 2 * count;
    do {
        const uint32_t first = *from_low, second = *from_high;
        to[0] = first;
        to[1] = second;
    } while ((to += 2) != end);
    return count;
}

// ---- Streams ----

static void send(pqa_mmio *self, pqa_lane *lane, size_t room, uint32_t high, uint32_t last) {
    while (room > 0 && lane->moved < lane->count) {
        // The word that ends a packet goes to another register.
        const size_t plain = lane->count - lane->moved - lane->last;
        const size_t run = send_run(self, lane, room < plain ? room : plain, high);
        room -= run ? run : 1;
        if (run)
            continue;
        const uint64_t word = pqa_lane_word(lane, lane->moved++);
        put(self, PQA_REG_IN_LOW, (uint32_t)word);
        put(self, plain ? high : last, (uint32_t)(word >> 32));
    }
}

static void receive(pqa_mmio *self, pqa_lane *lane, size_t waiting, bool ends, uint32_t low,
                    uint32_t high) {
    while (waiting > 0 && lane->moved < lane->count && !lane->last) {
        const size_t run = receive_run(self, lane, waiting, low, high);
        waiting -= run ? run : 1;
        if (!run) {
            const uint64_t word = get(self, low);
            pqa_lane_set_word(lane, lane->moved++, word | (uint64_t)get(self, high) << 32);
        }
        lane->last = waiting == 0 && ends;
    }
}

static void send_all(pqa_mmio *self, pqa_lane lanes[PQA_STREAMS]) {
    const uint32_t room = get(self, PQA_REG_ROOM);
    if (FIELD(ROOM_PDI, room) > self->depth || FIELD(ROOM_SDI, room) > self->depth ||
        FIELD(ROOM_RDI, room) > self->depth || FIELD(ROOM_KDI, room) > self->depth) {
        fail(self, PQA_RESULT_BAD_REGISTER, PQA_REG_ROOM, room);
        return;
    }
    send(self, &lanes[PQA_PDI], FIELD(ROOM_PDI, room), PQA_REG_PDI_HIGH, PQA_REG_PDI_LAST);
    send(self, &lanes[PQA_SDI], FIELD(ROOM_SDI, room), PQA_REG_SDI_HIGH, PQA_REG_SDI_LAST);
    send(self, &lanes[PQA_RDI], FIELD(ROOM_RDI, room), PQA_REG_RDI_HIGH, PQA_REG_RDI_HIGH);
    send(self, &lanes[PQA_KDI], FIELD(ROOM_KDI, room), PQA_REG_KDI_HIGH, PQA_REG_KDI_LAST);
}

// pdo goes first: behind a status that waits there, the words of sdo may be the next request's.
static void receive_some(pqa_mmio *self, pqa_lane lanes[PQA_STREAMS]) {
    const uint32_t waiting = get(self, PQA_REG_WAITING);
    if (FIELD(WAITING_PDO, waiting) > self->depth || FIELD(WAITING_SDO, waiting) > self->depth)
        fail(self, PQA_RESULT_BAD_REGISTER, PQA_REG_WAITING, waiting);
    else if (FIELD(WAITING_PDO, waiting) && pqa_lane_is_open(&lanes[PQA_PDO], PQA_PDO))
        receive(self, &lanes[PQA_PDO], FIELD(WAITING_PDO, waiting),
                FIELD(WAITING_PDO_ENDS, waiting), PQA_REG_PDO_LOW, PQA_REG_PDO_HIGH);
    else
        receive(self, &lanes[PQA_SDO], FIELD(WAITING_SDO, waiting),
                FIELD(WAITING_SDO_ENDS, waiting), PQA_REG_SDO_LOW, PQA_REG_SDO_HIGH);
}

static pqa_result exchange(pqa_link *link, pqa_lane lanes[PQA_STREAMS], pqa_core_state *state) {
    pqa_mmio *self = (pqa_mmio *)link;
    self->fault = PQA_RESULT_OK;
    send_all(self, lanes);
    receive_some(self, lanes);
    // This comes last: a mapped access reports no failure, so it vouches for the words that moved.
    const uint32_t flags = get(self, PQA_REG_STATE);
    *state = FIELD(STATE_IDLE, flags) ? PQA_CORE_IS_IDLE : PQA_CORE_IS_BUSY;
    if (flags == UINT32_MAX)
        fail(self, PQA_RESULT_BAD_REGISTER, PQA_REG_STATE, flags);
    else if (FIELD(STATE_FAULT, flags))
        fail(self, PQA_RESULT_ACCESS_REFUSED, PQA_REG_STATE, flags);
    return self->fault;
}

static pqa_result pulse(pqa_link *link, pqa_signal signal) {
    pqa_mmio *self = (pqa_mmio *)link;
    self->fault = PQA_RESULT_OK;
    put(self, PQA_REG_CONTROL,
        signal == PQA_SIGNAL_ZEROISE ? PQA_REG_CONTROL_ZEROISE_MASK : PQA_REG_CONTROL_ABORT_MASK);
    return self->fault;
}

pqa_result pqa_mmio_open(pqa_mmio *mmio) {
    mmio->link = (pqa_link){.exchange = exchange, .signal = pulse};
    mmio->fault = PQA_RESULT_OK;
    const uint32_t id = get(mmio, PQA_REG_ID);
    if (FIELD(ID_MAGIC, id) != PQA_MAP_MAGIC)
        fail(mmio, PQA_RESULT_NOT_A_CORE, PQA_REG_ID, id);
    if (FIELD(ID_VERSION, id) != PQA_MAP_VERSION)
        fail(mmio, PQA_RESULT_WRONG_VERSION, PQA_REG_ID, id);

    const uint32_t config = get(mmio, PQA_REG_CONFIG);
    mmio->depth = FIELD(CONFIG_DEPTH, config);
    if (mmio->depth == 0 || (mmio->depth & (mmio->depth - 1)) != 0)
        fail(mmio, PQA_RESULT_BAD_REGISTER, PQA_REG_CONFIG, config);
    return mmio->fault;
}
