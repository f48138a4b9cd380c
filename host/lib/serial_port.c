#include "serial_port.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/serial.h>
#include <poll.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "pqa_frames.h"

#define SPEED(baud) {baud, B##baud},
static const struct {
    unsigned baud;
    speed_t code;
} speeds[] = {PQA_FRAME_EACH_BAUD(SPEED)};

static pqa_status system_fault(const pqa_port *port, pqa_error *error, const char *action) {
    char reason[64] = "";
    (void)strerror_r(errno, reason, sizeof reason);
    return PQA_FAIL(error, PQA_ERR_DEVICE, "%s: cannot %s the port: %s", port->name, action,
                    reason);
}

static pqa_status in_use(const pqa_port *port, pqa_error *error) {
    return PQA_FAIL(error, PQA_ERR_DEVICE, "%s: the port is in use by another program or handle",
                    port->name);
}

static pqa_status open_fault(const pqa_port *port, pqa_error *error) {
    if (errno == ENOENT || errno == ENOTDIR || errno == ENODEV || errno == ENXIO)
        return PQA_FAIL(error, PQA_ERR_DEVICE, "%s: no such port. Is the board plugged in?",
                        port->name);
    if (errno == EACCES || errno == EPERM)
        return PQA_FAIL(error, PQA_ERR_DEVICE,
                        "%s: no permission to use the port. Install the udev rule "
                        "70-pqaccel.rules, or join the port's group",
                        port->name);
    return errno == EBUSY ? in_use(port, error) : system_fault(port, error, "open");
}

// The adapter otherwise holds back the end of every reply. Not every driver has the setting.
static void ask_for_low_latency(const pqa_port *port) {
    struct serial_struct settings;
    if (ioctl(port->descriptor, TIOCGSERIAL, &settings) != 0)
        return;
    settings.flags |= ASYNC_LOW_LATENCY;
    (void)ioctl(port->descriptor, TIOCSSERIAL, &settings);
}

static pqa_status configure(pqa_port *port, pqa_error *error, speed_t speed) {
    struct termios mode;
    if (tcgetattr(port->descriptor, &mode) != 0)
        return PQA_FAIL(error, PQA_ERR_DEVICE, "%s: not a serial port", port->name);
    // Before any change, which would disturb the port's owner. The lock ends with its process.
    if (flock(port->descriptor, LOCK_EX | LOCK_NB) != 0)
        return errno == EWOULDBLOCK ? in_use(port, error) : system_fault(port, error, "lock");

    mode.c_iflag = mode.c_oflag = mode.c_lflag = 0;
    mode.c_cflag = CS8 | CREAD | CLOCAL;
    // So that an empty port gives EAGAIN, and 0 bytes only ever means a hang-up.
    mode.c_cc[VMIN] = 1;
    mode.c_cc[VTIME] = 0;
    if (cfsetspeed(&mode, speed) != 0 || tcsetattr(port->descriptor, TCSANOW, &mode) != 0 ||
        tcgetattr(port->descriptor, &mode) != 0 || tcflush(port->descriptor, TCIOFLUSH) != 0)
        return system_fault(port, error, "set up");
    if (cfgetospeed(&mode) != speed)
        return PQA_FAIL(error, PQA_ERR_DEVICE, "%s: the port cannot run at %u baud", port->name,
                        port->baud);
    ask_for_low_latency(port);
    return PQA_OK;
}

pqa_status pqa_port_open(pqa_port *port, pqa_error *error, const char *name) {
    const char *at = strrchr(name, '@');
    bool has_baud = at && at[1] >= '0' && at[1] <= '9' && !strchr(at, '/');
    size_t path_len = has_baud ? (size_t)(at - name) : strlen(name);
    char *after_baud = NULL;
    unsigned long baud = has_baud ? strtoul(at + 1, &after_baud, 10) : PQA_FRAME_BAUD;
    char path[PATH_MAX];
    if (path_len == 0 || path_len >= sizeof path)
        return PQA_FAIL(error, PQA_ERR_ARGUMENT,
                        "serial: needs the path of a port, as in serial:/dev/ttyUSB0");
    speed_t speed = B0;
    for (size_t i = 0; i < sizeof speeds / sizeof *speeds; i++)
        speed = speeds[i].baud == baud ? speeds[i].code : speed;
    if (has_baud && (speed == B0 || *after_baud))
        return PQA_FAIL(error, PQA_ERR_ARGUMENT,
                        "%.20s baud is not supported: use one of " PQA_FRAME_BAUDS_TEXT, at + 1);

    snprintf(path, sizeof path, "%.*s", (int)path_len, name);
    snprintf(port->name, sizeof port->name, "%.*s", (int)sizeof port->name - 1, path);
    port->baud = (unsigned)baud;
    port->descriptor = open(path, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (port->descriptor < 0)
        return open_fault(port, error);
    pqa_status status = configure(port, error, speed);
    if (status != PQA_OK)
        close(port->descriptor);
    return status;
}

// Turns the result of a read or write into a length. False means that the port is gone.
static bool settle_length(size_t *len, ssize_t result) {
    *len = result > 0 ? (size_t)result : 0;
    return result > 0 || (result < 0 && (errno == EAGAIN || errno == EINTR));
}

pqa_status pqa_port_move(pqa_port *port, pqa_error *error, const uint8_t *out, size_t *out_len,
                         uint8_t *in, size_t *in_len, unsigned wait_ms) {
    const size_t to_write = *out_len, to_read = *in_len;
    struct pollfd watched = {port->descriptor, to_write ? POLLIN | POLLOUT : POLLIN, 0};
    *out_len = *in_len = 0;
    if (poll(&watched, 1, (int)wait_ms) < 0)
        return errno == EINTR ? PQA_OK : system_fault(port, error, "wait for");

    bool present = !(watched.revents & (POLLHUP | POLLERR | POLLNVAL));
    if (present && watched.revents & POLLOUT)
        present = settle_length(out_len, write(port->descriptor, out, to_write));
    if (present && watched.revents & POLLIN)
        present = settle_length(in_len, read(port->descriptor, in, to_read));
    if (!present)
        return PQA_FAIL(error, PQA_ERR_DEVICE, "%s: the port has gone. Was the cable unplugged?",
                        port->name);
    return PQA_OK;
}

void pqa_port_close(pqa_port *port) {
    // Or close() would wait for a port that has stopped sending.
    (void)tcflush(port->descriptor, TCIOFLUSH);
    close(port->descriptor);
}
