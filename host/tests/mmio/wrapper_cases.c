// The mmio driver, through the public header, against the Verilated AXI4-Lite wrapper.
#include <stdlib.h>
#include <sys/stat.h>

#include "bus.h"
#include "mmio_device.h"
#include "pqa_registers.h"
#include "tests/streams.h"

#define DECLARE(core) extern const pqa_model_calls pqa_model_##core;
#define LIST(core) &pqa_model_##core,
PQA_SIM_CORES(DECLARE)
static const pqa_model_calls *const models[] = {PQA_SIM_CORES(LIST) NULL};

typedef enum { FAILS, VANISHES, RESETS, MISHAPS } mishap;

typedef struct {
    bus *bus;
    unsigned longest_pause; // before an access, in cycles
    size_t accesses;
    size_t refusals;
    size_t mishap_at; // the access at which it begins, counted from 1
    mishap mishap;
} system_bus;

// Returns whether the access reaches the wrapper.
static bool begin_access(system_bus *self) {
    bus_wait(self->bus, random_below(self->longest_pause + 1));
    if (++self->accesses == self->mishap_at && self->mishap == RESETS)
        bus_reset(self->bus);
    return self->mishap_at == 0 || self->accesses < self->mishap_at || self->mishap == RESETS;
}

// Like a mapped access, neither reports SLVERR.
static int read_register(void *context, uint32_t offset, uint32_t *value) {
    system_bus *self = context;
    *value = UINT32_MAX;
    if (!begin_access(self))
        return self->mishap == FAILS;
    self->refusals += !bus_read(self->bus, offset, value);
    return 0;
}

static int write_register(void *context, uint32_t offset, uint32_t value) {
    system_bus *self = context;
    if (!begin_access(self))
        return self->mishap == FAILS;
    self->refusals += !bus_write(self->bus, offset, value);
    return 0;
}

static system_bus bus_for(const char *set_name) {
    const pqa_model_calls *const *model = models;
    while (*model && strcmp((*model)->core, pqa_set_find(set_name)->core) != 0)
        model++;
    CHECK(*model);
    return (system_bus){.bus = bus_new(*model)};
}

static pqa_device *open_on(system_bus *soc) {
    pqa_device *device;
    const pqa_registers registers = {soc, read_register, write_register};
    SUCCEED(pqa_device_open_registers(&device, NULL, 0, &registers, NULL));
    return device;
}

static uint8_t *allocate(size_t len) {
    uint8_t *bytes = calloc(1, len);
    CHECK(bytes);
    return bytes;
}

static size_t transcript_bytes(const pqa_set *set) {
    return set->public_key_bytes + set->private_key_bytes + set->ciphertext_bytes +
           2 * set->secret_bytes + set->signature_bytes;
}

// Leaves the ciphertext of the longest message in `ct`.
static void encrypt_and_decrypt(pqa_key *public_key, pqa_key *private_key, const pqa_set *set,
                                uint8_t *ct, pqa_bytes coins) {
    uint8_t message[BUFFER_BYTES];
    for (size_t length = 0; length <= set->max_message_bytes; length += set->max_message_bytes) {
        size_t found = 0;
        SUCCEED(pqa_encrypt(public_key, ct, set->ciphertext_bytes, coins.data, length,
                            coins.data + 1, coins.len - 1));
        SUCCEED(
            pqa_decrypt(private_key, message, sizeof message, &found, ct, set->ciphertext_bytes));
        CHECK(found == length && memcmp(message, coins.data, length) == 0);
    }
}

