#include "options.h"

#include <getopt.h>
#include <stdlib.h>

enum { DEFAULT_RUNS = 201, MOST_RUNS = 1000000, MOST_SECONDS = 86400 };
// getopt_long() gives an option of a job as the job's own number.
enum { RUNS = 256, SECONDS, TIMEOUT_MS, DEVICE, PEER, JSON, PORTABLE, REQUIRE_RTL };

static const struct option known[] = {
    {"verdict", no_argument, NULL, JOB_VERDICT},
    {"smes-cpu", no_argument, NULL, JOB_STUDY},
    {"count-cycles", no_argument, NULL, JOB_CYCLES},
    {"time-cpu", no_argument, NULL, JOB_TIMES},
    {"runs", required_argument, NULL, RUNS},
    {"seconds", required_argument, NULL, SECONDS},
    {"timeout-ms", required_argument, NULL, TIMEOUT_MS},
    {"device", required_argument, NULL, DEVICE},
    {"peer", required_argument, NULL, PEER},
    {"json", no_argument, NULL, JSON},
    {"portable", no_argument, NULL, PORTABLE},
    {"require-rtl", no_argument, NULL, REQUIRE_RTL},
    {0},
};

static pqa_status fail_usage(pqa_error *error) {
    return PQA_FAIL(error, PQA_ERR_ARGUMENT,
                    "usage: pqaccel-bench [--verdict|--smes-cpu|--count-cycles|--time-cpu] "
                    "[--runs N] [--seconds N] [--device NAME] [--timeout-ms N] [--require-rtl] "
                    "[--portable] [--json] [--peer FILE]... [SET]...");
}

static pqa_status read_count(pqa_error *error, const char *option, size_t most, size_t *count) {
    char *end;
    *count = strtoul(optarg, &end, 10);
    if (*end || *count == 0 || *count > most)
        return PQA_FAIL(error, PQA_ERR_ARGUMENT, "%s expects a number from 1 to %zu, not '%s'",
                        option, most, optarg);
    return PQA_OK;
}

static pqa_status read_timeout(pqa_error *error, pqa_options *device_options) {
    size_t ms;
    const pqa_status status = read_count(error, "--timeout-ms", UINT32_MAX, &ms);
    device_options->timeout_ms = (uint32_t)ms;
    return status;
}

static pqa_status take(pqa_error *error, bench_options *options, int option) {
    switch (option) {
    case JOB_VERDICT:
    case JOB_STUDY:
    case JOB_CYCLES:
    case JOB_TIMES:
        options->job = (bench_job)option;
        return PQA_OK;
    case RUNS:
        return read_count(error, "--runs", MOST_RUNS, &options->runs);
    case SECONDS:
        return read_count(error, "--seconds", MOST_SECONDS, &options->seconds);
    case TIMEOUT_MS:
        return read_timeout(error, &options->device_options);
    case DEVICE:
        options->device = optarg;
        return PQA_OK;
    case PEER:
        if (options->peer_count == MOST_PEERS)
            return PQA_FAIL(error, PQA_ERR_ARGUMENT, "more than %d peers", MOST_PEERS);
        options->peers[options->peer_count++] = optarg;
        return PQA_OK;
    case JSON:
        options->as_json = true;
        return PQA_OK;
    case PORTABLE:
        options->device_options.flags |= PQA_PORTABLE_CPU;
        return PQA_OK;
    case REQUIRE_RTL:
        options->device_options.flags |= PQA_REQUIRE_RTL;
        return PQA_OK;
    default:
        return fail_usage(error);
    }
}

pqa_status read_options(pqa_error *error, bench_options *options, int argc, char **argv) {
    *options =
        (bench_options){.runs = DEFAULT_RUNS, .device = "sim", .device_options = PQA_OPTIONS_INIT};
    pqa_status status = PQA_OK;
    for (int option; status == PQA_OK && (option = getopt_long(argc, argv, "", known, NULL)) != -1;)
        status = take(error, options, option);
    options->sets = argv + optind;
    options->set_count = (size_t)(argc - optind);
    if (status == PQA_OK && options->peer_count > 0 && options->job != JOB_TIMES)
        return PQA_FAIL(error, PQA_ERR_ARGUMENT, "--peer needs --time-cpu");
    return status;
}
