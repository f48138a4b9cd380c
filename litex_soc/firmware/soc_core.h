// The SoC's core, through either half of the driver: core_direct.c or core_queue.c.
#ifndef PQA_LITEX_SOC_CORE_H
#define PQA_LITEX_SOC_CORE_H

#include "driver/driver.h"
#include "soc_runtime.h"

// Longer than any operation of the examples, even at the simulator's nominal 1 MHz.
enum { CORE_TIMEOUT_MS = 1000 };

pqa_result core_open(uint32_t timeout_ms);
// The core is ready for another request after any result.
pqa_result core_run(pqa_request *request);
pqa_result core_zeroise(void);

#endif
