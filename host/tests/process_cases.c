// The library within a process: interrupts, signals, forks and threads.
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tap.h"

// Longer than a segment, so that the core has begun on it.
static const uint8_t long_message[70000];

// ---- Interrupts ----

static pqa_device *interrupted_device;

static void on_signal(int number) {
    (void)number;
    // NOLINTNEXTLINE(bugprone-signal-handler,cert-msc54-cpp,cert-sig30-c): the header promises it.
    pqa_device_interrupt(interrupted_device);
}

static void raise_signal(void) {
    CHECK(raise(SIGUSR1) == 0);
}

TEST(a_signal_stops_a_running_batch_and_zeroises) {
    enum { COUNT = 8 };
    tap link;
    party who = make_party(open_tapped(&link), KEM);
    uint8_t ct[COUNT * 208], ss[COUNT * SECRET_BYTES];
    interrupted_device = who.device;
    CHECK(signal(SIGUSR1, on_signal) != SIG_ERR);
    link.on_status = raise_signal;
    link.statuses = 0;
    EXPECT(PQA_ERR_INTERRUPTED,
           pqa_encaps_batch(who.public_key, COUNT, ct, sizeof ct, ss, sizeof ss, NULL, 0));
    CHECK(link.statuses == 1 && link.zeroises == 1 && error_has(who.device, "interrupted"));
    CHECK(is_zero(ct, sizeof ct) && is_zero(ss, sizeof ss));

    link.on_status = NULL;
    EXPECT(PQA_ERR_INTERRUPTED, pqa_decaps(who.private_key, SS(who), CT(who)));
    CHECK(link.statuses == 1);
    pqa_device_resume(who.device);
    check_round_trip(&who);
    CHECK(pqa_last_report(who.device)->key_loads == 1);
    dismiss(&who);
}

TEST(an_interrupt_between_calls_ends_the_open_message_and_zeroises) {
    tap link;
    party who = make_party(open_tapped(&link), SIGNER);
    SUCCEED(pqa_sign_begin(who.private_key, NULL, 0));
    SUCCEED(pqa_message_update(who.private_key, long_message, sizeof long_message));
    pqa_device_interrupt(who.device);
    EXPECT(PQA_ERR_INTERRUPTED, pqa_message_update(who.private_key, long_message, 1));
    CHECK(link.zeroises == 1);
    pqa_device_resume(who.device);
    check_round_trip(&who);

    pqa_device_interrupt(who.device);
    pqa_device_close(who.device);
    CHECK(link.zeroises == 2);
    free_keys(&who);
}

// An endless input, on which the third read brings an interrupt.
static int read_endlessly(void *context, uint8_t *data, size_t room, size_t *got) {
    unsigned *reads = context;
    if (++*reads == 3)
        pqa_device_interrupt(interrupted_device);
    memset(data, 0, *got = room);
    return 0;
}

static int write_nowhere(void *context, const uint8_t *data, size_t len) {
    (void)context, (void)data, (void)len;
    return 0;
}

TEST_EACH_DEVICE(an_interrupt_ends_a_stream) {
    party who = make_party(open_device(device_name, 0), KEM);
    unsigned reads = 0;
    interrupted_device = who.device;
    EXPECT(
        PQA_ERR_INTERRUPTED,
        pqa_seal_stream(who.public_key, &(pqa_io){&reads, read_endlessly, write_nowhere}, NULL, 0));
    CHECK(reads == 3);
    dismiss(&who);
}

// ---- Forks ----

static void await_child(pid_t child) {
    int status;
    CHECK(child > 0 && waitpid(child, &status, 0) == child);
    CHECK(WIFEXITED(status) && WEXITSTATUS(status) == 0);
}

// Rainbow's salt is in its signature, so equal coins would give equal signatures.
TEST_EACH_DEVICE(children_that_finish_one_open_message_use_different_coins) {
    enum { CHILDREN = 2 };
    const pqa_set *set = pqa_set_find("rainbow-17-12-12");
    static uint8_t pk[1 << 15], sk[1 << 15];
    const size_t len = set->signature_bytes;
    pqa_device *maker = open_device("cpu", 0), *device = open_device(device_name, 0);
    pqa_key *key;
    CHECK(set->public_key_bytes <= sizeof pk && set->private_key_bytes <= sizeof sk);
    SUCCEED(pqa_keygen(maker, pk, set->public_key_bytes, sk, set->private_key_bytes, set, NULL, 0));
    SUCCEED(pqa_key_load_private(device, &key, set, sk, set->private_key_bytes));
    uint8_t *sigs =
        mmap(NULL, CHILDREN * len, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    CHECK(sigs != MAP_FAILED);
    // This fills the pool of random bytes.
    SUCCEED(pqa_sign(key, sigs, len, NULL, 0, NULL, 0));

    SUCCEED(pqa_sign_begin(key, NULL, 0));
    SUCCEED(pqa_message_update(key, long_message, sizeof long_message));
    for (size_t i = 0; i < CHILDREN; i++) {
        const pid_t child = fork();
        if (child == 0)
            _exit(pqa_sign_finish(key, sigs + i * len, len));
        await_child(child);
    }
    CHECK(memcmp(sigs, sigs + len, len) != 0);
    pqa_key_free(key);
    pqa_device_close(device);
    pqa_device_close(maker);
}

static void start_and_close_a_model(void) {
    pqa_device *device = open_device("sim:hppk-hls", 0);
    unsigned operations;
    SUCCEED(pqa_device_rtl_operations(device, &operations, pqa_set_find(KEM)));
    pqa_device_close(device);
}

static void *keep_opening(void *is_over) {
    while (!*(atomic_bool *)is_over)
        start_and_close_a_model();
    return NULL;
}

TEST(a_child_opens_sim_whatever_another_thread_was_doing) {
    enum { CHILDREN = 12, HANG_SECONDS = 120 };
    atomic_bool is_over = false;
    pthread_t other;
    CHECK(pthread_create(&other, NULL, keep_opening, &is_over) == 0);
    for (unsigned i = 0; i < CHILDREN; i++) {
        const pid_t child = fork();
        if (child == 0) {
            alarm(HANG_SECONDS);
            start_and_close_a_model();
            _exit(0);
        }
        await_child(child);
    }
    is_over = true;
    CHECK(pthread_join(other, NULL) == 0);
}
