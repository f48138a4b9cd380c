// Reads the command line. Options may stand anywhere, and are never abbreviated, so that adding one
// cannot change what an existing script means.
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli.h"

static const char *command_name_at(size_t index) {
    return command_at(index) ? command_at(index)->name : NULL;
}

static const char *option_name_at(size_t index) {
    return index < OPTIONS ? option_name((option_id)index) : NULL;
}

static const char *set_name_at(size_t index) {
    return pqa_set_at(index) ? pqa_set_at(index)->name : NULL;
}

static int unknown(const char *kind, const char *typed, const char *(*candidate_at)(size_t),
                   const char *lister) {
    const char *near = suggest(typed, candidate_at);
    if (near)
        return COMPLAIN(EXIT_USAGE, "unknown %s '%s'. Did you mean %s?", kind, typed, near);
    return COMPLAIN(EXIT_USAGE, "unknown %s '%s'. `pqaccel %s` shows them all", kind, typed,
                    lister);
}

static int with_usage(const arguments *args, int exit_status) {
    print_usage(stderr, args->command);
    return exit_status;
}

// What getopt_long() returns: for an operand, and for the first option of the table.
enum { OPERAND = 1, FIRST_OPTION = 256 };

// `word` is the option as it was typed, and `code` what getopt_long() made of it.
static int take_option(arguments *args, const char *word, int code) {
    const bool is_faulty = code == '?' || code == ':';
    const int id = strcmp(word, "-h") == 0 ? OPT_HELP : (is_faulty ? optopt : code) - FIRST_OPTION;
    const bool is_abbreviated =
        code != 'h' && id >= 0 && strcspn(word, "=") != strlen(option_name(id));
    if (id < 0 || is_abbreviated)
        return unknown("option", word, option_name_at, "--help");

    const char *name = option_name(id);
    if (!option_at(id)->value) {
        args->values[id] = name;
        return is_faulty ? COMPLAIN(EXIT_USAGE, "%s takes no value", name) : EXIT_DONE;
    }
    // After a forgotten value, the next option must not be taken for a file's name.
    if (is_faulty || !*optarg || (!strchr(word, '=') && strncmp(optarg, "--", 2) == 0))
        return COMPLAIN(EXIT_USAGE, "%s needs a value", name);
    if (args->values[id])
        return COMPLAIN(EXIT_USAGE, "%s is given twice", name);
    args->values[id] = optarg;
    return EXIT_DONE;
}

static int take_operand(arguments *args, const char *word) {
    if (!args->command && strcmp(word, "help") == 0) {
        args->values[OPT_HELP] = word;
        return EXIT_DONE;
    }
    if (!args->command) {
        for (size_t i = 0; command_at(i); i++)
            if (strcmp(command_at(i)->name, word) == 0)
                args->command = command_at(i);
        return args->command ? EXIT_DONE : unknown("command", word, command_name_at, "--help");
    }
    operand_rule rule = args->command->operands;
    if (rule == ANY_SETS || (rule != NO_OPERANDS && args->set_count == 0)) {
        args->sets[args->set_count] = pqa_set_find(word);
        return args->sets[args->set_count++] ? EXIT_DONE
                                             : unknown("set", word, set_name_at, "list");
    }
    if (rule == SET_AND_FILE && !args->file) {
        args->file = word;
        return EXIT_DONE;
    }
    return with_usage(args, COMPLAIN(EXIT_USAGE, "unexpected argument '%s'", word));
}

static int take_words(arguments *args, int argc, char **argv) {
    struct option table[OPTIONS + 1] = {{0}};
    for (int id = 0; id < OPTIONS; id++)
        table[id] =
            (struct option){.name = option_name(id) + strlen("--"),
                            .has_arg = option_at(id)->value ? required_argument : no_argument,
                            .val = FIRST_OPTION + id};
    int status = EXIT_DONE;
    while (status == EXIT_DONE) {
        const char *word = argv[optind];
        // The - keeps the words in their order, and the : leaves the messages to us.
        const int code = getopt_long(argc, argv, "-:h", table, NULL);
        if (code == -1)
            break;
        status = code == OPERAND ? take_operand(args, word) : take_option(args, word, code);
    }
    for (int at = optind; at < argc && status == EXIT_DONE; at++) // these follow a --
        status = take_operand(args, argv[at]);
    return status;
}

static int check_operands(const arguments *args) {
    const command *chosen = args->command;
    if ((chosen->operands == ONE_SET || chosen->operands == SET_AND_FILE) && args->set_count == 0)
        return with_usage(
            args,
            COMPLAIN(EXIT_USAGE, "%s needs a set; `pqaccel list` shows them all", chosen->name));
    if (chosen->operands == SET_AND_FILE && !args->file)
        return with_usage(args, COMPLAIN(EXIT_USAGE, "%s needs a file", chosen->name));
    const pqa_set *set = chosen_set(args, 0);
    if (chosen->operation && args->set_count > 0 && !(set->operations & chosen->operation))
        return COMPLAIN(EXIT_USAGE, "%s has no %s operation: it is a %s scheme%s", set->name,
                        chosen->name, set->signature_bytes ? "signature" : "key encapsulation",
                        chosen->operation & (PQA_OP_ENCRYPT | PQA_OP_DECRYPT) && set->secret_bytes
                            ? ". `pqaccel seal` and `open` encrypt files with it"
                            : "");
    return EXIT_DONE;
}

