// The tables of commands and options.
#include "cli.h"

#define ON_A_DEVICE (OPT(DEVICE) | OPT(TIMEOUT) | OPT(REQUIRE_RTL) | OPT(PORTABLE) | OPT(JSON))
#define TRACEABLE (ON_A_DEVICE | OPT(TRACE) | OPT(FORCE))
#define ONE_OPERATION (TRACEABLE | OPT(COINS))
#define ONE_SIGNATURE (ONE_OPERATION | OPT(CONTEXT) | OPT(PREHASH) | OPT(DIGEST) | OPT(EXTERNAL_MU))

static const command commands[] = {
    {"list", "sets, sizes, security labels, operations in hardware", NO_OPERANDS, 0, 0, 0,
     ON_A_DEVICE, run_list},
    {"keygen", "make a key pair", ONE_SET, PQA_OP_KEYGEN, 0, OPT(PK) | OPT(SK),
     ONE_OPERATION | OPT(FORMAT), run_keygen},
    {"pubkey", "recover the public key of a private key", ONE_SET, 0, OPT(SK), OPT(PK),
     TRACEABLE | OPT(FORMAT), run_pubkey},
    {"convert", "write the key of --pk or --sk in another format", ONE_SET, 0, 0, OPT(OUT),
     TRACEABLE | OPT(FORMAT) | OPT(PK) | OPT(SK), run_convert},
    {"encaps", "make a shared secret and its ciphertext", ONE_SET, PQA_OP_ENCAPS, OPT(PK),
     OPT(CT) | OPT(SS), ONE_OPERATION, run_encaps},
    {"decaps", "recover the shared secret of a ciphertext", ONE_SET, PQA_OP_DECAPS,
     OPT(SK) | OPT(CT), OPT(SS), ONE_OPERATION, run_decaps},
    {"sign", "sign a file of any size", ONE_SET, PQA_OP_SIGN, OPT(SK) | OPT(IN), OPT(SIG),
     ONE_SIGNATURE | OPT(DETERMINISTIC), run_sign},
    {"verify", "check a file's signature", ONE_SET, PQA_OP_VERIFY, OPT(PK) | OPT(IN) | OPT(SIG), 0,
     ONE_SIGNATURE, run_verify},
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

static const option_spec options[OPTIONS] = {
    [OPT_PK] = {"--pk", "F", "the public key, or a certificate for it"},
    [OPT_SK] = {"--sk", "F", "the private key, or its seed"},
    [OPT_CT] = {"--ct", "F", "the ciphertext"},
    [OPT_SS] = {"--ss", "F", "the shared secret"},
    [OPT_IN] = {"--in", "F", "the message, or the file to decrypt, seal or open"},
    [OPT_OUT] = {"--out", "F", "the encrypted, decrypted, sealed, opened or converted file"},
    [OPT_SIG] = {"--sig", "F", "the signature"},
    [OPT_COINS] = {"--coins", "F", "take the random bytes, raw, from the front of F"},
    [OPT_CONTEXT] = {"--context", "F", "ML-DSA: the signature's context, up to 255 raw bytes"},
    [OPT_TRACE] = {"--trace", "F", "write a VCD waveform of the run; it holds the secrets"},
    [OPT_PREHASH] = {"--prehash", "HASH", "ML-DSA: sign the file's digest, such as with sha2-512"},
    [OPT_DIGEST] = {"--digest", NULL, "with --prehash: --in is that digest already, raw"},
    [OPT_EXTERNAL_MU] = {"--external-mu", NULL, "ML-DSA: --in is the 64 raw bytes of mu"},
    [OPT_DETERMINISTIC] = {"--deterministic", NULL, "ML-DSA: sign with zeros for coins"},
    [OPT_FORMAT] = {"--format", "FORMAT", "how keys are written: pem (default), der or raw"},
    [OPT_DEVICE] = {"--device", "NAME",
                    "sim (the simulated RTL; default), sim:CORE, cpu, serial:PATH, udp:HOST[:PORT] "
                    "or mmio:PATH"},
    [OPT_TIMEOUT] = {"--timeout", "SECONDS", "how long the device may stay silent (10)"},
    [OPT_RUNS] = {"--runs", "N", "timings behind each median of the benchmark (201)"},
    [OPT_SMES_CPU] = {"--smes-cpu", NULL, "bench: repeat the SMES paper's experiments on this CPU"},
    [OPT_REQUIRE_RTL] = {"--require-rtl", NULL, "fail rather than use the CPU"},
    [OPT_PORTABLE] = {"--portable", NULL, "on the CPU, use no optional instructions"},
    [OPT_JSON] = {"--json", NULL, "print the result as JSON"},
    [OPT_FORCE] = {"--force", NULL, "replace output files that exist"},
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

const option_spec *option_at(size_t index) {
    return index < OPTIONS ? &options[index] : NULL;
}
