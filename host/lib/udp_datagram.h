// The bytes of the Ethernet link's requests and replies. docs/integrate/ethernet.md is the manual.
#ifndef PQA_UDP_DATAGRAM_H
#define PQA_UDP_DATAGRAM_H

#include "driver/link.h"
#include "pqa_datagrams.h"

enum {
    PQA_DATAGRAM_WORDS = PQA_UDP_MOST_BYTES / PQA_WIRE_WORD_BYTES,
    PQA_REQUEST_HEADER_WORDS = 2,
    PQA_REPLY_HEADER_WORDS = 3,
    // The checksum takes half of the last word.
    PQA_REQUEST_MOST_BODY_WORDS = PQA_DATAGRAM_WORDS - PQA_REQUEST_HEADER_WORDS - 1,
    PQA_UDP_PORTS = PQA_PDO,
};

// Puts the header before a body that is in place, and the checksum after it. Gives the length.
size_t pqa_datagram_seal(uint64_t *request, size_t body_words, uint64_t command, uint64_t session);

typedef struct pqa_udp_reply {
    uint64_t raw[PQA_DATAGRAM_WORDS];
    uint32_t epoch, stamp;
    uint16_t number, offset, taken[PQA_UDP_PORTS];
    unsigned version, signal, words;
    bool is_busy;
} pqa_udp_reply;

typedef enum { PQA_REPLY_INTACT, PQA_REPLY_DAMAGED, PQA_REPLY_OF_ANOTHER_VERSION } pqa_reply_state;

// Reads the first `len` bytes of `raw`, and fills in the rest. Of another version, only `version`.
pqa_reply_state pqa_datagram_parse(pqa_udp_reply *reply, size_t len);

// One of the `words` words of an intact reply, and its tag.
uint64_t pqa_datagram_word(const pqa_udp_reply *reply, unsigned index);
unsigned pqa_datagram_tag(const pqa_udp_reply *reply, unsigned index);

#endif
