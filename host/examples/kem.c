// Agrees on a secret on the simulated accelerator, or on the device named by the first argument.
//     cc kem.c $(pkg-config --cflags --libs pqaccel) -o kem
#include <pqaccel.h>
#include <string.h>

int main(int argc, char **argv) {
    const pqa_set *set = pqa_set_find("hppk-kem-64-m2"); // broken: it protects nothing
    uint8_t pk[204], sk[83], ct[208], sent[32], received[32];
    char error[PQA_ERROR_BYTES];
    pqa_device *device;
    pqa_key *public_key = NULL, *private_key = NULL;
    if (pqa_device_open(&device, error, sizeof error, argc > 1 ? argv[1] : "sim", NULL))
        return fprintf(stderr, "%s\n", error), 1;

    int failed = pqa_keygen(device, pk, sizeof pk, sk, sizeof sk, set, NULL, 0) ||
                 pqa_key_load_public(device, &public_key, set, pk, sizeof pk) ||
                 pqa_key_load_private(device, &private_key, set, sk, sizeof sk) ||
                 pqa_encaps(public_key, ct, sizeof ct, sent, sizeof sent, NULL, 0) ||
                 pqa_decaps(private_key, received, sizeof received, ct, sizeof ct) ||
                 memcmp(sent, received, sizeof sent) != 0;
    const pqa_report *report = pqa_last_report(device);
    printf("%s%s on %s, %llu cycles\n", failed ? "failed: " : "secrets agree",
           pqa_last_error(device), report->ran_on == PQA_RAN_ON_RTL ? "rtl" : "cpu",
           (unsigned long long)report->cycles);

    pqa_wipe(sk, sizeof sk);
    pqa_key_free(public_key);
    pqa_key_free(private_key);
    pqa_device_close(device);
    return failed;
}
