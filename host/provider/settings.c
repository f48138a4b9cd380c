// The settings: the provider's section of OpenSSL's configuration, and the environment over that.
#define _GNU_SOURCE
#include <stdlib.h>

#include "provider.h"

enum { DEVICE, SIGNATURE_DEVICE, LOG, TIMEOUT, SETTINGS };

static const struct {
    const char *name, *variable;
} settings[SETTINGS] = {
    [DEVICE] = {"device", "PQACCEL_DEVICE"},
    [SIGNATURE_DEVICE] = {"signature_device", "PQACCEL_SIGNATURE_DEVICE"},
    [LOG] = {"log", "PQACCEL_LOG"},
    [TIMEOUT] = {"timeout_ms", "PQACCEL_TIMEOUT_MS"},
};

// NULL if it is absent or empty.
static const char *setting(const provider *self, OSSL_FUNC_core_get_params_fn *get_params,
                           size_t which) {
    const char *value = secure_getenv(settings[which].variable);
    if (value && *value)
        return value;
    value = NULL;
    OSSL_PARAM params[] = {OSSL_PARAM_utf8_ptr(settings[which].name, &value, 0), OSSL_PARAM_END};
    return get_params(self->core, params) && value && *value ? value : NULL;
}

static uint32_t read_timeout(provider *self, const char *text) {
    if (!text)
        return PQA_DEFAULT_TIMEOUT_MS;
    const unsigned long long ms = strtoull(text, NULL, 10);
    if (text[strspn(text, "0123456789")] || ms == 0 || ms > UINT32_MAX)
        snprintf(self->bad_setting, sizeof self->bad_setting,
                 "timeout_ms must be a number from 1 to %u, and not '%.40s'", UINT32_MAX, text);
    return (uint32_t)ms;
}

// The queue is made now, so that it is there before the program forks its workers.
static bool choose_device(device *chosen, const char *name, uint32_t timeout_ms) {
    if (!name)
        return true;
    chosen->name = OPENSSL_strdup(name);
    if (!chosen->name || strcmp(name, "cpu") == 0)
        return chosen->name;
    chosen->queue = queue_for(name, timeout_ms);
    return chosen->queue;
}

bool read_settings(provider *self, OSSL_FUNC_core_get_params_fn *get_params) {
    const char *values[SETTINGS];
    for (size_t i = 0; i < SETTINGS; i++)
        values[i] = setting(self, get_params, i);
    const char *for_kems = values[DEVICE];
    const char *for_signatures = values[SIGNATURE_DEVICE] ? values[SIGNATURE_DEVICE] : for_kems;
    snprintf(self->summary, sizeof self->summary, "ML-KEM on %s, ML-DSA on %s",
             for_kems ? for_kems : "no device", for_signatures ? for_signatures : "no device");

    const uint32_t timeout_ms = read_timeout(self, values[TIMEOUT]);
    self->log = OPENSSL_strdup(values[LOG]);
    return (self->log || !values[LOG]) && choose_device(&self->kem_device, for_kems, timeout_ms) &&
           choose_device(&self->signature_device, for_signatures, timeout_ms);
}

void free_settings(provider *self) {
    OPENSSL_free(self->kem_device.name);
    OPENSSL_free(self->signature_device.name);
    OPENSSL_free(self->log);
}
