// Sealing and opening, from memory to memory and from stream to stream.
#include "envelope.h"
#include "wipe.h"

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

// ---- In memory ----

static pqa_status check_buffers(pqa_key *key, pqa_wire_opcode opcode, pqa_bytes sealed,
                                pqa_bytes message) {
    pqa_status status = pqa_enter_with_key(key, opcode);
    if (status == PQA_OK)
        status = pqa_check_bytes(key->device, "sealed", sealed.data, sealed.len);
    return status == PQA_OK ? pqa_check_bytes(key->device, "message", message.data, message.len)
                            : status;
}

static pqa_status seal_chunks(pqa_envelope *envelope, uint8_t *out, pqa_bytes rest) {
    for (;; out += PQA_SEALED_CHUNK_BYTES) {
        pqa_bytes chunk = {rest.data, smaller(rest.len, PQA_CHUNK_BYTES)};
        pqa_status status = pqa_envelope_seal(envelope, out, chunk, chunk.len == rest.len);
        if (status != PQA_OK || chunk.len == rest.len)
            return status;
        rest = (pqa_bytes){rest.data + chunk.len, rest.len - chunk.len};
    }
}

pqa_status pqa_seal(pqa_key *public_key, uint8_t *sealed, size_t sealed_len, const uint8_t *message,
                    size_t message_len, const uint8_t *coins, size_t coins_len) {
    const pqa_bytes plain = {message, message_len};
    pqa_envelope envelope = {0};
    pqa_status status = PQA_CHECK_APART(pqa_device_of(public_key), 1, {sealed, sealed_len},
                                        {message, message_len}, {coins, coins_len});
    if (status != PQA_OK)
        return status;
    status = check_buffers(public_key, PQA_OPCODE_ENCAPS, (pqa_bytes){sealed, sealed_len}, plain);
    size_t needed = status == PQA_OK ? pqa_sealed_bytes(public_key->set, message_len) : 0;
    if (status == PQA_OK && (needed == 0 || sealed_len != needed))
        status = PQA_FAIL(&public_key->device->context.error, PQA_ERR_LENGTH,
                          "%zu bytes sealed with %s have %zu, but the buffer has %zu", message_len,
                          public_key->set->name, needed, sealed_len);
    if (status == PQA_OK)
        status = pqa_envelope_begin_sealing(&envelope, public_key, sealed,
                                            (pqa_bytes){coins, coins_len});
    if (status == PQA_OK)
        status = seal_chunks(&envelope, sealed + pqa_header_bytes(public_key->set), plain);
    pqa_envelope_end(&envelope);
    if (status != PQA_OK)
        pqa_clear(sealed, sealed_len);
    return status;
}

static pqa_status open_chunks(pqa_envelope *envelope, uint8_t *out, size_t room, size_t *len,
                              pqa_bytes rest) {
    size_t tag_bytes =
        (rest.len + PQA_SEALED_CHUNK_BYTES - 1) / PQA_SEALED_CHUNK_BYTES * PQA_TAG_BYTES;
    size_t last_len = rest.len % PQA_SEALED_CHUNK_BYTES;
    // A last chunk that is shorter than a tag is refused, but only after those before it.
    *len = rest.len + (last_len > 0 && last_len < PQA_TAG_BYTES ? PQA_TAG_BYTES - last_len : 0) -
           tag_bytes;
    if (*len > room)
        return PQA_FAIL(envelope->error, PQA_ERR_LENGTH,
                        "the message has %zu bytes, but the buffer has %zu", *len, room);
    for (;; out += PQA_CHUNK_BYTES) {
        pqa_bytes chunk = {rest.data, smaller(rest.len, PQA_SEALED_CHUNK_BYTES)};
        pqa_status status = pqa_envelope_open(envelope, out, chunk, chunk.len == rest.len);
        if (status != PQA_OK || chunk.len == rest.len)
            return status;
        rest = (pqa_bytes){rest.data + chunk.len, rest.len - chunk.len};
    }
}

pqa_status pqa_open(pqa_key *private_key, uint8_t *message, size_t message_room,
                    size_t *message_len, const uint8_t *sealed, size_t sealed_len) {
    const pqa_bytes file = {sealed, sealed_len};
    pqa_envelope envelope = {0};
    size_t len = 0;
    pqa_status status = PQA_CHECK_APART(pqa_device_of(private_key), 2, {message, message_room},
                                        {message_len, sizeof *message_len}, {sealed, sealed_len});
    if (status != PQA_OK)
        return status;
    status =
        check_buffers(private_key, PQA_OPCODE_DECAPS, file, (pqa_bytes){message, message_room});
    if (status == PQA_OK && !message_len)
        status = PQA_FAIL(&private_key->device->context.error, PQA_ERR_ARGUMENT,
                          "the length pointer is NULL");
    if (status == PQA_OK)
        status = pqa_envelope_begin_opening(&envelope, private_key, file);
    if (status == PQA_OK) {
        size_t header_len = pqa_header_bytes(private_key->set);
        status = open_chunks(&envelope, message, message_room, &len,
                             (pqa_bytes){sealed + header_len, sealed_len - header_len});
    }
    pqa_envelope_end(&envelope);
    if (status != PQA_OK)
        pqa_clear(message, message_room);
    if (message_len)
        *message_len = status == PQA_OK ? len : 0;
    return status;
}

