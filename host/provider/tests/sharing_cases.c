// Many callers on one device. The default provider checks that each got its own answer.
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cases.h"

// Seven callers in two batches put four in one. A crowd is more than the provider has slots.
enum { CALLERS = 7, SURVIVORS = 3, CROWD = 40 };

typedef struct {
    const char *name;
    pthread_barrier_t barrier;
} team;

static team *new_team(const char *name, unsigned callers) {
    team *made =
        mmap(NULL, sizeof *made, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pthread_barrierattr_t kind;
    CHECK(made != MAP_FAILED && pthread_barrierattr_init(&kind) == 0);
    CHECK(pthread_barrierattr_setpshared(&kind, PTHREAD_PROCESS_SHARED) == 0);
    CHECK(pthread_barrier_init(&made->barrier, &kind, callers) == 0);
    made->name = name;
    return made;
}

// With a key of its own. The team takes each step together, so that requests meet.
static void *take_part(void *argument) {
    team *all = argument;
    bytes text = ROOM, sent = ROOM, found = ROOM;
    pthread_barrier_wait(&all->barrier);
    EVP_PKEY *key = generate(OURS, all->name, NULL);
    pthread_barrier_wait(&all->barrier);
    if (strstr(all->name, "DSA")) {
        CHECK(sign(OURS, key, &text, &sent, NULL) && verify(THEIRS, key, &text, &sent, NULL));
        // About half of the signatures are spoilt, and must not fail the rest of their batch.
        const bool is_spoilt = text.data[0] & 1;
        sent.data[0] ^= is_spoilt;
        pthread_barrier_wait(&all->barrier);
        CHECK(verify(OURS, key, &text, &sent, NULL) == !is_spoilt);
    } else {
        CHECK(encapsulate(OURS, key, &text, &sent, NULL));
        CHECK(decapsulate(THEIRS, key, &found, &text) && are_same(&sent, &found));
        CHECK(encapsulate(THEIRS, key, &text, &sent, NULL));
        pthread_barrier_wait(&all->barrier);
        CHECK(decapsulate(OURS, key, &found, &text) && are_same(&sent, &found));
    }
    EVP_PKEY_free(key);
    return NULL;
}

static void run_threads(const char *name, unsigned count) {
    team *all = new_team(name, count);
    pthread_t threads[CROWD];
    for (size_t i = 0; i < count; i++)
        CHECK(pthread_create(&threads[i], NULL, take_part, all) == 0);
    for (size_t i = 0; i < count; i++)
        CHECK(pthread_join(threads[i], NULL) == 0);
}

static void make_a_key(const char *name) {
    EVP_PKEY_free(generate(OURS, name, NULL));
}

void threads_case(const char *name) {
    run_threads(name, CALLERS);
}

void crowd_case(const char *name) {
    run_threads(name, 1);
    run_threads(name, CROWD);
}

// A failed check then leaves no child waiting at a barrier.
static pid_t fork_worker(void) {
    const pid_t child = fork();
    CHECK(child > 0 || (child == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0));
    return child;
}

// The parent has the device open when it forks, and uses it again after the workers have gone.
void workers_case(const char *name) {
    make_a_key(name);
    team *all = new_team(name, CALLERS);
    for (size_t i = 0; i < CALLERS; i++)
        if (fork_worker() == 0) {
            take_part(all);
            exit(0);
        }
    for (int i = 0, status; i < CALLERS; i++)
        CHECK(wait(&status) > 0 && status == 0);
    make_a_key(name);
}

// The victim has the device open, and requests of its own and of the others in hand.
void killed_worker_case(const char *name) {
    team *pair = new_team(name, 2), *all = new_team(name, SURVIVORS + 1);
    const pid_t victim = fork_worker();
    if (victim == 0) {
        make_a_key(name);
        pthread_barrier_wait(&pair->barrier);
        for (;;)
            make_a_key(name);
    }
    pthread_barrier_wait(&pair->barrier);
    pthread_t threads[SURVIVORS];
    for (size_t i = 0; i < SURVIVORS; i++)
        CHECK(pthread_create(&threads[i], NULL, take_part, all) == 0);
    pthread_barrier_wait(&all->barrier);
    pthread_barrier_wait(&all->barrier);
    // Any moment must do. This one tends to be in the middle of a batch.
    usleep(20000);
    CHECK(kill(victim, SIGKILL) == 0);
    pthread_barrier_wait(&all->barrier);
    for (size_t i = 0; i < SURVIVORS; i++)
        CHECK(pthread_join(threads[i], NULL) == 0);
    CHECK(wait(NULL) == victim);
}

// A program that ends while it still holds a key, so that OpenSSL never unloads the provider.
void exit_case(const char *name) {
    static EVP_PKEY *volatile held;
    held = generate(OURS, name, NULL);
    CHECK(held);
}
