// Keeps a core's queue full of operations whose count of coins varies.
//
// A core overlaps only requests that take a fixed count. So each item goes as a single attempt, and
// the retries are made here. docs/integrate/hardware-api.md, "Single attempts", has the protocol.
#ifndef PQA_ATTEMPTS_H
#define PQA_ATTEMPTS_H

#include "core.h"

// Runs items from `batch->done` on, with the key already in its slot. It does nothing for a core or
// an operation without single attempts. It also stops short, with PQA_OK and an idle core, at an
// item that keeps failing or lacks coins: a whole request then finds the exact cause.
pqa_status pqa_run_attempts(pqa_core *core, pqa_batch *batch);

#endif
