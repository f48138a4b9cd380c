// Two parties agree on a secret with ML-KEM.
//
// cc kem.c $(pkg-config --cflags --libs pqaccel) -o kem && ./kem [sim|cpu]
#include <pqaccel.h>
#include <string.h>

int main(int argc, char **argv) {
    const pqa_set *set = pqa_set_find("ml-kem-768");
    // The set also gives these sizes, as set->public_key_bytes and so on.
    uint8_t pk[1184], sk[2400], ct[1088], sent[32], received[32];
    char error[PQA_ERROR_BYTES];
    pqa_device *device;
    pqa_key *public_key = NULL, *private_key = NULL;
    if (pqa_device_open(&device, error, sizeof error, argc > 1 ? argv[1] : "sim", NULL)) {
        fprintf(stderr, "%s\n", error);
        return 1;
    }

    // Every call gives PQA_OK, which is 0, on success. NULL coins come from the operating system.
    int failed = pqa_keygen(device, pk, sizeof pk, sk, sizeof sk, set, NULL, 0) ||
                 pqa_key_load_public(device, &public_key, set, pk, sizeof pk) ||
                 pqa_key_load_private(device, &private_key, set, sk, sizeof sk) ||
                 pqa_encaps(public_key, ct, sizeof ct, sent, sizeof sent, NULL, 0) ||
                 pqa_decaps(private_key, received, sizeof received, ct, sizeof ct) ||
                 memcmp(sent, received, sizeof sent) != 0;
    int in_rtl = pqa_last_report(device)->ran_on == PQA_RAN_ON_RTL;
    if (failed)
        fprintf(stderr, "failed: %s\n", pqa_last_error(device));
    else
        printf("secrets agree on %s\n", in_rtl ? "rtl" : "cpu");

    pqa_wipe(sk, sizeof sk);
    pqa_wipe(sent, sizeof sent);
    pqa_wipe(received, sizeof received);
    pqa_key_free(public_key);
    pqa_key_free(private_key);
    pqa_device_close(device);
    return failed;
}
