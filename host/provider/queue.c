// Callers leave their requests in slots of shared memory. One thread of one process, the server,
// has the device open, and runs all that waits as batches. A caller that finds no server starts
// one, which ends when it has been idle for a while, or before its process forks or exits. So no
// child inherits an open device.
//
// Any process may be killed at any moment. Hence the mutexes are robust, and waits use semaphores:
// a condition variable whose waiter has died can block everybody.
#include "queue.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#include "runner.h"

enum {
    SLOTS = MOST_REQUESTS,
    // How soon a waiting caller notices that the server was killed.
    SERVER_CHECK_MS = 100,
    // Well below the silence after which a board wipes itself.
    SERVER_IDLE_MS = 1000,
};

typedef struct {
    pthread_mutex_t caller;
    atomic_bool is_waiting; // while it is set, only the server touches the request
    sem_t wake_caller;
    request request;
} slot;

typedef struct {
    pthread_mutex_t server;
    bool may_be_open; // under that mutex. A server that finds it set follows one that was killed
    sem_t wake_server;
    atomic_uint next_to_wait_for;
    slot slots[SLOTS];
} shared_part;

struct queue {
    queue *next;
    shared_part *shared;
    uint32_t timeout_ms;
    // This process's thread, which is the server or has tried to be.
    bool has_thread;
    pthread_t thread;
    atomic_bool must_stop, has_stopped;
    char device_name[];
};

// Guards the list, and the starting and joining of threads. No server takes it.
static pthread_mutex_t process_lock = PTHREAD_MUTEX_INITIALIZER;
static queue *queues;

// Takes the result of locking. Whatever a dead owner leaves behind is valid.
static bool is_locked(pthread_mutex_t *mutex, int result) {
    return result == 0 || (result == EOWNERDEAD && pthread_mutex_consistent(mutex) == 0);
}

static bool try_lock(pthread_mutex_t *mutex) {
    return is_locked(mutex, pthread_mutex_trylock(mutex));
}

// False if the time has run out.
static bool wait_for(sem_t *semaphore, long ms) {
    struct timespec end;
    clock_gettime(CLOCK_REALTIME, &end);
    const long ns = end.tv_nsec + ms * 1000000;
    end = (struct timespec){end.tv_sec + ns / 1000000000, ns % 1000000000};
    return sem_timedwait(semaphore, &end) == 0 || errno == EINTR;
}

// ---- The server ----

// Runs slot `first` with all later ones that can join it.
static void serve_batch(shared_part *shared, runner *device, size_t first) {
    slot *members[SLOTS] = {&shared->slots[first]};
    request *requests[SLOTS] = {&members[0]->request};
    size_t count = 1;
    for (size_t i = 1; i < SLOTS; i++) {
        slot *other = &shared->slots[(first + i) % SLOTS];
        if (other->is_waiting && runner_may_batch(requests[0], &other->request)) {
            members[count] = other;
            requests[count++] = &other->request;
        }
    }
    runner_run(device, requests, count);
    for (size_t i = 0; i < count; i++) {
        members[i]->is_waiting = false;
        sem_post(&members[i]->wake_caller);
    }
}

// The slots take turns to lead a batch, so that no kind of request starves another.
static void serve_until_idle(queue *self, runner *device) {
    shared_part *shared = self->shared;
    do {
        for (size_t i = 0; i < SLOTS && !self->must_stop; i++)
            if (shared->slots[i].is_waiting)
                serve_batch(shared, device, i);
    } while (!self->must_stop && wait_for(&shared->wake_server, SERVER_IDLE_MS));
}

// A caller wipes its own slot, unless it was killed. An answer then stays there with its secrets.
static void wipe_abandoned_slots(shared_part *shared) {
    for (slot *each = shared->slots; each < shared->slots + SLOTS; each++) {
        if (!try_lock(&each->caller))
            continue;
        if (!each->is_waiting && each->request.set)
            pqa_wipe(&each->request, sizeof each->request);
        pthread_mutex_unlock(&each->caller);
    }
}

static void *serve(void *argument) {
    queue *self = argument;
    shared_part *shared = self->shared;
    if (!try_lock(&shared->server)) {
        self->has_stopped = true;
        return NULL;
    }
    runner device = {.device_name = self->device_name,
                     .timeout_ms = self->timeout_ms,
                     .follows_dead_owner = shared->may_be_open};
    shared->may_be_open = true;
    serve_until_idle(self, &device);
    runner_close(&device);
    wipe_abandoned_slots(shared);
    shared->may_be_open = false;
    self->has_stopped = true;
    pthread_mutex_unlock(&shared->server);
    // One of these callers starts the next server.
    for (size_t i = 0; i < SLOTS; i++)
        if (shared->slots[i].is_waiting)
            sem_post(&shared->slots[i].wake_caller);
    return NULL;
}

// ---- Starting and stopping it, under process_lock ----

