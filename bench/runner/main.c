// Measures everything in the report, in one process. bench/report/ runs it and reads its records.
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "entrants.h"
#include "records.h"

enum { MOST_DEVICES = 4, MOST_PEERS = 8, MOST_RUNS = 100000, MOST_SECONDS = 86400 };
enum { EXIT_USAGE = 2, EXIT_WRONG = 3 };

static const char usage[] =
    "usage: runner --runs N --seconds N [--device NAME]... [--peer FILE]... [SET]...";

typedef struct {
    race race;
    size_t device_count, peer_count, name_count;
    pqa_device *devices[MOST_DEVICES];
    loaded_peer peers[MOST_PEERS];
    char **names; // of the chosen sets; none means all
} program;

static pqa_status read_count(pqa_error *error, const char *option, size_t most, size_t *count) {
    char *end;
    *count = strtoul(optarg, &end, 10);
    if (*end || *count == 0 || *count > most)
        return PQA_FAIL(error, PQA_ERR_ARGUMENT, "%s expects a number from 1 to %zu, not '%s'",
                        option, most, optarg);
    return PQA_OK;
}

static pqa_status read_options(program *self, int argc, char **argv) {
    static const struct option options[] = {{"runs", required_argument, NULL, 'r'},
                                            {"seconds", required_argument, NULL, 's'},
                                            {"device", required_argument, NULL, 'd'},
                                            {"peer", required_argument, NULL, 'p'},
                                            {0}};
    pqa_error *error = &self->race.error;
    pqa_status status = PQA_OK;
    for (int letter;
         status == PQA_OK && (letter = getopt_long(argc, argv, "", options, NULL)) > 0;) {
        if (letter == 'r')
            status = read_count(error, "--runs", MOST_RUNS, &self->race.runs);
        else if (letter == 's')
            status = read_count(error, "--seconds", MOST_SECONDS, &self->race.seconds);
        else if (letter == 'd' && self->device_count < MOST_DEVICES)
            status = pqa_device_open(&self->devices[self->device_count++], error->text,
                                     sizeof error->text, optarg, NULL);
        else if (letter == 'p' && self->peer_count < MOST_PEERS)
            status = load_peer(&self->race, &self->peers[self->peer_count++], optarg);
        else
            status = PQA_FAIL(error, PQA_ERR_ARGUMENT, "%s", usage);
    }
    if (status == PQA_OK && (!self->race.runs || !self->race.seconds))
        return PQA_FAIL(error, PQA_ERR_ARGUMENT, "%s", usage);
    self->names = argv + optind;
    self->name_count = (size_t)(argc - optind);
    return status;
}

static bool is_known(const program *self, const char *name) {
    for (const loaded_peer *next = self->peers; next < self->peers + self->peer_count; next++)
        for (size_t i = 0; i < next->set_count; i++)
            if (strcmp(next->sets[i].about.name, name) == 0)
                return true;
    const pqa_set *ours = pqa_set_find(name);
    return ours && strcmp(ours->name, name) == 0;
}

static bool is_chosen(const program *self, const char *name) {
    bool found = self->name_count == 0;
    for (size_t i = 0; i < self->name_count; i++)
        found |= strcmp(self->names[i], name) == 0;
    if (found)
        record_progress("checking %s", name);
    return found;
}

static pqa_status enter_all(program *self) {
    for (size_t i = 0; i < self->name_count; i++)
        if (!is_known(self, self->names[i]))
            return PQA_FAIL(&self->race.error, PQA_ERR_ARGUMENT,
                            "neither pqaccel nor a loaded peer has the set '%s'", self->names[i]);
    pqa_status status = PQA_OK;
    for (size_t i = 0; pqa_set_at(i) && status == PQA_OK; i++)
        if (is_chosen(self, pqa_set_at(i)->name))
            status = enter_our_set(&self->race, pqa_set_at(i), self->devices, self->device_count);
    for (const loaded_peer *next = self->peers; next < self->peers + self->peer_count; next++)
        for (size_t i = 0; i < next->set_count && status == PQA_OK; i++)
            if (is_chosen(self, next->sets[i].about.name))
                status = enter_peer_set(&self->race, next->code, &next->sets[i]);
    return status;
}

int main(int argc, char **argv) {
    static program self;
    race_calibrate(&self.race);
    pqa_status status = read_options(&self, argc, argv);
    if (status == PQA_OK)
        status = enter_all(&self);
    if (status == PQA_OK)
        status = race_run(&self.race);
    record_progress("%s", "");
    if (status == PQA_OK && (fflush(stdout) != 0 || ferror(stdout)))
        status = PQA_FAIL(&self.race.error, PQA_ERR_STREAM, "cannot write the records");
    if (status == PQA_OK)
        return EXIT_SUCCESS;
    fprintf(stderr, "runner: %s\n", self.race.error.text);
    return status == PQA_ERR_ARGUMENT || status == PQA_ERR_UNKNOWN_DEVICE ? EXIT_USAGE : EXIT_WRONG;
}
