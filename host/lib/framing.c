#include "framing.h"

#include <string.h>

static size_t words_for(size_t len) {
    return (len + PQA_WIRE_WORD_BYTES - 1) / PQA_WIRE_WORD_BYTES;
}

size_t pqa_framed_words(size_t len) {
    return words_for(len) + len / PQA_WIRE_SEGMENT_BYTES + 1;
}

void pqa_frame(pqa_lane *lane, unsigned segment, const uint8_t *bytes, size_t len,
               pqa_sequel sequel) {
    size_t done = 0;
    do {
        size_t part = len - done < PQA_WIRE_SEGMENT_BYTES ? len - done : PQA_WIRE_SEGMENT_BYTES;
        bool is_final = done + part == len;
        lane->words[lane->count++] =
            PQA_PUT(HEADER_KIND, segment) | PQA_PUT(HEADER_LENGTH, part) |
            PQA_PUT(HEADER_END_OF_TYPE, is_final && sequel != PQA_MORE_OF_FIELD) |
            PQA_PUT(HEADER_LAST_SEGMENT, is_final && sequel == PQA_END_OF_PACKET);
        if (part > 0) {
            lane->words[lane->count + words_for(part) - 1] = 0;
            memcpy(lane->words + lane->count, bytes + done, part);
        }
        lane->count += words_for(part);
        done += part;
    } while (done < len);
    lane->last = sequel == PQA_END_OF_PACKET;
}

bool pqa_unframe(uint8_t *bytes, size_t len, unsigned segment, const uint64_t *words,
                 size_t count) {
    size_t at = 0;
    size_t done = 0;
    bool ended = segment == 0;
    while (!ended && at < count) {
        uint64_t header = words[at++];
        size_t part = PQA_GET(HEADER_LENGTH, header);
        ended = PQA_GET(HEADER_END_OF_TYPE, header);
        if (PQA_GET(HEADER_KIND, header) != segment || part > len - done ||
            PQA_GET(HEADER_LAST_SEGMENT, header) != ended || words_for(part) > count - at ||
            (!ended && part % PQA_WIRE_WORD_BYTES != 0))
            return false;
        memcpy(bytes + done, words + at, part);
        at += words_for(part);
        done += part;
    }
    return ended && done == len && at == count;
}
