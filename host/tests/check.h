// The host's C tests. `cases NAME [ARGUMENT]` runs one, and test_library.py finds them by these
// macros. A failed check ends the process.
#ifndef PQA_TESTS_CHECK_H
#define PQA_TESTS_CHECK_H

#include <stdbool.h>
#include <string.h>

#include "cpu/tests/src/inputs.h"
#include "pqaccel.h"

void register_case(const char *name, void (*body)(const char *argument));

#define CASE(name, parameter)                                                                      \
    static void name(const char *(parameter));                                                     \
    __attribute__((constructor)) static void register_##name(void) {                               \
        register_case(#name, name);                                                                \
    }                                                                                              \
    static void name(__attribute__((unused)) const char *(parameter))

#define TEST(name) CASE(name, nothing)
#define TEST_EACH_DEVICE(name) CASE(name, device_name)
// The sets whose keys fit a `party`.
#define TEST_EACH_SET(name) CASE(name, set_name)
// `family` is the name of a file in api/schemes/.
#define TEST_EACH_SET_OF(family, name) CASE(name, set_name)
#define TEST_EACH_SET_WITH_A_CORE_OF(family, name) CASE(name, set_name)

_Noreturn void fail_check(const char *file, int line, const char *text);
void expect_status(const char *file, int line, pqa_status found, pqa_status expected);

#define CHECK(condition) ((condition) ? (void)0 : fail_check(__FILE__, __LINE__, #condition))
#define EXPECT(status, call) expect_status(__FILE__, __LINE__, call, status)
#define SUCCEED(call) EXPECT(PQA_OK, call)

bool is_zero(const void *data, size_t len);
bool error_has(const pqa_device *device, const char *words);

pqa_device *open_device(const char *name, uint32_t flags);

// A key pair on a device, with room for what it makes.
typedef struct {
    pqa_device *device;
    const pqa_set *set;
    pqa_key *public_key;
    pqa_key *private_key;
    uint8_t pk[BUFFER_BYTES];
    uint8_t sk[2 * BUFFER_BYTES];
    uint8_t ct[BUFFER_BYTES];
    uint8_t sig[BUFFER_BYTES];
    uint8_t ss[SECRET_BYTES];
} party;

// One of its buffers, as the pair of arguments that the library takes.
#define PK(who) (who).pk, (who).set->public_key_bytes
#define SK(who) (who).sk, (who).set->private_key_bytes
#define CT(who) (who).ct, (who).set->ciphertext_bytes
#define SIG(who) (who).sig, (who).set->signature_bytes
#define SS(who) (who).ss, (who).set->secret_bytes

#define KEM "hppk-kem-64-m2"
#define SIGNER "hppk-ds-64"

party make_party(pqa_device *device, const char *set_name);
// Encapsulates and decapsulates, or signs and verifies.
void check_round_trip(party *who);
void free_keys(party *who);
// Also closes the device.
void dismiss(party *who);

#endif
