// Takes the place of the serial port, of the clock and of the first request's random number, so
// that a run repeats exactly and a timeout takes no time.
#ifndef PQA_VERIFY_FAKE_PORT_H
#define PQA_VERIFY_FAKE_PORT_H

#include "driver/link.h"
#include "fuzz.h"
#include "pqa_frames.h"
#include "pqa_protocol.h"

enum { WORD = PQA_WIRE_WORD_BYTES, FIRST_NUMBER = 1 };

// Empties the line. The host will receive at most this many bytes in one read. `on_request` hears
// each request, once its framing has been checked, and may answer with port_send().
void port_reset(size_t most_at_once, void (*on_request)(uint64_t header));
void port_send(const void *bytes, size_t len);

// Written from the manual, and not shared with the library.
uint32_t frame_checksum(const uint8_t *bytes, size_t len);

#endif