// ---- Streams ----

// A chunk is the last exactly when no byte follows it, so each is read with one byte more.
enum { BUFFER_BYTES = PQA_SEALED_CHUNK_BYTES + 1 };

typedef struct {
    const pqa_io *io;
    pqa_device *device;
    pqa_envelope envelope;
    uint8_t *buffer;
    size_t held;
} stream;

static pqa_status start_stream(stream *self, pqa_key *key, pqa_wire_opcode opcode) {
    pqa_status status = pqa_enter_with_key(key, opcode);
    if (status != PQA_OK)
        return status;
    pqa_error *error = &key->device->context.error;
    self->device = key->device;
    if (!self->io || !self->io->read || !self->io->write)
        return PQA_FAIL(error, PQA_ERR_ARGUMENT, "the pqa_io or one of its functions is NULL");
    self->buffer = malloc(BUFFER_BYTES);
    return self->buffer ? PQA_OK : PQA_FAIL_MEMORY(error);
}

static pqa_status end_stream(stream *self, pqa_status status) {
    pqa_envelope_end(&self->envelope);
    pqa_clear_and_free(self->buffer, BUFFER_BYTES);
    return status;
}

// A signal that interrupts the device often fails the caller's read or write too.
static pqa_status fail_io(const stream *self, const char *message) {
    if (self->device->context.interrupted)
        return pqa_device_stop(self->device);
    return PQA_FAIL(&self->device->context.error, PQA_ERR_STREAM, "%s", message);
}

// Stops short of `wanted` only at the end of the input.
static pqa_status fill(stream *self, size_t wanted) {
    for (size_t got = 1; got > 0 && self->held < wanted; self->held += got) {
        size_t room = wanted - self->held;
        got = 0;
        if (self->io->read(self->io->context, self->buffer + self->held, room, &got) != 0 ||
            got > room)
            return fail_io(self, "the input could not be read");
    }
    return PQA_OK;
}

static pqa_status emit(const stream *self, size_t len) {
    if (len == 0 || self->io->write(self->io->context, self->buffer, len) == 0)
        return PQA_OK;
    return fail_io(self, "the output could not be written");
}

static pqa_status pump(stream *self, bool seals) {
    const size_t whole = seals ? PQA_CHUNK_BYTES : PQA_SEALED_CHUNK_BYTES;
    pqa_status status = PQA_OK;
    self->held = 0;
    for (bool is_last = false; status == PQA_OK && !is_last;) {
        status = fill(self, whole + 1);
        if (status != PQA_OK)
            break;
        const pqa_bytes chunk = {self->buffer, smaller(self->held, whole)};
        is_last = self->held <= whole;
        const uint8_t next = is_last ? 0 : self->buffer[whole];
        status = (seals ? pqa_envelope_seal : pqa_envelope_open)(&self->envelope, self->buffer,
                                                                 chunk, is_last);
        if (status == PQA_OK)
            status = emit(self, seals ? chunk.len + PQA_TAG_BYTES : chunk.len - PQA_TAG_BYTES);
        self->buffer[0] = next;
        self->held = 1;
    }
    return status;
}

pqa_status pqa_seal_stream(pqa_key *public_key, const pqa_io *io, const uint8_t *coins,
                           size_t coins_len) {
    stream self = {.io = io};
    pqa_status status = start_stream(&self, public_key, PQA_OPCODE_ENCAPS);
    if (status == PQA_OK)
        status = pqa_envelope_begin_sealing(&self.envelope, public_key, self.buffer,
                                            (pqa_bytes){coins, coins_len});
    if (status == PQA_OK)
        status = emit(&self, pqa_header_bytes(public_key->set));
    return end_stream(&self, status == PQA_OK ? pump(&self, true) : status);
}

pqa_status pqa_open_stream(pqa_key *private_key, const pqa_io *io) {
    stream self = {.io = io};
    pqa_status status = start_stream(&self, private_key, PQA_OPCODE_DECAPS);
    if (status == PQA_OK)
        status = fill(&self, pqa_header_bytes(private_key->set));
    if (status == PQA_OK)
        status = pqa_envelope_begin_opening(&self.envelope, private_key,
                                            (pqa_bytes){self.buffer, self.held});
    return end_stream(&self, status == PQA_OK ? pump(&self, false) : status);
}
