// The transport to a core on a board, behind rtl/board/pqa_link.sv.
#ifndef PQA_SERIAL_H
#define PQA_SERIAL_H

#include "transport.h"

// Opens and locks the port PATH or PATH@BAUD, finds the link, and zeroises the core. A timeout of 0
// selects the default.
pqa_status pqa_serial_open(pqa_transport **transport, pqa_error *error, const char *name,
                           uint32_t timeout_ms);

#endif
