// Memory and buffers, each with its error.
#include "provider.h"

void *allocate(const provider *self, size_t len) {
    void *made = OPENSSL_zalloc(len);
    if (!made)
        (void)FAIL(self, REASON_SYSTEM, "out of memory");
    return made;
}

bool read_bytes(const provider *self, const uint8_t **bytes, size_t len, const OSSL_PARAM params[],
                const char *name) {
    const OSSL_PARAM *param = OSSL_PARAM_locate_const(params, name);
    const void *given;
    size_t given_len;
    if (!param)
        return true;
    if (len == 0)
        return FAIL(self, REASON_ARGUMENT, "this algorithm takes no \"%s\"", name);
    if (!OSSL_PARAM_get_octet_string_ptr(param, &given, &given_len) || !given)
        return FAIL(self, REASON_ARGUMENT, "\"%s\" is not a string of bytes", name);
    if (given_len != len)
        return FAIL(self, REASON_ARGUMENT, "\"%s\" has %zu bytes, and needs %zu", name, given_len,
                    len);
    *bytes = given;
    return true;
}

bool claim_room(const provider *self, const uint8_t *buffer, size_t *len, size_t needed,
                const char *what) {
    if (buffer && (!len || *len < needed))
        return FAIL(self, REASON_ARGUMENT, "the %s needs a buffer of %zu bytes", what, needed);
    if (len)
        *len = needed;
    return true;
}
