// The two ways in which the pieces of a direct request move: by the DMA engine, or by the CPU.
#ifndef PQA_DRIVER_PIECES_H
#define PQA_DRIVER_PIECES_H

#include "driver/direct.h"

static inline uint32_t pqa_direct_now_ms(const pqa_direct *direct) {
    return direct->system->now_ms(direct->system->context);
}

// ---- The DMA engine: litex_soc/pqa_wishbone_dma.sv ----

// ID, CONTROL and STATE have the wrapper's offsets, and its fields but for those named here.
enum { PQA_DMA_MAGIC = 0x5044, PQA_DMA_VERSION = 1, PQA_DMA_PIECE_BYTES = 0xffffff };
enum { PQA_DMA_REG_ADDRESS = 0x10, PQA_DMA_REG_PIECE = 0x20, PQA_DMA_PIECE_LAST_LSB = 31 };
enum { PQA_DMA_CONTROL_FLUSH = 4, PQA_DMA_STATE_OVERRUN = 4 };

// ---- The CPU: pieces.c ----

void pqa_clear_pieces(pqa_direct *direct);
// Serves all streams until the status has been read. An input's final piece ends its packet.
pqa_result pqa_move_pieces(pqa_direct *direct);

#endif
