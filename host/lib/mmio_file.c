// The registers behind `mmio:PATH`: the start of a UIO device's first map, or of a PCIe BAR.
#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "mmio.h"
#include "pqa_registers.h"

typedef struct {
    int file; // stays open for its lock
    void *window;
} mapping;

// The kernel maps both kinds of file as device memory, in which volatile accesses keep their order.
static int read_mapped(void *context, uint32_t offset, uint32_t *value) {
    const volatile uint32_t *words = ((mapping *)context)->window;
    *value = le32toh(words[offset / sizeof *words]);
    return 0;
}

static int write_mapped(void *context, uint32_t offset, uint32_t value) {
    volatile uint32_t *words = ((mapping *)context)->window;
    words[offset / sizeof *words] = htole32(value);
    return 0;
}

static void release(void *context) {
    mapping *self = context;
    if (self->window != MAP_FAILED)
        munmap(self->window, PQA_MAP_BYTES);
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

static pqa_status map(mapping *self, pqa_error *error, const char *path) {
    struct stat about;
    self->file = open(path, O_RDWR | O_SYNC | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (self->file < 0 || fstat(self->file, &about) != 0)
        return fail_call(error, "open", path);
    if (!S_ISCHR(about.st_mode) && !S_ISREG(about.st_mode))
        return PQA_FAIL(error, PQA_ERR_DEVICE,
                        "%.100s is neither a UIO device nor a PCIe resource file", path);
    // A resource file has the size of its BAR. An access beyond a file's end would be a SIGBUS.
    if (S_ISREG(about.st_mode) && about.st_size < PQA_MAP_BYTES)
        return PQA_FAIL(error, PQA_ERR_DEVICE, "%.100s has %u bytes, and the registers take %u",
                        path, (unsigned)about.st_size, PQA_MAP_BYTES);
    if (flock(self->file, LOCK_EX | LOCK_NB) != 0)
        return errno == EWOULDBLOCK
                   ? PQA_FAIL(error, PQA_ERR_DEVICE,
                              "%.100s is in use: another program or handle has locked it", path)
                   : fail_call(error, "lock", path);
    self->window = mmap(NULL, PQA_MAP_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, self->file, 0);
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
                              const pqa_options *options) {
    if (!*path)
        return PQA_FAIL(error, PQA_ERR_UNKNOWN_DEVICE, "mmio: needs a path, as in mmio:/dev/uio0");
    if (combines_writes(path))
        return PQA_FAIL(error, PQA_ERR_DEVICE,
                        "%.100s merges and reorders writes: give its name without _wc", path);
    mapping *self = malloc(sizeof *self);
    if (!self)
        return PQA_FAIL_MEMORY(error);
    *self = (mapping){.file = -1, .window = MAP_FAILED};
    pqa_status status = map(self, error, path);
    if (status != PQA_OK) {
        release(self);
        return status;
    }
    const pqa_registers registers = {self, read_mapped, write_mapped};
    return pqa_mmio_open(device, error, &registers, release, path, options);
}
