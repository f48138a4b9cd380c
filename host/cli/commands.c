// The tables of commands and options, and the help that is printed from them.
#include <string.h>

#include "cli.h"

#define ON_A_DEVICE (OPT(DEVICE) | OPT(TIMEOUT) | OPT(REQUIRE_RTL) | OPT(PORTABLE) | OPT(JSON))
#define TRACEABLE (ON_A_DEVICE | OPT(TRACE) | OPT(FORCE))
#define ONE_OPERATION (TRACEABLE | OPT(COINS))

static const command commands[] = {
    {"list", "sets, sizes, security labels, operations in hardware", NO_OPERANDS, 0, 0, 0,
     ON_A_DEVICE, run_list},
    {"keygen", "make a key pair", ONE_SET, PQA_OP_KEYGEN, 0, OPT(PK) | OPT(SK), ONE_OPERATION,
     run_keygen},
    {"encaps", "make a shared secret and its ciphertext", ONE_SET, PQA_OP_ENCAPS, OPT(PK),
     OPT(CT) | OPT(SS), ONE_OPERATION, run_encaps},
    {"decaps", "recover the shared secret of a ciphertext", ONE_SET, PQA_OP_DECAPS,
     OPT(SK) | OPT(CT), OPT(SS), ONE_OPERATION, run_decaps},
    {"sign", "sign a file of any size", ONE_SET, PQA_OP_SIGN, OPT(SK) | OPT(IN), OPT(SIG),
     ONE_OPERATION, run_sign},
    {"verify", "check a file's signature", ONE_SET, PQA_OP_VERIFY, OPT(PK) | OPT(IN) | OPT(SIG), 0,
     ONE_OPERATION, run_verify},
    {"encrypt", "encrypt a short message with NTRU", ONE_SET, PQA_OP_ENCRYPT, OPT(PK) | OPT(IN),
     OPT(OUT), ONE_OPERATION, run_encrypt},
    {"decrypt", "recover such a message", ONE_SET, PQA_OP_DECRYPT, OPT(SK) | OPT(IN), OPT(OUT),
     ONE_OPERATION, run_decrypt},
    {"seal", "encrypt a file of any size with any KEM", ONE_SET, PQA_OP_ENCAPS, OPT(PK) | OPT(IN),
     OPT(OUT), TRACEABLE | OPT(INSECURE), run_seal},
    {"open", "decrypt a sealed file, which names its set", OPTIONAL_SET, PQA_OP_DECAPS,
     OPT(SK) | OPT(IN), OPT(OUT), TRACEABLE | OPT(INSECURE), run_open},
    {"kat", "run a known-answer file", SET_AND_FILE, 0, 0, 0, TRACEABLE, run_kat},
    {"bench", "time the hardware, this CPU and the golden model", ANY_SETS, 0, 0, 0,
     ON_A_DEVICE | OPT(RUNS) | OPT(SMES_CPU), run_bench},
    {"selftest", "run the built-in known answers", ANY_SETS, 0, 0, 0, TRACEABLE, run_selftest},
};

static const struct {
    const char *name;
    const char *value;
    const char *meaning;
} options[OPTIONS] = {
    [OPT_PK] = {"--pk", "F", "the public key"},
    [OPT_SK] = {"--sk", "F", "the private key; for ML-KEM also its seed, PEM or DER"},
    [OPT_CT] = {"--ct", "F", "the ciphertext"},
    [OPT_SS] = {"--ss", "F", "the shared secret"},
    [OPT_IN] = {"--in", "F", "the message, or the file to decrypt, seal or open"},
    [OPT_OUT] = {"--out", "F", "the encrypted, decrypted, sealed or opened file"},
    [OPT_SIG] = {"--sig", "F", "the signature"},
    [OPT_COINS] = {"--coins", "F", "take the random bytes from the front of F"},
    [OPT_TRACE] = {"--trace", "F", "write a VCD waveform of the run; it holds the secrets"},
    [OPT_DEVICE] = {"--device", "NAME",
                    "sim (the simulated RTL; default), sim:CORE, cpu, serial:PATH or mmio:PATH"},
    [OPT_TIMEOUT] = {"--timeout", "SECONDS", "how long the device may stay silent (10)"},
    [OPT_RUNS] = {"--runs", "N", "timings behind each median of the benchmark (201)"},
    [OPT_SMES_CPU] = {"--smes-cpu", NULL, "bench: repeat the SMES paper's experiments on this CPU"},
    [OPT_REQUIRE_RTL] = {"--require-rtl", NULL, "fail rather than use the CPU"},
    [OPT_PORTABLE] = {"--portable", NULL, "on the CPU, use no optional instructions"},
    [OPT_JSON] = {"--json", NULL, "print the result as JSON"},
    [OPT_FORCE] = {"--force", NULL, "replace a file that may be a key"},
    [OPT_INSECURE] = {"--insecure", NULL, "let seal use a broken or research set"},
    [OPT_HELP] = {"--help", NULL, "print this help, or a command's"},
    [OPT_VERSION] = {"--version", NULL, "print the version"},
};

const command *command_at(size_t index) {
    return index < COUNT_OF(commands) ? &commands[index] : NULL;
}

const char *option_name(option_id option) {
    return options[option].name;
}

bool option_takes_value(option_id option) {
    return options[option].value != NULL;
}

static int print_synopsis(FILE *stream, const command *chosen) {
    static const char *const operands[] = {[NO_OPERANDS] = "",
                                           [ONE_SET] = " SET",
                                           [OPTIONAL_SET] = " [SET]",
                                           [SET_AND_FILE] = " SET FILE",
                                           [ANY_SETS] = " [SET...]"};
    int width = fprintf(stream, "%s%s", chosen->name, operands[chosen->operands]);
    for (unsigned option = 0; option < FILE_OPTIONS; option++)
        if ((chosen->reads | chosen->writes) >> option & 1)
            width += fprintf(stream, " %s F", options[option].name);
    return width;
}

void print_usage(FILE *stream, const command *chosen) {
    fputs("usage: pqaccel ", stream);
    if (chosen)
        print_synopsis(stream, chosen);
    else
        fputs("COMMAND", stream);
    fputs(" [OPTION...]\n", stream);
}

static void print_options(unsigned mask) {
    puts("\noptions:");
    for (unsigned option = 0; option < OPTIONS; option++)
        if (mask >> option & 1)
            printf("  %s %-*s %s\n", options[option].name, 18 - (int)strlen(options[option].name),
                   options[option].value ? options[option].value : "", options[option].meaning);
}

void print_help(const command *chosen) {
    print_usage(stdout, chosen);
    if (chosen) {
        printf("  %s\n", chosen->summary);
        print_options(chosen->reads | chosen->writes | chosen->optional);
    } else {
        puts("\ncommands:");
        for (size_t i = 0; i < COUNT_OF(commands); i++) {
            fputs("  ", stdout);
            int width = print_synopsis(stdout, &commands[i]);
            printf("%*s%s\n", 35 - width, "", commands[i].summary);
        }
        print_options(~0u << OPT_COINS);
    }
    puts("\nFiles are raw bytes, and - is standard input or output. A key, ciphertext or\n"
         "signature may also be hex text. `pqaccel list` says which sets are broken.\n\n"
         "exit status: 0 done, 1 refused, 2 wrong usage or an unusable file, 3 the device failed");
}
