// Shares one device among the threads of a process, and among all that it forks afterwards.
#ifndef PROVIDER_QUEUE_H
#define PROVIDER_QUEUE_H

#include "request.h"

typedef struct queue queue;

// The process's one queue for this device, which lasts as long as it does. The device is not
// touched yet. NULL if there is no memory.
queue *queue_for(const char *device_name, uint32_t timeout_ms);

// Waits until the request has its status.
void queue_run(queue *self, request *wanted);

// If this process has a device open, zeroises and releases it. The queues remain usable.
void queue_release_devices(void);

#endif
