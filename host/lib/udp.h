// The transport to a core on a board, behind rtl/board/ethernet/pqa_ethernet_logic.sv.
#ifndef PQA_UDP_H
#define PQA_UDP_H

#include "transport.h"

// Becomes the host of the board at HOST or HOST:PORT. A timeout of 0 selects the default.
pqa_status pqa_udp_open(pqa_transport **transport, pqa_error *error, const char *name,
                        uint32_t timeout_ms);

#endif
