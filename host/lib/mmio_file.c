// The registers behind `mmio:PATH`: a UIO device's first map, or the start of a PCIe BAR.
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "mmio_device.h"
#include "pqa_registers.h"

typedef struct {
    int file; // stays open for its lock
    void *window;
    size_t offset; // of the registers in it
} mapping;

static void release(void *context) {
    mapping *self = context;
    if (self->window != MAP_FAILED)
        munmap(self->window, self->offset + PQA_MAP_BYTES);
    if (self->file >= 0)
        close(self->file);
    free(self);
}

static pqa_status fail_call(pqa_error *error, const char *verb, const char *path) {
    int number = errno;
    char reason[80];
    if (strerror_r(number, reason, sizeof reason) != 0)
        snprintf(reason, sizeof reason, "error %d", number);
    return PQA_FAIL(error, PQA_ERR_DEVICE, "cannot %s %.100s: %s%s", verb, path, reason,
                    number == EACCES ? ". It must be readable and writable by this user" : "");
}

// A UIO map begins at a page, and Linux says where in that page the device does. Another kind of
// file has no such entry.
static pqa_status read_offset(mapping *self, pqa_error *error, const char *character_devices,
                              dev_t number) {
    char path[PATH_MAX], text[32] = "", *end = text;
    snprintf(path, sizeof path, "%s/%u:%u/maps/map0/offset", character_devices, major(number),
             minor(number));
    FILE *entry = fopen(path, "re");
    if (!entry)
        return errno == ENOENT ? PQA_OK : fail_call(error, "read", path);
    if (fgets(text, sizeof text, entry))
        self->offset = strtoul(text, &end, 0);
    fclose(entry);
    if (end > text && self->offset < (size_t)sysconf(_SC_PAGESIZE) &&
        self->offset % sizeof(uint32_t) == 0)
        return PQA_OK;
    return PQA_FAIL(error, PQA_ERR_DEVICE, "%.100s is not the offset of a register in a page",
                    path);
}

static pqa_status map(mapping *self, pqa_error *error, const char *path,
                      const char *character_devices) {
    struct stat about;
    self->file = open(path, O_RDWR | O_SYNC | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (self->file < 0 || fstat(self->file, &about) != 0)
        return fail_call(error, "open", path);
    if (!S_ISCHR(about.st_mode) && !S_ISREG(about.st_mode))
        return PQA_FAIL(error, PQA_ERR_DEVICE,
                        "%.100s is neither a UIO device nor a PCIe resource file", path);
    const pqa_status status = read_offset(self, error, character_devices, about.st_rdev);
    if (status != PQA_OK)
        return status;
    const size_t len = self->offset + PQA_MAP_BYTES;
    // A resource file has the size of its BAR. An access beyond a file's end would be a SIGBUS.
    if (S_ISREG(about.st_mode) && (size_t)about.st_size < len)
        return PQA_FAIL(error, PQA_ERR_DEVICE, "%.100s has %u bytes, and the registers take %u",
                        path, (unsigned)about.st_size, PQA_MAP_BYTES);
    if (flock(self->file, LOCK_EX | LOCK_NB) != 0)
        return errno == EWOULDBLOCK
                   ? PQA_FAIL(error, PQA_ERR_DEVICE,
                              "%.100s is in use: another program or handle has locked it", path)
                   : fail_call(error, "lock", path);
    self->window = mmap(NULL, len, PROT_READ | PROT_WRITE, MAP_SHARED, self->file, 0);
    return self->window == MAP_FAILED ? fail_call(error, "map", path) : PQA_OK;
}

// Linux offers a prefetchable BAR a second time as resourceN_wc, whose writes may be merged.
static bool combines_writes(const char *path) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    size_t stem = strlen("resource");
    return strncmp(name, "resource", stem) == 0 && name[stem] &&
           strcmp(name + stem + 1, "_wc") == 0;
}

pqa_status pqa_mmio_open_file(pqa_device **device, pqa_error *error, const char *path,
                              const char *character_devices, const pqa_options *options) {
    if (!*path)
        return PQA_FAIL(error, PQA_ERR_UNKNOWN_DEVICE, "mmio: needs a path, as in mmio:/dev/uio0");
    if (combines_writes(path))
        return PQA_FAIL(error, PQA_ERR_DEVICE,
                        "%.100s merges and reorders writes: give its name without _wc", path);
    mapping *self = malloc(sizeof *self);
    if (!self)
        return PQA_FAIL_MEMORY(error);
    *self = (mapping){.file = -1, .window = MAP_FAILED};
    pqa_status status = map(self, error, path, character_devices);
    if (status != PQA_OK) {
        release(self);
        return status;
    }
    // The kernel maps both kinds of file as device memory, in which volatile accesses keep their
    // order.
    void *base = (uint8_t *)self->window + self->offset;
    const pqa_mmio registers = {.base = base, .context = self};
    return pqa_mmio_open_device(device, error, &registers, release, path, options);
}
