// The udp device. The guard is judged on interfaces that are made up, so no case names a real
// address but that of its own loopback socket. test_ethernet.py starts the boards of the last
// cases.
#include <arpa/inet.h>
#include <net/if.h>
#include <stdlib.h>
#include <unistd.h>

#include "check.h"
#include "crc32.h"
#include "pqa_datagrams.h"
#include "udp_address.h"
#include "udp_socket.h"

#define TEST_ON_BOARD(name) CASE(name, device_name)

static struct sockaddr_in inet(const char *text) {
    struct sockaddr_in address = {.sin_family = AF_INET};
    CHECK(inet_pton(AF_INET, text, &address.sin_addr) == 1);
    return address;
}

TEST(a_udp_name_is_an_address_and_perhaps_a_port) {
    static const char *const bad_hosts[] = {"",    ":1",        "board.example",     "10.1",
                                            "::1", "1.2.3.256", "1.2.3.4.5.6.7.8.9", " 1.2.3.4"};
    static const char *const bad_ports[] = {"1.2.3.4:",   "1.2.3.4:0",  "1.2.3.4:65536",
                                            "1.2.3.4:-1", "1.2.3.4:1x", "1.2.3.4:4294967297"};
    struct sockaddr_in found;
    pqa_error error;
    SUCCEED(pqa_udp_parse(&found, &error, PQA_UDP_ADDRESS_TEXT));
    CHECK(ntohl(found.sin_addr.s_addr) == PQA_UDP_ADDRESS && ntohs(found.sin_port) == PQA_UDP_PORT);
    SUCCEED(pqa_udp_parse(&found, &error, "localhost:65535"));
    CHECK(ntohl(found.sin_addr.s_addr) == INADDR_LOOPBACK && ntohs(found.sin_port) == 65535);
    for (size_t i = 0; i < sizeof bad_hosts / sizeof *bad_hosts; i++)
        CHECK(pqa_udp_parse(&found, &error, bad_hosts[i]) == PQA_ERR_ARGUMENT &&
              strstr(error.text, "must be an IPv4 address"));
    for (size_t i = 0; i < sizeof bad_ports / sizeof *bad_ports; i++)
        CHECK(pqa_udp_parse(&found, &error, bad_ports[i]) == PQA_ERR_ARGUMENT &&
              strstr(error.text, "the port must be"));
}

TEST(only_a_direct_cable_passes_the_guard) {
    enum { CABLE = IFF_UP | IFF_BROADCAST };
    static const struct {
        const char *address, *mask;
        unsigned flags;
    } made_up[] = {
        {"127.0.0.1", "255.0.0.0", IFF_UP | IFF_LOOPBACK},
        {"192.0.2.1", "255.255.255.0", CABLE},
        {"192.0.2.129", "255.255.255.192", IFF_UP | IFF_POINTOPOINT | IFF_NOARP},
        {"198.51.100.1", "255.255.255.0", IFF_BROADCAST},
        {"203.0.113.0", "255.255.255.254", CABLE},
        {"203.0.113.9", "0.0.0.0", CABLE},
    };
    static const struct {
        const char *board;
        pqa_status status;
    } verdicts[] = {
        {"127.0.0.1", PQA_OK},
        {"192.0.2.2", PQA_OK},
        {"203.0.113.1", PQA_OK},
        {"192.0.2.130", PQA_ERR_DEVICE},  // in a tunnel
        {"198.51.100.2", PQA_ERR_DEVICE}, // on an interface that is down
        {"203.0.113.2", PQA_ERR_DEVICE},  // behind a gateway
        {"233.252.0.1", PQA_ERR_DEVICE},  // a multicast
        {"255.255.255.255", PQA_ERR_DEVICE},
        {"0.0.0.0", PQA_ERR_DEVICE},
        {"192.0.2.255", PQA_ERR_ARGUMENT},
        {"192.0.2.0", PQA_ERR_ARGUMENT},
    };
    enum { COUNT = sizeof made_up / sizeof *made_up };
    struct sockaddr_in addresses[COUNT], masks[COUNT];
    struct ifaddrs interfaces[COUNT + 1] = {0}; // the last has no address
    for (size_t i = 0; i < COUNT; i++) {
        addresses[i] = inet(made_up[i].address);
        masks[i] = inet(made_up[i].mask);
        interfaces[i] = (struct ifaddrs){.ifa_next = &interfaces[i + 1],
                                         .ifa_flags = made_up[i].flags,
                                         .ifa_addr = (struct sockaddr *)&addresses[i],
                                         .ifa_netmask = (struct sockaddr *)&masks[i]};
    }
    for (size_t i = 0; i < sizeof verdicts / sizeof *verdicts; i++) {
        pqa_error error;
        const char *name = verdicts[i].board;
        EXPECT(verdicts[i].status,
               pqa_udp_check_direct(&error, name, inet(name).sin_addr, interfaces));
        CHECK(verdicts[i].status != PQA_ERR_DEVICE || strstr(error.text, "through a gateway"));
    }
}

static int option_of(const pqa_socket *opened, int level, int option) {
    int value = -1;
    CHECK(getsockopt(opened->descriptor, level, option, &value, &(socklen_t){sizeof value}) == 0);
    return value;
}

