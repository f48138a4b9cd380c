#define _GNU_SOURCE
#include "udp_socket.h"

#include <errno.h>
#include <poll.h>
#include <stdbool.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include "udp_address.h"

enum { US_PER_SECOND = 1000000, NS_PER_US = 1000 };

static pqa_status fail_call(const pqa_socket *self, pqa_error *error, const char *call) {
    switch (errno) {
    case ECONNREFUSED:
        return PQA_FAIL(error, PQA_ERR_DEVICE, "%s: no board listens there", self->name);
    case ENETUNREACH:
    case EHOSTUNREACH:
    case ENETDOWN:
        return PQA_FAIL(error, PQA_ERR_DEVICE,
                        "%s: the board is out of reach. Is its cable in, and the interface up?",
                        self->name);
    case EMSGSIZE:
        return PQA_FAIL(error, PQA_ERR_DEVICE, "%s: the interface needs an MTU of 1500 or more",
                        self->name);
    default:
        return PQA_FAIL(error, PQA_ERR_DEVICE, "%s: cannot %s: %m", self->name, call);
    }
}

static bool set(const pqa_socket *self, int level, int option, int value) {
    return setsockopt(self->descriptor, level, option, &value, sizeof value) == 0;
}

static pqa_status check_direct(const pqa_socket *self, pqa_error *error, const char *name,
                               struct in_addr board) {
    struct ifaddrs *interfaces;
    if (getifaddrs(&interfaces) != 0)
        return fail_call(self, error, "list the network's interfaces");
    const pqa_status status = pqa_udp_check_direct(error, name, board, interfaces);
    freeifaddrs(interfaces);
    return status;
}

pqa_status pqa_socket_open(pqa_socket *self, pqa_error *error, const char *name) {
    struct sockaddr_in board;
    snprintf(self->name, sizeof self->name, "udp:%s", name);
    pqa_status status = pqa_udp_parse(&board, error, name);
    if (status == PQA_OK)
        status = check_direct(self, error, name, board.sin_addr);
    if (status != PQA_OK)
        return status;
    if (getrandom(&self->first_stamp, sizeof self->first_stamp, 0) != sizeof self->first_stamp)
        return PQA_FAIL(error, PQA_ERR_SYSTEM, "the operating system gave no random bytes");

    // Routes may change while the device is open. Then the kernel still uses no gateway, and a
    // router that poses as the board must drop what has a TTL of 1. The board joins no fragments.
    self->descriptor = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (self->descriptor < 0)
        return fail_call(self, error, "open a socket");
    if (!set(self, SOL_SOCKET, SO_DONTROUTE, 1) || !set(self, IPPROTO_IP, IP_TTL, 1) ||
        !set(self, IPPROTO_IP, IP_MTU_DISCOVER, IP_PMTUDISC_DO) ||
        connect(self->descriptor, (const struct sockaddr *)&board, sizeof board) != 0) {
        status = fail_call(self, error, "set the socket up");
        pqa_socket_close(self);
    }
    return status;
}

void pqa_socket_close(pqa_socket *self) {
    close(self->descriptor);
}

static bool is_passing(int cause) {
    return cause == EAGAIN || cause == EINTR || cause == ENOBUFS;
}

pqa_status pqa_socket_send(pqa_socket *self, pqa_error *error, const void *data, size_t len) {
    if (send(self->descriptor, data, len, 0) < 0 && !is_passing(errno))
        return fail_call(self, error, "send");
    return PQA_OK;
}

pqa_status pqa_socket_receive(pqa_socket *self, pqa_error *error, void *data, size_t room,
                              size_t *len, uint64_t wait_us) {
    ssize_t got = recv(self->descriptor, data, room, 0);
    if (got < 0 && errno == EAGAIN) {
        const struct timespec wait = {(time_t)(wait_us / US_PER_SECOND),
                                      (long)(wait_us % US_PER_SECOND * NS_PER_US)};
        (void)ppoll(&(struct pollfd){self->descriptor, POLLIN, 0}, 1, &wait, NULL);
        got = recv(self->descriptor, data, room, 0);
    }
    *len = got > 0 ? (size_t)got : 0;
    return got < 0 && !is_passing(errno) ? fail_call(self, error, "receive") : PQA_OK;
}

uint64_t pqa_socket_now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return (uint64_t)now.tv_sec * US_PER_SECOND + (uint64_t)now.tv_nsec / NS_PER_US;
}
