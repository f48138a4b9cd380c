// Runs on any core: prints the numbers of its sets.
#include "soc_core.h"

void soc_main(void) {
    _Alignas(4) uint8_t identity[PQA_WIRE_IDENTITY_BYTES];
    pqa_request request = {.opcode = PQA_OPCODE_IDENTIFY,
                           .public_out = {identity, sizeof identity}};
    soc_require(core_open(CORE_TIMEOUT_MS) == PQA_RESULT_OK, "the core opens");
    soc_require(core_run(&request) == PQA_RESULT_OK, "the core says what it is");

    const uint8_t *bitmap = identity + PQA_WIRE_WORD_BYTES;
    soc_print("the core has the sets");
    for (unsigned set = 0; set <= UINT8_MAX; set++)
        if (bitmap[set / 8] >> set % 8 & 1)
            soc_print_number(set, 4);
    soc_print("\n");
}
