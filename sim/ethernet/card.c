#include "card.h"

#include <string.h>

#include "crc32.h"

enum {
    PREAMBLE_BYTES = 8,
    MAC_BYTES = 6,
    LEAST_FRAME_BYTES = 60,
    CHECK_BYTES = 4,
    GAP_BYTES = 12,
    // Where each header starts in a frame.
    AT_TYPE = 2 * MAC_BYTES,
    AT_IP = AT_TYPE + 2,
    AT_UDP = AT_IP + 20,
    AT_DATA = AT_UDP + 8,
    TYPE_IP = 0x0800,
    TYPE_ARP = 0x0806,
    PROTOCOL_UDP = 17,
    // As in the board's own MAC address, the IP address follows.
    MAC_PREFIX = 0x0250,
};
static const uint8_t preamble[PREAMBLE_BYTES] = {0x55, 0x55, 0x55, 0x55, 0x55, 0x55, 0x55, 0xd5};
static const uint64_t arp_for_ip = 0x000108000604; // on Ethernet, with the addresses' sizes

static uint8_t *put(uint8_t *at, uint64_t value, size_t len) {
    while (len-- > 0)
        *at++ = (uint8_t)(value >> 8 * len);
    return at;
}

static uint64_t get(const uint8_t *at, size_t len) {
    uint64_t value = 0;
    while (len-- > 0)
        value = value << 8 | *at++;
    return value;
}

static uint32_t address_of(uint8_t host) {
    return (PQA_UDP_ADDRESS & ~(uint32_t)UINT8_MAX) | host;
}

static uint64_t mac_of(uint32_t address) {
    return (uint64_t)MAC_PREFIX << 32 | address;
}

static uint16_t ip_checksum(const uint8_t *frame) {
    uint64_t sum = 0;
    for (size_t at = AT_IP; at < AT_UDP; at += 2)
        sum += get(frame + at, 2);
    sum = (sum & UINT16_MAX) + (sum >> 16);
    return (uint16_t)~(sum + (sum >> 16));
}

// ---- To the board ----

static uint8_t *begin_frame(pqa_card *card, uint8_t host, unsigned type) {
    memset(card->out, 0, sizeof card->out);
    memcpy(card->out, preamble, sizeof preamble);
    uint8_t *at = put(card->out + sizeof preamble, mac_of(PQA_UDP_ADDRESS), MAC_BYTES);
    return put(put(at, mac_of(address_of(host)), MAC_BYTES), type, 2);
}

static void end_frame(pqa_card *card, const uint8_t *end) {
    uint8_t *frame = card->out + PREAMBLE_BYTES;
    const size_t len = end - frame < LEAST_FRAME_BYTES ? LEAST_FRAME_BYTES : (size_t)(end - frame);
    const uint32_t check = pqa_crc32(frame, len);
    memcpy(frame + len, &check, sizeof check);
    card->out_len = PREAMBLE_BYTES + len + CHECK_BYTES;
    card->out_at = 0;
    card->bytes_to_board += card->out_len + GAP_BYTES;
}

bool pqa_card_is_free(const pqa_card *card) {
    return card->out_len == 0 && !card->owes_arp;
}

void pqa_card_send(pqa_card *card, const pqa_datagram *datagram) {
    uint8_t *at = begin_frame(card, datagram->host, TYPE_IP);
    at = put(at, 0x4500, 2); // version 4, with no options
    at = put(at, AT_DATA - AT_IP + datagram->len, 2);
    at = put(at, 0x4000, 4); // not to be fragmented
    uint8_t *checksum = put(put(at, 1, 1), PROTOCOL_UDP, 1);
    at = put(put(checksum + 2, address_of(datagram->host), 4), PQA_UDP_ADDRESS, 4);
    put(checksum, ip_checksum(card->out + PREAMBLE_BYTES), 2);
    at = put(put(at, datagram->port, 2), PQA_UDP_PORT, 2);
    at = put(put(at, AT_DATA - AT_UDP + datagram->len, 2), 0, 2); // the board reads no checksum
    memcpy(at, datagram->bytes, datagram->len);
    end_frame(card, at + datagram->len);
}

static void answer_arp(pqa_card *card) {
    const uint32_t address = address_of(card->asked_host);
    uint8_t *at = put(put(begin_frame(card, card->asked_host, TYPE_ARP), arp_for_ip, 6), 2, 2);
    at = put(put(at, mac_of(address), MAC_BYTES), address, 4);
    end_frame(card, put(put(at, mac_of(PQA_UDP_ADDRESS), MAC_BYTES), PQA_UDP_ADDRESS, 4));
    card->owes_arp = false;
}

// ---- From the board ----

static bool unwrap(const uint8_t *frame, size_t len, pqa_datagram *datagram) {
    const uint32_t address = (uint32_t)get(frame + AT_IP + 16, 4);
    if (get(frame + AT_TYPE, 2) != TYPE_IP || ip_checksum(frame) != 0 ||
        frame[AT_IP + 9] != PROTOCOL_UDP || get(frame + AT_IP + 2, 2) != len - AT_IP ||
        get(frame + AT_IP + 12, 4) != PQA_UDP_ADDRESS || address != address_of((uint8_t)address) ||
        get(frame, MAC_BYTES) != mac_of(address) || get(frame + AT_UDP, 2) != PQA_UDP_PORT ||
        get(frame + AT_UDP + 4, 2) != len - AT_UDP)
        return false;
    datagram->host = (uint8_t)address;
    datagram->port = (uint16_t)get(frame + AT_UDP + 2, 2);
    datagram->len = len - AT_DATA;
    memcpy(datagram->bytes, frame + AT_DATA, datagram->len);
    return true;
}

static bool take_frame(pqa_card *card, size_t wire_len, pqa_datagram *datagram) {
    card->bytes_from_board += wire_len + GAP_BYTES;
    if (wire_len < PREAMBLE_BYTES + LEAST_FRAME_BYTES + CHECK_BYTES || wire_len > sizeof card->in)
        return false;
    const uint8_t *frame = card->in + PREAMBLE_BYTES;
    const size_t len = wire_len - PREAMBLE_BYTES - CHECK_BYTES;
    const uint32_t check = pqa_crc32(frame, len);
    if (memcmp(card->in, preamble, sizeof preamble) != 0 ||
        memcmp(frame + len, &check, sizeof check) != 0)
        return false;
    if (get(frame + AT_TYPE, 2) == TYPE_ARP && get(frame + AT_IP, 8) == (arp_for_ip << 16 | 1)) {
        card->owes_arp = true;
        card->asked_host = (uint8_t)get(frame + AT_IP + 24, 4);
    }
    return unwrap(frame, len, datagram);
}

bool pqa_card_tick(pqa_card *card, pqa_ethernet_pins *pins, pqa_datagram *received) {
    if (card->out_len == 0 && card->owes_arp)
        answer_arp(card);
    const bool is_sending = card->out_at < card->out_len;
    pins->rx = (pqa_phy_byte){is_sending ? card->out[card->out_at] : 0, is_sending};
    if (card->out_len > 0 && ++card->out_at == card->out_len + GAP_BYTES)
        card->out_len = 0;

    const size_t len = card->in_len;
    if (pins->tx.valid && len < sizeof card->in)
        card->in[len] = pins->tx.data;
    card->in_len = pins->tx.valid ? len + 1 : 0;
    return !pins->tx.valid && len > 0 && take_frame(card, len, received);
}
