#include "udp_datagram.h"

#include <string.h>

#include "crc32.h"

enum { WORD = PQA_WIRE_WORD_BYTES, GROUP = PQA_UDP_GROUP_WORDS, CHECKSUM_BYTES = sizeof(uint32_t) };

size_t pqa_datagram_seal(uint64_t *request, size_t body_words, uint64_t command, uint64_t session) {
    const size_t words = PQA_REQUEST_HEADER_WORDS + body_words;
    request[0] = command | PQA_PUT(COMMAND_SYNC, PQA_UDP_COMMAND_SYNC);
    request[1] = session;
    request[words] = pqa_crc32(request, words * WORD);
    return words * WORD + CHECKSUM_BYTES;
}

pqa_reply_state pqa_datagram_parse(pqa_udp_reply *reply, size_t len) {
    const size_t words = len / WORD;
    if (len > sizeof reply->raw || words == 0 || len % WORD != CHECKSUM_BYTES)
        return PQA_REPLY_DAMAGED;
    const uint64_t answer = reply->raw[0];
    if (PQA_GET(ANSWER_SYNC, answer) != PQA_UDP_ANSWER_SYNC ||
        (uint32_t)reply->raw[words] != pqa_crc32(reply->raw, words * WORD))
        return PQA_REPLY_DAMAGED;
    reply->version = PQA_GET(ANSWER_VERSION, answer);
    if (reply->version != PQA_UDP_VERSION)
        return PQA_REPLY_OF_ANOTHER_VERSION;

    reply->words = PQA_GET(ANSWER_WORDS, answer);
    if (reply->words > PQA_UDP_MOST_REPLY_WORDS ||
        words != PQA_REPLY_HEADER_WORDS + reply->words + (reply->words + GROUP - 1) / GROUP)
        return PQA_REPLY_DAMAGED;
    reply->offset = (uint16_t)PQA_GET(ANSWER_OFFSET, answer);
    reply->number = (uint16_t)PQA_GET(ANSWER_NUMBER, answer);
    reply->signal = PQA_GET(ANSWER_SIGNAL, answer);
    reply->is_busy = PQA_GET(ANSWER_BUSY, answer);
    reply->epoch = PQA_GET(SESSION_EPOCH, reply->raw[1]);
    reply->stamp = PQA_GET(SESSION_STAMP, reply->raw[1]);
    memcpy(reply->taken, &reply->raw[2], sizeof reply->taken);
    return PQA_REPLY_INTACT;
}

uint64_t pqa_datagram_word(const pqa_udp_reply *reply, unsigned index) {
    return reply->raw[PQA_REPLY_HEADER_WORDS + index + index / GROUP];
}

unsigned pqa_datagram_tag(const pqa_udp_reply *reply, unsigned index) {
    const unsigned group = index / GROUP, group_end = (group + 1) * GROUP;
    const unsigned before = group_end < reply->words ? group_end : reply->words;
    const uint64_t tags = reply->raw[PQA_REPLY_HEADER_WORDS + before + group];
    return tags >> index % GROUP * PQA_UDP_TAG_BITS & ((1u << PQA_UDP_TAG_BITS) - 1);
}
