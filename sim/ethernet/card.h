// The network card at the host's end of the cable. It frames datagrams for the board, a byte each
// tick, and checks and unwraps the board's frames. It answers ARP for every host that it stands
// for.
#ifndef PQA_SIM_ETHERNET_CARD_H
#define PQA_SIM_ETHERNET_CARD_H

#include "logic.h"
#include "pqa_datagrams.h"

enum { PQA_CARD_FRAME_BYTES = 8 + 1518 }; // with the preamble

typedef struct pqa_datagram {
    uint8_t host; // the last byte of its address in the board's network
    uint16_t port;
    size_t len;
    uint8_t bytes[PQA_UDP_MOST_BYTES];
} pqa_datagram;

// Zeroed, it is idle.
typedef struct pqa_card {
    uint8_t out[PQA_CARD_FRAME_BYTES], in[PQA_CARD_FRAME_BYTES];
    size_t out_len, out_at, in_len;
    bool owes_arp;
    uint8_t asked_host;
    // Ticks that the wire was taken each way, with each frame's preamble and gap.
    uint64_t bytes_to_board, bytes_from_board;
} pqa_card;

bool pqa_card_is_free(const pqa_card *card);
// Only while it is free.
void pqa_card_send(pqa_card *card, const pqa_datagram *datagram);

// Sets the board's next byte, and reads its last. Returns true if that ends a datagram.
bool pqa_card_tick(pqa_card *card, pqa_ethernet_pins *pins, pqa_datagram *received);

#endif
