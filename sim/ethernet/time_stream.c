// Runs one batch through the library, the Ethernet link's RTL and a core, and checks every result
// against the cpu device. Prints its simulated rate and its measured cost to the host, as JSON.
#include <stdlib.h>
#include <string.h>

#include "board_process.h"
#include "timed_socket.h"

// The best replay counts, since only a disturbance can make one slower.
enum { REPLAYS = 15, PATIENT_MS = 600000, EXIT_USAGE = 2 };

typedef enum { ENCAPS_FRESH, ENCAPS_LOADED, DECAPS_LOADED, WORKS } work_kind;
static const char *const work_names[WORKS] = {"encaps-fresh", "encaps-loaded", "decaps-loaded"};

typedef struct {
    uint8_t *data;
    size_t len;
} buffer;

// Each buffer has `count` items. With a loaded key, only the first pair is used.
typedef struct {
    const pqa_set *set;
    size_t count;
    buffer pk, sk, ct, ss;
} workload;

#define WHOLE(buffer) (buffer).data, (buffer).len

static void check(const pqa_device *device, pqa_status status) {
    if (status != PQA_OK)
        pqa_board_fail(pqa_last_error(device));
}

static buffer allocate(size_t count, size_t len) {
    const buffer made = {calloc(count, len), count * len};
    if (!made.data)
        pqa_board_fail("out of memory");
    return made;
}

static pqa_device *open_device(const char *name, uint32_t flags) {
    const pqa_options options = {.size = sizeof options, .flags = flags, .timeout_ms = PATIENT_MS};
    char error[PQA_ERROR_BYTES];
    pqa_device *device;
    if (pqa_device_open(&device, error, sizeof error, name, &options) != PQA_OK)
        pqa_board_fail(error);
    return device;
}

// Only the batch is metered, and not the loading of a key. The coins are the system's.
static pqa_meters run_batch(pqa_device *device, const workload *work, work_kind kind) {
    const pqa_set *set = work->set;
    pqa_key *key = NULL;
    if (kind == ENCAPS_LOADED)
        check(device, pqa_key_load_public(device, &key, set, work->pk.data, set->public_key_bytes));
    if (kind == DECAPS_LOADED)
        check(device,
              pqa_key_load_private(device, &key, set, work->sk.data, set->private_key_bytes));
    const pqa_meters before = pqa_timed_meters();
    if (kind == ENCAPS_FRESH)
        check(device, pqa_encaps_with_key_batch(device, work->count, NULL, WHOLE(work->ct),
                                                WHOLE(work->ss), set, WHOLE(work->pk), NULL, 0));
    else if (kind == ENCAPS_LOADED)
        check(device,
              pqa_encaps_batch(key, work->count, WHOLE(work->ct), WHOLE(work->ss), NULL, 0));
    else
        check(device, pqa_decaps_batch(key, work->count, NULL, WHOLE(work->ss), WHOLE(work->ct)));
    const pqa_meters after = pqa_timed_meters();
    pqa_key_free(key);
    return (pqa_meters){
        after.simulated_us - before.simulated_us, after.bytes_to_board - before.bytes_to_board,
        after.bytes_from_board - before.bytes_from_board, after.host_us - before.host_us};
}

static pqa_meters run_on_board(const workload *work, work_kind kind) {
    memset(work->ss.data, 0, work->ss.len);
    pqa_device *board = open_device("udp:simulated", PQA_REQUIRE_RTL | PQA_SKIP_KEY_CHECK);
    const pqa_meters meters = run_batch(board, work, kind);
    pqa_device_close(board);
    return meters;
}

static void check_secrets(pqa_device *cpu, const workload *work, work_kind kind) {
    workload again = *work;
    again.ss = allocate(work->count, work->set->secret_bytes);
    if (kind == ENCAPS_FRESH)
        check(cpu, pqa_decaps_with_key_batch(cpu, work->count, NULL, WHOLE(again.ss), work->set,
                                             WHOLE(work->sk), WHOLE(work->ct)));
    else
        run_batch(cpu, &again, DECAPS_LOADED);
    if (memcmp(again.ss.data, work->ss.data, work->ss.len) != 0)
        pqa_board_fail("a secret from the board is not that of the cpu device");
    free(again.ss.data);
}

static double least_host_us(const workload *work, work_kind kind, bool uses_kernel) {
    double least = 0;
    for (unsigned i = 0; i < REPLAYS; i++) {
        pqa_timed_replay(uses_kernel);
        const double took = run_on_board(work, kind).host_us;
        least = i == 0 || took < least ? took : least;
    }
    return least;
}

// sim/ethernet/rates.py runs this, and checks the numbers that it gives.
int main(int argc, char **argv) {
    enum { SET = 1, WORK, COUNT, CLOCK_KHZ, LATENCY_US, ARGUMENTS };
    const pqa_set *set = argc == ARGUMENTS ? pqa_set_find(argv[SET]) : NULL;
    work_kind kind = 0;
    while (set && kind < WORKS && strcmp(work_names[kind], argv[WORK]) != 0)
        kind++;
    if (!set || kind == WORKS) {
        fputs("usage: time-stream SET WORK COUNT CLOCK_KHZ LATENCY_US\n", stderr);
        return EXIT_USAGE;
    }
    const size_t count = strtoul(argv[COUNT], NULL, 10);
    const workload work = {set,
                           count,
                           allocate(count, set->public_key_bytes),
                           allocate(count, set->private_key_bytes),
                           allocate(count, set->ciphertext_bytes),
                           allocate(count, set->secret_bytes)};
    pqa_device *cpu = open_device("cpu", 0);
    check(cpu, pqa_keygen_batch(cpu, count, WHOLE(work.pk), WHOLE(work.sk), set, NULL, 0));
    if (kind == DECAPS_LOADED)
        run_batch(cpu, &work, ENCAPS_LOADED);

    pqa_timed_simulate(pqa_board_model(set->core), strtoul(argv[CLOCK_KHZ], NULL, 10),
                       strtod(argv[LATENCY_US], NULL));
    const pqa_meters simulated = run_on_board(&work, kind);
    check_secrets(cpu, &work, kind);
    const double items = (double)count, library_us = least_host_us(&work, kind, false);
    printf("{\"per_second\": %.1f, \"bytes_to_board\": %.1f, \"bytes_from_board\": %.1f, "
           "\"library_cpu_us\": %.2f, \"host_cpu_us\": %.2f}\n",
           items * 1e6 / simulated.simulated_us, simulated.bytes_to_board / items,
           simulated.bytes_from_board / items, library_us / items,
           least_host_us(&work, kind, true) / items);
    pqa_device_close(cpu);
    free(work.pk.data), free(work.sk.data), free(work.ct.data), free(work.ss.data);
    return 0;
}