TEST(the_kernel_is_told_to_use_no_gateway) {
    struct sockaddr_in own = inet("127.0.0.1");
    const int listener = socket(AF_INET, SOCK_DGRAM, 0);
    CHECK(listener >= 0 && bind(listener, (struct sockaddr *)&own, sizeof own) == 0);
    CHECK(getsockname(listener, (struct sockaddr *)&own, &(socklen_t){sizeof own}) == 0);
    char name[32];
    snprintf(name, sizeof name, "127.0.0.1:%u", ntohs(own.sin_port));
    pqa_socket opened;
    pqa_error error;
    SUCCEED(pqa_socket_open(&opened, &error, name));
    CHECK(option_of(&opened, SOL_SOCKET, SO_DONTROUTE) == 1);
    CHECK(option_of(&opened, IPPROTO_IP, IP_TTL) == 1);
    CHECK(recv(listener, name, sizeof name, MSG_DONTWAIT) < 0);
    pqa_socket_close(&opened);
    close(listener);
}

// Any bytes with their own checksum behind them have the same one.
TEST(the_checksum_is_zlibs_at_every_length) {
    uint8_t bytes[100];
    CHECK(pqa_crc32("123456789", 9) == 0xcbf43926);
    CHECK(pqa_crc32("The quick brown fox jumps over the lazy dog", 43) == 0x414fa339);
    for (size_t len = 0; len + sizeof(uint32_t) <= sizeof bytes; len++) {
        random_bytes(bytes, len);
        const uint32_t sum = pqa_crc32(bytes, len);
        memcpy(bytes + len, &sum, sizeof sum);
        CHECK(pqa_crc32(bytes, len + sizeof sum) == 0x2144df1c);
    }
}

// ---- On a virtual board ----

static pqa_device *open_board(const char *device_name) {
    enum { PATIENT_MS = 120000 };
    const pqa_options options = {
        .size = sizeof options, .flags = PQA_REQUIRE_RTL, .timeout_ms = PATIENT_MS};
    pqa_device *device;
    SUCCEED(pqa_device_open(&device, NULL, 0, device_name, &options));
    return device;
}

// More items than may be in flight, and more words than any of the board's buffers holds.
TEST_ON_BOARD(long_streams_agree_over_ethernet) {
    enum { COUNT = 22, BAD = 1, PK_BYTES = 800, SK_BYTES = 1632, CT_BYTES = 768 };
    static struct {
        uint8_t pk[COUNT * PK_BYTES], sk[COUNT * SK_BYTES], ct[COUNT * CT_BYTES];
        uint8_t sent[COUNT * SECRET_BYTES], received[COUNT * SECRET_BYTES];
        pqa_status verdicts[COUNT];
    } results[2];
    uint8_t coins[COUNT * 2 * SECRET_BYTES];
    random_bytes(coins, sizeof coins);
    const pqa_set *set = pqa_set_find("ml-kem-512");
#define ALL(field) results[i].field, sizeof results[i].field
    for (size_t i = 0; i < 2; i++) {
        pqa_device *device = i ? open_board(device_name) : open_device("cpu", 0);
        SUCCEED(pqa_keygen_batch(device, COUNT, ALL(pk), ALL(sk), set, coins, sizeof coins));
        memset(&results[i].pk[(size_t)BAD * PK_BYTES], 0xff, 3);
        EXPECT(PQA_REFUSED,
               pqa_encaps_with_key_batch(device, COUNT, results[i].verdicts, ALL(ct), ALL(sent),
                                         set, ALL(pk), coins, sizeof coins));
        SUCCEED(
            pqa_decaps_with_key_batch(device, COUNT, NULL, ALL(received), set, ALL(sk), ALL(ct)));
        pqa_device_close(device);
    }
    CHECK(memcmp(&results[0], &results[1], sizeof *results) == 0);
    CHECK(results[1].verdicts[BAD] == PQA_ERR_KEY && results[1].verdicts[BAD + 1] == PQA_OK);
}

// This core serves one request at a time, while the next ones wait in the board's buffers.
TEST_ON_BOARD(a_shallow_core_agrees_over_ethernet) {
    enum { COUNT = 20 };
    static uint8_t ct[2][COUNT * BUFFER_BYTES], coins[COUNT * BUFFER_BYTES];
    uint8_t ss[3][COUNT * SECRET_BYTES];
    random_bytes(coins, sizeof coins);
    party who = make_party(open_board(device_name), KEM);
    const size_t ct_len = COUNT * who.set->ciphertext_bytes, ss_len = COUNT * who.set->secret_bytes;
    pqa_device *cpu = open_device("cpu", 0);
    pqa_key *keys[] = {who.public_key, NULL};
    SUCCEED(pqa_key_load_public(cpu, &keys[1], who.set, PK(who)));
    for (size_t i = 0; i < 2; i++)
        SUCCEED(
            pqa_encaps_batch(keys[i], COUNT, ct[i], ct_len, ss[i], ss_len, coins, sizeof coins));
    SUCCEED(pqa_decaps_batch(who.private_key, COUNT, NULL, ss[2], ss_len, ct[0], ct_len));
    CHECK(memcmp(ct[0], ct[1], ct_len) == 0);
    CHECK(memcmp(ss[0], ss[1], ss_len) == 0 && memcmp(ss[0], ss[2], ss_len) == 0);
    pqa_key_free(keys[1]);
    pqa_device_close(cpu);
    dismiss(&who);
}

TEST_ON_BOARD(a_second_host_wipes_the_first_ones_keys) {
    party who = make_party(open_board(device_name), "ml-kem-512");
    pqa_key_free(who.private_key);
    SUCCEED(pqa_keygen_keep(who.device, &who.private_key, PK(who), who.set, NULL, 0));
    SUCCEED(pqa_decaps(who.private_key, SS(who), CT(who)));
    pqa_device_close(open_board(device_name));
    EXPECT(PQA_ERR_KEY_LOST, pqa_decaps(who.private_key, SS(who), CT(who)));
    SUCCEED(pqa_encaps(who.public_key, CT(who), SS(who), NULL, 0));
    dismiss(&who);
}
