// The checksum of both links to a board.
#ifndef PQA_CRC32_H
#define PQA_CRC32_H

#include <stddef.h>
#include <stdint.h>

// CRC-32 as zlib computes it. The bytes may be secret, so it uses no table.
uint32_t pqa_crc32(const void *data, size_t len);

#endif