static int check_options(const arguments *args) {
    const command *chosen = args->command;
    unsigned needed = chosen->reads | chosen->writes;
    if (chosen->run == run_seal && args->values[OPT_COINS])
        return COMPLAIN(EXIT_USAGE, "seal does not take --coins: two files that were sealed with "
                                    "the same coins would reveal each other");
    if (chosen->run == run_convert && !args->values[OPT_PK] == !args->values[OPT_SK])
        return with_usage(args, COMPLAIN(EXIT_USAGE, "convert needs either --pk or --sk"));
    for (size_t id = 0; id < OPTIONS; id++) {
        if (args->values[id] && !((needed | chosen->optional) >> id & 1))
            return with_usage(args, COMPLAIN(EXIT_USAGE, "%s does not take %s", chosen->name,
                                             option_name_at(id)));
        if (!args->values[id] && needed >> id & 1)
            return with_usage(
                args, COMPLAIN(EXIT_USAGE, "%s needs %s", chosen->name, option_name_at(id)));
    }
    return EXIT_DONE;
}

static int check_prehash(const char *typed) {
    char names[256] = "";
    for (size_t i = 0, len = 0; pqa_prehash_at(i); i++) {
        if (strcmp(typed, pqa_prehash_at(i)) == 0)
            return EXIT_DONE;
        len += (size_t)snprintf(names + len, sizeof names - len, " %s", pqa_prehash_at(i));
    }
    return COMPLAIN(EXIT_USAGE, "unknown hash '%s'. --prehash expects one of:%s", typed, names);
}

static int check_signature_options(const arguments *args) {
    static const option_id own[] = {OPT_CONTEXT, OPT_PREHASH, OPT_DIGEST, OPT_EXTERNAL_MU,
                                    OPT_DETERMINISTIC};
    const char *const *given = args->values;
    for (size_t i = 0; i < COUNT_OF(own); i++)
        if (given[own[i]] && !args->sets[0]->max_context_bytes)
            return COMPLAIN(EXIT_USAGE, "%s does not take %s, which is for ML-DSA",
                            args->sets[0]->name, option_name(own[i]));
    if (given[OPT_EXTERNAL_MU] && (given[OPT_CONTEXT] || given[OPT_PREHASH] || given[OPT_DIGEST]))
        return COMPLAIN(EXIT_USAGE, "--external-mu does not go with --context, --prehash or "
                                    "--digest: mu already covers them");
    if (given[OPT_DIGEST] && !given[OPT_PREHASH])
        return COMPLAIN(EXIT_USAGE, "--digest needs --prehash, to name the hash that made it");
    if (given[OPT_DETERMINISTIC] && given[OPT_COINS])
        return COMPLAIN(EXIT_USAGE, "--deterministic signs with zeros, so it takes no --coins");
    return given[OPT_PREHASH] ? check_prehash(given[OPT_PREHASH]) : EXIT_DONE;
}

// Stores the option's value times `scale`, which must come to a whole number from 1 to `most`.
static int read_number(uint32_t *number, const arguments *args, option_id id, double scale,
                       uint32_t most) {
    const char *text = args->values[id];
    if (!text)
        return EXIT_DONE;
    char *end;
    double value = strtod(text, &end) * scale;
    bool in_range = *end == '\0' && value >= 1 && value <= most;
    if (!in_range || (scale == 1 && value != (uint32_t)value))
        return COMPLAIN(EXIT_USAGE, "%s expects a number from %g to %.0f, not '%s'",
                        option_name(id), 1 / scale, most / scale, text);
    *number = (uint32_t)value;
    return EXIT_DONE;
}

static int read_format(arguments *args) {
    static const char *const names[] = {
        [FORMAT_PEM] = "pem", [FORMAT_DER] = "der", [FORMAT_RAW] = "raw"};
    const char *text = args->values[OPT_FORMAT] ? args->values[OPT_FORMAT] : names[FORMAT_PEM];
    for (args->format = 0; args->format < FORMATS; args->format++)
        if (strcasecmp(text, names[args->format]) == 0)
            return EXIT_DONE;
    return COMPLAIN(EXIT_USAGE, "--format expects pem, der or raw, not '%s'", text);
}

int arguments_parse(arguments *args, int argc, char **argv) {
    enum { MS_PER_DAY = 86400000, MOST_RUNS = 1000000 };
    *args = (arguments){.sets = calloc((size_t)argc + 1, sizeof(const pqa_set *))};
    if (!args->sets)
        return OUT_OF_MEMORY();

    int status = take_words(args, argc, argv);
    if (status != EXIT_DONE || args->values[OPT_HELP] || args->values[OPT_VERSION])
        return status;
    if (!args->command)
        return with_usage(
            args, COMPLAIN(EXIT_USAGE, "no command given. `pqaccel --help` shows them all"));
    status = check_operands(args);
    if (status == EXIT_DONE)
        status = check_options(args);
    if (status == EXIT_DONE)
        status = check_signature_options(args);
    if (status == EXIT_DONE)
        status = read_number(&args->timeout_ms, args, OPT_TIMEOUT, 1000, MS_PER_DAY);
    if (status == EXIT_DONE)
        status = read_number(&args->runs, args, OPT_RUNS, 1, MOST_RUNS);
    return status == EXIT_DONE ? read_format(args) : status;
}

void arguments_free(arguments *args) {
    free(args->sets);
}

const pqa_set *chosen_set(const arguments *args, size_t index) {
    if (args->set_count > 0)
        return index < args->set_count ? args->sets[index] : NULL;
    for (size_t i = 0; pqa_set_at(i); i++) {
        bool is_left_out = args->values[OPT_REQUIRE_RTL] && pqa_set_at(i)->no_core_note;
        if (!is_left_out && index-- == 0)
            return pqa_set_at(i);
    }
    return NULL;
}
