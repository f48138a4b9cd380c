// Running a batch whose arguments have been checked, with all that the engines leave to the
// library.
#ifndef PQA_RUN_H
#define PQA_RUN_H

#include "device.h"

// Chooses the engine, runs the items and adds them to the device's report. Gives PQA_OK if every
// item has reached a verdict.
pqa_status pqa_run(pqa_device *device, pqa_batch *batch, pqa_input coins);

// The pairwise check, where the set needs it and the device does not skip it. The first is for a
// key that has just been loaded from `sk`. The second fails the items of a finished batch of
// decapsulations whose own keys do not pass.
pqa_status pqa_check_loaded_key(pqa_key *key, const uint8_t *sk);
pqa_status pqa_check_own_keys(pqa_device *device, pqa_batch *batch);

#endif