// Runs every operation of a set, and returns all the outputs end to end. Closes the device.
static uint8_t *transcript(pqa_device *device, const pqa_set *set, pqa_bytes coins,
                           pqa_ran_on place) {
    enum { MESSAGE_BYTES = 1001 };
    uint8_t *pk = allocate(transcript_bytes(set));
    uint8_t *sk = pk + set->public_key_bytes;
    uint8_t *out = sk + set->private_key_bytes;
    uint8_t *ss = out + set->ciphertext_bytes;
    pqa_key *public_key, *private_key;
    SUCCEED(pqa_keygen(device, pk, set->public_key_bytes, sk, set->private_key_bytes, set,
                       coins.data, coins.len));
    SUCCEED(pqa_key_load_public(device, &public_key, set, pk, set->public_key_bytes));
    SUCCEED(pqa_key_load_private(device, &private_key, set, sk, set->private_key_bytes));
    if (set->signature_bytes) {
        SUCCEED(pqa_sign(private_key, out, set->signature_bytes, coins.data, MESSAGE_BYTES,
                         coins.data + 1, coins.len - 1));
        SUCCEED(pqa_verify(public_key, coins.data, MESSAGE_BYTES, out, set->signature_bytes));
        EXPECT(PQA_REFUSED, pqa_verify(public_key, coins.data, 1, out, set->signature_bytes));
    } else {
        SUCCEED(pqa_encaps(public_key, out, set->ciphertext_bytes, ss, set->secret_bytes,
                           coins.data + 1, coins.len - 1));
        CHECK(pqa_last_report(device)->ran_on == place);
        SUCCEED(pqa_decaps(private_key, ss + set->secret_bytes, set->secret_bytes, out,
                           set->ciphertext_bytes));
    }
    if (set->max_message_bytes)
        encrypt_and_decrypt(public_key, private_key, set, out, coins);
    CHECK(pqa_last_report(device)->ran_on == place);
    pqa_key_free(public_key);
    pqa_key_free(private_key);
    pqa_device_close(device);
    return pk;
}

TEST_EACH_SET(gives_the_bytes_of_the_cpu) {
    enum { COIN_BYTES = 1 << 18 };
    const pqa_set *set = pqa_set_find(set_name);
    uint8_t *coins = allocate(COIN_BYTES);
    random_bytes(coins, COIN_BYTES);
    system_bus soc = bus_for(set_name);
    // A slow host fills the outputs and starves the inputs. It would take long over a large key.
    soc.longest_pause = set->public_key_bytes < BUFFER_BYTES ? 12 : 0;
    const pqa_bytes given = {coins, COIN_BYTES};
    uint8_t *expected = transcript(open_device("cpu", 0), set, given, PQA_RAN_ON_CPU);
    uint8_t *found = transcript(open_on(&soc), set, given, PQA_RAN_ON_RTL);
    CHECK(memcmp(expected, found, transcript_bytes(set)) == 0 && soc.refusals == 0);
    free(expected);
    free(found);
    free(coins);
    bus_free(soc.bus);
}

TEST(streams_agree_through_the_wrapper) {
    system_bus soc = bus_for("ml-kem-512");
    pqa_device *device = open_on(&soc);
    // A slow host finds a status and the next request's secret waiting together.
    for (soc.longest_pause = 0; soc.longest_pause <= 4; soc.longest_pause += 4)
        check_streams_against_cpu(device, "ml-kem-512");
    CHECK(soc.refusals == 0);
    pqa_device_close(device);
    bus_free(soc.bus);
}

TEST(too_few_coins_leave_none_behind) {
    static const uint8_t few[1];
    uint8_t coins[BUFFER_BYTES];
    system_bus soc = bus_for(KEM);
    party who = make_party(open_on(&soc), KEM);
    party spare = who;
    random_bytes(coins, sizeof coins);
    SUCCEED(pqa_encaps(who.public_key, CT(spare), SS(spare), coins, sizeof coins));
    EXPECT(PQA_ERR_FEW_COINS, pqa_keygen(who.device, PK(who), SK(who), who.set, few, sizeof few));
    SUCCEED(pqa_encaps(who.public_key, CT(who), SS(who), coins, sizeof coins));
    CHECK(memcmp(who.ct, spare.ct, who.set->ciphertext_bytes) == 0);
    CHECK(pqa_last_report(who.device)->key_loads == 0 && soc.refusals == 0);
    dismiss(&who);
    bus_free(soc.bus);
}