static void stop_thread(queue *self) {
    if (!self->has_thread)
        return;
    self->must_stop = true;
    sem_post(&self->shared->wake_server);
    pthread_join(self->thread, NULL);
    self->has_thread = self->must_stop = self->has_stopped = false;
}

// The program's signals stay with its own threads.
static bool start_thread(queue *self) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    self->has_thread = pthread_create(&self->thread, NULL, serve, self) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return self->has_thread;
}

static void lock_and_stop_all(void) {
    pthread_mutex_lock(&process_lock);
    for (queue *each = queues; each; each = each->next)
        stop_thread(each);
}

static void unlock_process(void) {
    pthread_mutex_unlock(&process_lock);
}

// Also at exit: OpenSSL does not tear down a provider of which the program still holds a key.
__attribute__((destructor)) void queue_release_devices(void) {
    lock_and_stop_all();
    unlock_process();
}

// ---- Callers ----

// Gives a request that is waiting its status, if there is no server and none can be started.
static void ensure_server(queue *self, slot *mine) {
    pthread_mutex_t *server = &self->shared->server;
    pthread_mutex_lock(&process_lock);
    if (self->has_stopped)
        stop_thread(self);
    if (!self->has_thread && try_lock(server)) {
        pthread_mutex_unlock(server);
        if (!start_thread(self) && try_lock(server)) {
            mine->request.status = PQA_ERR_SYSTEM;
            snprintf(mine->request.error, sizeof mine->request.error, "cannot start a thread");
            mine->is_waiting = false;
            pthread_mutex_unlock(server);
        }
    }
    unlock_process();
}

static void await_answer(queue *self, slot *mine) {
    while (mine->is_waiting) {
        ensure_server(self, mine);
        wait_for(&mine->wake_caller, SERVER_CHECK_MS);
    }
}

static slot *take_slot(shared_part *shared) {
    for (size_t i = 0; i < SLOTS; i++)
        if (try_lock(&shared->slots[i].caller))
            return &shared->slots[i];
    slot *busy = &shared->slots[shared->next_to_wait_for++ % SLOTS];
    return is_locked(&busy->caller, pthread_mutex_lock(&busy->caller)) ? busy : NULL;
}

void queue_run(queue *self, request *wanted) {
    slot *mine = take_slot(self->shared);
    if (!mine) {
        wanted->status = PQA_ERR_SYSTEM;
        snprintf(wanted->error, sizeof wanted->error, "cannot lock the device's queue");
        return;
    }
    // The request of a caller that was killed may still be in the server's hands.
    await_answer(self, mine);
    mine->request = *wanted;
    mine->is_waiting = true;
    sem_post(&self->shared->wake_server);
    await_answer(self, mine);
    *wanted = mine->request;
    pqa_wipe(&mine->request, sizeof mine->request);
    pthread_mutex_unlock(&mine->caller);
}

// ---- Making a queue ----

static bool make_shareable(pthread_mutex_t *mutex, sem_t *semaphore) {
    pthread_mutexattr_t kind;
    if (pthread_mutexattr_init(&kind) != 0)
        return false;
    const bool is_made = pthread_mutexattr_setpshared(&kind, PTHREAD_PROCESS_SHARED) == 0 &&
                         pthread_mutexattr_setrobust(&kind, PTHREAD_MUTEX_ROBUST) == 0 &&
                         pthread_mutex_init(mutex, &kind) == 0 && sem_init(semaphore, 1, 0) == 0;
    pthread_mutexattr_destroy(&kind);
    return is_made;
}

static shared_part *new_shared_part(void) {
    shared_part *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return NULL;
    bool is_made = make_shareable(&shared->server, &shared->wake_server);
    for (size_t i = 0; is_made && i < SLOTS; i++)
        is_made = make_shareable(&shared->slots[i].caller, &shared->slots[i].wake_caller);
    if (is_made)
        return shared;
    munmap(shared, sizeof *shared);
    return NULL;
}

static queue *add_queue(const char *device_name, uint32_t timeout_ms) {
    const size_t name_bytes = strlen(device_name) + 1;
    queue *self = calloc(1, sizeof *self + name_bytes);
    shared_part *shared = self ? new_shared_part() : NULL;
    if (!shared) {
        free(self);
        return NULL;
    }
    self->shared = shared;
    memcpy(self->device_name, device_name, name_bytes);
    self->timeout_ms = timeout_ms;
    self->next = queues;
    return queues = self;
}

static bool watches_forks;

// The library's own handler locks the simulator. It is older, so it runs after this one.
static void watch_forks(void) {
    watches_forks = pthread_atfork(lock_and_stop_all, unlock_process, unlock_process) == 0;
}

queue *queue_for(const char *device_name, uint32_t timeout_ms) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (pthread_once(&once, watch_forks) != 0 || !watches_forks)
        return NULL;
    pthread_mutex_lock(&process_lock);
    queue *found = queues;
    while (found && strcmp(found->device_name, device_name) != 0)
        found = found->next;
    if (!found)
        found = add_queue(device_name, timeout_ms);
    unlock_process();
    return found;
}
