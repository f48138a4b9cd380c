#include "progress.h"

#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

progress progress_begin(const char *activity, int input_fd, int output_fd) {
    // The line would run into what is being typed or shown.
    bool is_wanted = isatty(STDERR_FILENO) && !isatty(input_fd) && !isatty(output_fd);
    struct stat about;
    bool has_size = fstat(input_fd, &about) == 0 && S_ISREG(about.st_mode);
    return (progress){.activity = is_wanted ? activity : NULL,
                      .total = has_size ? (uint64_t)about.st_size : 0};
}

void progress_advance(progress *self, size_t len) {
    const double interval = 0.2, megabyte = 1e6;
    struct timespec clock;
    self->done += len;
    if (!self->activity || clock_gettime(CLOCK_MONOTONIC, &clock) != 0)
        return;
    double now = (double)clock.tv_sec + (double)clock.tv_nsec / 1e9;
    if (self->shown_at > 0 && now - self->shown_at < interval)
        return;
    self->shown_at = now;
    fprintf(stderr, ERASE_LINE "%s: %.1f MB", self->activity, (double)self->done / megabyte);
    if (self->total > 0 && self->done <= self->total)
        fprintf(stderr, " of %.1f MB (%.0f%%)", (double)self->total / megabyte,
                100 * (double)self->done / (double)self->total);
}

void progress_end(const progress *self) {
    if (self->shown_at > 0)
        fputs(ERASE_LINE, stderr);
}
