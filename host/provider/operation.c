// Takes a request to its device, and tells the program and the log how it went.
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <openssl/rand.h>
#include <unistd.h>

#include "provider.h"
#include "runner.h"

request *new_request(const provider *self, pqa_operation operation, const pqa_set *set) {
    request *made = allocate(self, sizeof *made);
    if (made) {
        made->operation = operation;
        made->set = set;
    }
    return made;
}

void free_request(request *done) {
    OPENSSL_clear_free(done, sizeof *done);
}

bool draw_coins(const provider *self, uint8_t *coins, size_t len) {
    return RAND_priv_bytes_ex(self->library, coins, len, 0) > 0 ||
           FAIL(self, REASON_SYSTEM,
                "OpenSSL gave no random bytes. Is its default provider active?");
}

// The file is opened for each line, so it may be rotated, and a daemon may close every descriptor.
static bool write_log(const provider *self, const device *where, const request *done) {
    char cost[80] = "";
    const bool on_rtl = done->report.ran_on == PQA_RAN_ON_RTL;
    if (on_rtl)
        snprintf(cost, sizeof cost, ", %" PRIu64 " cycles for a batch of %zu", done->report.cycles,
                 done->batch_count);
    const bool is_file = strcmp(self->log, "stderr") != 0;
    const int file = is_file ? open(self->log, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOCTTY,
                                    S_IRUSR | S_IWUSR)
                             : STDERR_FILENO;
    const bool is_written =
        file >= 0 && dprintf(file, "pqaccel[%d]: %s %s ran on %s (%s)%s\n", (int)getpid(),
                             pqa_operation_name(done->operation), done->set->name,
                             on_rtl ? "rtl" : "cpu", where->name, cost) > 0;
    char cause[80] = "";
    if (!is_written)
        (void)strerror_r(errno, cause, sizeof cause);
    if (is_file && file >= 0)
        close(file);
    return is_written ||
           FAIL(self, REASON_SETTING, "cannot write the log %s: %s", self->log, cause);
}

bool run_request(const provider *self, request *wanted) {
    const device *where =
        wanted->set->signature_bytes ? &self->signature_device : &self->kem_device;
    if (*self->bad_setting)
        return FAIL(self, REASON_SETTING, "%s", self->bad_setting);
    if (!where->name)
        return FAIL(self, REASON_SETTING,
                    "no device is chosen: set PQACCEL_DEVICE, or `device` in the provider's "
                    "section, to sim, cpu, serial:PATH, udp:HOST[:PORT] or mmio:PATH");
    if (where->queue) {
        queue_run(where->queue, wanted);
    } else {
        runner own = {.device_name = where->name};
        runner_run(&own, &wanted, 1);
        runner_close(&own);
    }

    if (wanted->status != PQA_OK && wanted->status != PQA_REFUSED)
        return FAIL(self, wanted->status == PQA_ERR_KEY ? REASON_KEY : REASON_DEVICE,
                    "%s of %s on %s: %s", pqa_operation_name(wanted->operation), wanted->set->name,
                    where->name, wanted->error);
    return (!self->log || write_log(self, where, wanted)) && wanted->status == PQA_OK;
}
