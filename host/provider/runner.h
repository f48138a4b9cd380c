// Runs requests on one device of the library, as batches.
#ifndef PROVIDER_RUNNER_H
#define PROVIDER_RUNNER_H

#include <stdbool.h>

#include "request.h"

enum { MOST_REQUESTS = 32 };

// Set the first three fields, and leave the rest zero.
typedef struct {
    const char *device_name;
    uint32_t timeout_ms;
    bool follows_dead_owner; // whose lock on the device may outlast it for a moment

    pqa_device *device; // opened when a request needs it
    // The last signing key stays loaded, because a server signs with the same one again and again.
    struct {
        pqa_key *handle;
        const pqa_set *set;
        uint8_t sk[MOST_PRIVATE_KEY_BYTES];
        uint64_t used_ms;
    } signer;
} runner;

bool runner_may_batch(const request *first, const request *other);

// Gives each request its status. There are 1 to MOST_REQUESTS, and they may be batched.
void runner_run(runner *self, request *const *requests, size_t count);

// Zeroises the hardware and releases it. The runner can be used again.
void runner_close(runner *self);

#endif
