#include "ntru_trits.h"

#include "ntru/ntru.h"
#include "sets.h"

enum { TRITS_TAG = 0xfe, POSITION_BITS = 11, TRITS_PER_BYTE = 5 };

buffer list_to_trits(const pqa_set *set, buffer sk) {
    static const uint8_t powers[TRITS_PER_BYTE] = {1, 3, 9, 27, 81};
    const size_t d = ntru_set_of(pqa_set_entry_of(set)->wire_id)->d, start = set->public_key_bytes;
    const buffer long_sk = allocate(set->long_private_key_bytes);
    uint16_t list[2 * NTRU_MAX_D];
    ntru_unpack(list, POSITION_BITS, sk.data + start, 2 * d);
    memset(long_sk.data, 0, long_sk.len);
    memcpy(long_sk.data, sk.data, start);
    long_sk.data[0] = TRITS_TAG;
    for (size_t i = 0; i < 2 * d; i++)
        long_sk.data[start + list[i] / TRITS_PER_BYTE] +=
            (1 + i / d) * powers[list[i] % TRITS_PER_BYTE];
    return long_sk;
}

bool trits_to_list(buffer sk, const pqa_set *set, buffer long_sk) {
    const size_t d = ntru_set_of(pqa_set_entry_of(set)->wire_id)->d, start = set->public_key_bytes;
    uint16_t list[2 * NTRU_MAX_D];
    size_t found[2] = {0, 0};
    for (size_t at = start; at < long_sk.len; at++) {
        unsigned rest = long_sk.data[at];
        for (size_t k = 0; rest > 0; k++, rest /= 3) {
            if (rest % 3 == 0)
                continue;
            const size_t sign = rest % 3 - 1;
            if (k == TRITS_PER_BYTE || found[sign] == d)
                return false;
            list[sign * d + found[sign]++] = (uint16_t)(TRITS_PER_BYTE * (at - start) + k);
        }
    }
    if (long_sk.data[0] != TRITS_TAG || found[0] != d || found[1] != d)
        return false;
    memcpy(sk.data, long_sk.data, start);
    sk.data[0] = key_pair_of(set)->sk.data[0];
    ntru_pack(sk.data + start, POSITION_BITS, list, 2 * d);
    return true;
}