TEST(opening_recovers_from_a_host_that_died) {
    system_bus soc = bus_for(KEM);
    bus_wait(soc.bus, 3000);
    for (uint32_t word = 0; word < 20; word++)
        bus_write(soc.bus, word % 2 ? PQA_REG_PDI_HIGH : PQA_REG_SDI_HIGH, word << 28);
    CHECK(!bus_write(soc.bus, PQA_REG_ID, 0));
    party who = make_party(open_on(&soc), KEM);
    check_round_trip(&who);
    dismiss(&who);
    bus_free(soc.bus);
}

TEST(opening_and_zeroising_wipe_the_keys_of_another_host) {
    system_bus soc = bus_for(KEM);
    party first = make_party(open_on(&soc), KEM);
    const pqa_report *report = pqa_last_report(first.device);
    check_round_trip(&first);
    CHECK(report->key_loads == 0);
    // The first host learns from the core that its key is gone.
    pqa_device *second = open_on(&soc);
    check_round_trip(&first);
    CHECK(report->key_loads == 1);
    SUCCEED(pqa_device_zeroise(second));
    SUCCEED(pqa_decaps(first.private_key, SS(first), CT(first)));
    CHECK(report->key_loads == 1);
    pqa_device_close(second);
    dismiss(&first);
    bus_free(soc.bus);
}

TEST(a_mishap_at_any_access_is_an_error_and_passes) {
    static const char *const causes[MISHAPS] = {
        [FAILS] = "of register 0x", [VANISHES] = "disabled or gone", [RESETS] = ""};
    system_bus soc = bus_for(KEM);
    party who = make_party(open_on(&soc), KEM);
    check_round_trip(&who);
    for (soc.mishap = FAILS; soc.mishap < MISHAPS; soc.mishap++) {
        size_t failures = 0;
        for (size_t offset = 1; soc.mishap_at == 0; offset += soc.mishap == RESETS ? 3 : 7) {
            uint8_t ss[SECRET_BYTES];
            pqa_device_set_timeout(who.device, 20);
            soc.mishap_at = soc.accesses + offset;
            pqa_status status = pqa_decaps(who.private_key, ss, sizeof ss, CT(who));
            if (soc.accesses < soc.mishap_at && status == PQA_OK)
                break;
            // Once the answer has been read, a reset does no harm.
            CHECK(status == PQA_OK ? soc.mishap == RESETS && memcmp(ss, who.ss, sizeof ss) == 0
                                   : is_zero(ss, sizeof ss));
            CHECK(status == PQA_OK || status == PQA_ERR_DEVICE || status == PQA_ERR_TIMEOUT);
            CHECK(status != PQA_ERR_DEVICE || error_has(who.device, causes[soc.mishap]));
            failures += status == PQA_ERR_DEVICE;

            soc.mishap_at = 0;
            pqa_device_set_timeout(who.device, 0);
            if (status == PQA_OK)
                SUCCEED(pqa_device_zeroise(who.device));
            SUCCEED(pqa_decaps(who.private_key, ss, sizeof ss, CT(who)));
            CHECK(memcmp(ss, who.ss, sizeof ss) == 0);
        }
        soc.mishap_at = 0;
        CHECK(failures > 10);
    }
    dismiss(&who);
    bus_free(soc.bus);
}

static enum { TRUTHFUL, AWAITS_END, ADDS_WORD, GIVES_WORD } extra_word;

