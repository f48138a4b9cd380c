#include "cpu/public.h"

bool pqa_make_public(bool fact) {
    return fact;
}

void pqa_make_bytes_public(const void *bytes, size_t len) {
    (void)bytes;
    (void)len;
}

void pqa_make_bytes_secret(const void *bytes, size_t len) {
    (void)bytes;
    (void)len;
}
