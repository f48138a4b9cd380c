// Where a udp device is, and whether a cable leads straight there. Nothing here uses the network.
#ifndef PQA_UDP_ADDRESS_H
#define PQA_UDP_ADDRESS_H

#include <ifaddrs.h>
#include <netinet/in.h>

#include "error.h"

// Reads HOST or HOST:PORT.
pqa_status pqa_udp_parse(struct sockaddr_in *board, pqa_error *error, const char *name);

// Succeeds only if `board` is one machine on the network of an interface that is up and no tunnel.
pqa_status pqa_udp_check_direct(pqa_error *error, const char *name, struct in_addr board,
                                const struct ifaddrs *interfaces);

#endif
