// A check of batches that the tests of sim and of mmio share.
#ifndef PQA_TESTS_STREAMS_H
#define PQA_TESTS_STREAMS_H

#include "check.h"

// Runs each batch call of a KEM on the device and on the CPU, with more items than a queue holds
// and some bad keys and ciphertexts among them. Verdicts, outputs and coins must agree.
void check_streams_against_cpu(pqa_device *device, const char *set_name);

#endif
