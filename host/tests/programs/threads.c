// threads DEVICE SET... runs each set's operations in two threads at once, each with its own
// handle. `threads shared SET...` gives both one cpu handle, which ThreadSanitizer must object to.
#include <pqaccel.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 2, ROUNDS = 2, MESSAGE_BYTES = 100, LARGE_KEY_BYTES = 1 << 18 };

static const pqa_options options = {.size = sizeof options, .flags = PQA_ALLOW_INSECURE};
static char **arguments;
static pqa_device *shared;
static pthread_barrier_t together;

static void require(int condition, const char *message) {
    if (condition)
        return;
    fprintf(stderr, "failed: %s\n", message);
    _Exit(1);
}

static void succeed(const pqa_device *device, pqa_status status) {
    require(status == PQA_OK, pqa_last_error(device));
}

static void use_keys(pqa_device *device, const pqa_set *set, pqa_key *public_key,
                     pqa_key *private_key) {
    uint8_t message[MESSAGE_BYTES] = {1}, opened[MESSAGE_BYTES];
    size_t len = set->signature_bytes + pqa_sealed_bytes(set, sizeof message), opened_len;
    uint8_t *out = malloc(len);
    require(out != NULL, "out of memory");
    if (set->signature_bytes) {
        succeed(device, pqa_sign(private_key, out, len, message, sizeof message, NULL, 0));
        succeed(device, pqa_verify(public_key, message, sizeof message, out, len));
        require(pqa_verify(public_key, message, 1, out, len) == PQA_REFUSED, "a forgery passed");
    } else {
        succeed(device, pqa_seal(public_key, out, len, message, sizeof message, NULL, 0));
        succeed(device, pqa_open(private_key, opened, sizeof opened, &opened_len, out, len));
        require(memcmp(opened, message, sizeof message) == 0, "another message came out");
    }
    free(out);
}

static void run_set(pqa_device *device, const pqa_set *set) {
    require(set != NULL, "unknown set");
    size_t pk_len = set->public_key_bytes, sk_len = set->private_key_bytes;
    uint8_t *pk = malloc(pk_len + sk_len);
    require(pk != NULL, "out of memory");
    pqa_key *public_key, *private_key;
    // Under the sanitizer, simulating the making of a large key would take minutes.
    pqa_device *maker = device;
    if (pk_len > LARGE_KEY_BYTES)
        succeed(NULL, pqa_device_open(&maker, NULL, 0, "cpu", &options));
    succeed(maker, pqa_keygen(maker, pk, pk_len, pk + pk_len, sk_len, set, NULL, 0));
    if (maker != device)
        pqa_device_close(maker);
    succeed(device, pqa_key_load_public(device, &public_key, set, pk, pk_len));
    succeed(device, pqa_key_load_private(device, &private_key, set, pk + pk_len, sk_len));
    use_keys(device, set, public_key, private_key);
    pqa_ran_on place = strcmp(arguments[1], "sim") == 0 ? PQA_RAN_ON_RTL : PQA_RAN_ON_CPU;
    require(pqa_last_report(device)->ran_on == place, "it ran elsewhere");
    pqa_key_free(public_key);
    pqa_key_free(private_key);
    free(pk);
}

static void *work(void *unused) {
    for (char **name = arguments + 2; *name; name++) {
        for (int round = 0; round < ROUNDS; round++) {
            pqa_device *device = shared;
            pthread_barrier_wait(&together);
            if (!shared)
                succeed(NULL, pqa_device_open(&device, NULL, 0, arguments[1], &options));
            run_set(device, pqa_set_find(*name));
            if (!shared)
                pqa_device_close(device);
        }
    }
    return unused;
}

int main(int argc, char **argv) {
    require(argc > 2, "usage: threads DEVICE SET...");
    arguments = argv;
    if (strcmp(argv[1], "shared") == 0)
        succeed(NULL, pqa_device_open(&shared, NULL, 0, "cpu", &options));
    pthread_t threads[THREADS];
    require(pthread_barrier_init(&together, NULL, THREADS) == 0, "no barrier");
    for (int i = 0; i < THREADS; i++)
        require(pthread_create(&threads[i], NULL, work, NULL) == 0, "no thread");
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    pqa_device_close(shared);
    return 0;
}