// Holds the status back at the end of sdo's packet, and then claims one more word of sdo.
static int read_with_extra_word(void *context, uint32_t offset, uint32_t *value) {
    if (extra_word == GIVES_WORD) {
        *value = 0;
        extra_word = offset == PQA_REG_SDO_HIGH ? TRUTHFUL : GIVES_WORD;
        return 0;
    }
    const int failed = read_register(context, offset, value);
    // The driver may take the packet in several runs, so the end must have come and gone.
    const bool shows_end = *value & PQA_REG_WAITING_SDO_ENDS_MASK;
    if (offset == PQA_REG_WAITING && extra_word == ADDS_WORD && !shows_end) {
        *value = 1u << PQA_REG_WAITING_SDO_LSB;
        extra_word = GIVES_WORD;
    } else if (offset == PQA_REG_WAITING && extra_word != TRUTHFUL) {
        *value &= ~(uint32_t)PQA_REG_WAITING_PDO_MASK;
        extra_word = shows_end ? ADDS_WORD : AWAITS_END;
    }
    return failed;
}

TEST(a_word_after_the_end_of_a_packet_is_an_error) {
    system_bus soc = bus_for(KEM);
    const pqa_registers registers = {&soc, read_with_extra_word, write_register};
    pqa_device *device;
    SUCCEED(pqa_device_open_registers(&device, NULL, 0, &registers, NULL));
    party who = make_party(device, KEM);
    check_round_trip(&who);
    extra_word = AWAITS_END;
    EXPECT(PQA_ERR_DEVICE, pqa_decaps(who.private_key, SS(who), CT(who)));
    CHECK(error_has(device, "goes on after its end") && is_zero(SS(who)));
    check_round_trip(&who);
    dismiss(&who);
    bus_free(soc.bus);
}

TEST(opening_needs_working_functions) {
    system_bus soc = bus_for(KEM);
    const pqa_registers registers = {&soc, read_register, write_register};
    const pqa_registers read_only = {&soc, read_register, NULL};
    pqa_device *device;
    char error[PQA_ERROR_BYTES];
    EXPECT(PQA_ERR_ARGUMENT, pqa_device_open_registers(NULL, NULL, 0, &registers, NULL));
    EXPECT(PQA_ERR_ARGUMENT, pqa_device_open_registers(&device, NULL, 0, NULL, NULL));
    EXPECT(PQA_ERR_ARGUMENT, pqa_device_open_registers(&device, NULL, 0, &read_only, NULL));
    static const uint32_t order[] = {PQA_REG_ID, PQA_REG_CONFIG, PQA_REG_CONTROL};
    for (size_t i = 0; i < sizeof order / sizeof *order; i++) {
        char cause[32];
        snprintf(cause, sizeof cause, "register 0x%02x failed", (unsigned)order[i]);
        soc.mishap_at = soc.accesses + 1 + i;
        EXPECT(PQA_ERR_DEVICE,
               pqa_device_open_registers(&device, error, sizeof error, &registers, NULL));
        CHECK(!device && strstr(error, cause) && soc.accesses == soc.mishap_at);
    }
    bus_free(soc.bus);
}

static void write_file(const char *path, const void *data, size_t len) {
    FILE *file = fopen(path, "w");
    CHECK(file && fwrite(data, 1, len, file) == len && fclose(file) == 0);
}

// A plain file stands for the page, and the working folder for sysfs, where its number is 0:0. The
// message names the first register, so it shows which word was read.
TEST(a_uio_map_is_read_from_its_offset) {
    static const uint32_t page[1024] = {0x11111111, [0x340 / 4] = 0x22222222};
    static const char *const cases[][2] = {{"0x0\n", "0x11111111"},
                                           {"0x340\n", "0x22222222"},
                                           {"0x342\n", "not the offset"},
                                           {"", "not the offset"}};
    write_file("uio0", page, sizeof page);
    CHECK(!mkdir("0:0", 0700) && !mkdir("0:0/maps", 0700) && !mkdir("0:0/maps/map0", 0700));
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        pqa_device *device;
        pqa_error error;
        write_file("0:0/maps/map0/offset", cases[i][0], strlen(cases[i][0]));
        CHECK(pqa_mmio_open_file(&device, &error, "uio0", ".", NULL) != PQA_OK);
        CHECK(strstr(error.text, cases[i][1]));
    }
}
