#include "udp_address.h"

#include <arpa/inet.h>
#include <net/if.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "pqa_datagrams.h"

static bool parse_port(uint16_t *port, const char *text) {
    const size_t digits = strspn(text, "0123456789");
    const unsigned long number = digits <= strlen("65535") ? strtoul(text, NULL, 10) : 0;
    *port = (uint16_t)number;
    return text[digits] == '\0' && number > 0 && number <= UINT16_MAX;
}

// No name is looked up: the question would leave through a gateway, and its answer would decide
// where the secrets go.
pqa_status pqa_udp_parse(struct sockaddr_in *board, pqa_error *error, const char *name) {
    char host[INET_ADDRSTRLEN] = "";
    const size_t host_len = strcspn(name, ":");
    if (host_len < sizeof host)
        memcpy(host, name, host_len);
    *board = (struct sockaddr_in){.sin_family = AF_INET};
    if (inet_pton(AF_INET, strcmp(host, "localhost") ? host : "127.0.0.1", &board->sin_addr) != 1)
        return PQA_FAIL(error, PQA_ERR_ARGUMENT,
                        "udp:%.100s: the host must be an IPv4 address, as in udp:%s, or localhost",
                        name, PQA_UDP_ADDRESS_TEXT);
    uint16_t port = PQA_UDP_PORT;
    if (name[host_len] == ':' && !parse_port(&port, name + host_len + 1))
        return PQA_FAIL(error, PQA_ERR_ARGUMENT,
                        "udp:%.100s: the port must be a number from 1 to 65535", name);
    board->sin_port = htons(port);
    return PQA_OK;
}

static uint32_t number_of(const struct sockaddr *address) {
    struct sockaddr_in inet;
    memcpy(&inet, address, sizeof inet);
    return ntohl(inet.sin_addr.s_addr);
}

// A tunnel looks like a cable to the routing table, but it has no broadcast, or no ARP.
static bool is_cable(unsigned flags) {
    return flags & IFF_UP && flags & (IFF_LOOPBACK | IFF_BROADCAST) &&
           !(flags & (IFF_POINTOPOINT | IFF_NOARP));
}

pqa_status pqa_udp_check_direct(pqa_error *error, const char *name, struct in_addr board,
                                const struct ifaddrs *interfaces) {
    const uint32_t address = ntohl(board.s_addr);
    // The kernel prefers the narrowest network, so that one is judged.
    const struct ifaddrs *nearest = NULL;
    uint32_t mask = 0;
    for (const struct ifaddrs *at = interfaces; at; at = at->ifa_next) {
        if (!at->ifa_addr || at->ifa_addr->sa_family != AF_INET || !at->ifa_netmask ||
            !(at->ifa_flags & IFF_UP))
            continue;
        const uint32_t its_mask = number_of(at->ifa_netmask);
        if (((number_of(at->ifa_addr) ^ address) & its_mask) == 0 && its_mask > mask) {
            nearest = at;
            mask = its_mask;
        }
    }
    if (!nearest || !is_cable(nearest->ifa_flags))
        return PQA_FAIL(error, PQA_ERR_DEVICE,
                        "udp:%s: not on a direct cable: secrets cross in the clear, so they never "
                        "go through a gateway or a tunnel. Give the cable's interface an address "
                        "in the board's network",
                        name);
    // A network of one or two addresses has none for broadcasts.
    if (~mask > 1 && ((address | mask) == UINT32_MAX || (address & ~mask) == 0))
        return PQA_FAIL(error, PQA_ERR_ARGUMENT,
                        "udp:%s: that is the address of a whole network, and not of a board", name);
    return PQA_OK;
}
