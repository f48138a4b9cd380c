// The module's entry point, and what it tells OpenSSL about itself.
#include "provider.h"

#include <openssl/prov_ssl.h>
#include <stdarg.h>

#include "algorithms.h"

// ---- Errors ----

void raise_error(const provider *self, const char *file, int line, const char *function, reason why,
                 const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    self->new_error(self->core);
    self->set_error_place(self->core, file, line, function);
    self->set_error(self->core, why, format, arguments);
    va_end(arguments);
}

static const OSSL_ITEM *reason_strings(void *self) {
    static const OSSL_ITEM strings[] = {
        {REASON_SETTING, "bad setting"},   {REASON_DEVICE, "the device failed"},
        {REASON_KEY, "bad key"},           {REASON_ARGUMENT, "bad argument"},
        {REASON_SYSTEM, "system failure"}, {0, NULL}};
    (void)self;
    return strings;
}

// ---- What it offers ----

static const OSSL_ALGORITHM *query_operation(void *self, int operation, int *no_store) {
#define KEM(id, names, ...) {names, PROPERTIES, kem_functions, NULL},
#define SIGNATURE(id, names, ...) {names, PROPERTIES, signature_functions, NULL},
    static const OSSL_ALGORITHM kems[] = {EACH_KEM(KEM){0}};
    static const OSSL_ALGORITHM signatures[] = {EACH_SIGNATURE(SIGNATURE){0}};
    (void)self;
    *no_store = 0;
    switch (operation) {
    case OSSL_OP_KEYMGMT:
        return key_managers;
    case OSSL_OP_KEM:
        return kems;
    case OSSL_OP_SIGNATURE:
        return signatures;
    default:
        return NULL;
    }
}

// libssl takes a group from any provider that declares it, so the default provider's serve. But it
// takes a signature scheme only from the provider whose keys it prefers.
static int get_capabilities(void *self, const char *capability, OSSL_CALLBACK *callback,
                            void *argument) {
    static const struct {
        char *tls_name, *name;
        unsigned code_point, bits;
    } schemes[] = {{"mldsa44", "ML-DSA-44", 0x0904, 128},
                   {"mldsa65", "ML-DSA-65", 0x0905, 192},
                   {"mldsa87", "ML-DSA-87", 0x0906, 256}};
    (void)self;
    if (OPENSSL_strcasecmp(capability, "TLS-SIGALG") != 0)
        return 1;
    for (size_t i = 0; i < sizeof schemes / sizeof *schemes; i++) {
        unsigned code_point = schemes[i].code_point, bits = schemes[i].bits;
        int oldest = TLS1_3_VERSION, no_limit = 0;
        char *oid = (char *)pqa_set_find(schemes[i].name)->oid;
        const OSSL_PARAM params[] = {
            OSSL_PARAM_construct_utf8_string(OSSL_CAPABILITY_TLS_SIGALG_IANA_NAME,
                                             schemes[i].tls_name, 0),
            OSSL_PARAM_construct_utf8_string(OSSL_CAPABILITY_TLS_SIGALG_NAME, schemes[i].name, 0),
            OSSL_PARAM_construct_utf8_string(OSSL_CAPABILITY_TLS_SIGALG_OID, oid, 0),
            OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_SIGALG_CODE_POINT, &code_point),
            OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_SIGALG_SECURITY_BITS, &bits),
            OSSL_PARAM_int(OSSL_CAPABILITY_TLS_SIGALG_MIN_TLS, &oldest),
            OSSL_PARAM_int(OSSL_CAPABILITY_TLS_SIGALG_MAX_TLS, &no_limit),
            OSSL_PARAM_END};
        if (!callback(params, argument))
            return 0;
    }
    return 1;
}

static const OSSL_PARAM *gettable_params(void *self) {
    static const OSSL_PARAM known[] = {OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_NAME, NULL, 0),
                                       OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_VERSION, NULL, 0),
                                       OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_BUILDINFO, NULL, 0),
                                       OSSL_PARAM_int(OSSL_PROV_PARAM_STATUS, NULL),
                                       OSSL_PARAM_END};
    (void)self;
    return known;
}

static bool give_text(OSSL_PARAM params[], const char *name, const char *text) {
    OSSL_PARAM *param = OSSL_PARAM_locate(params, name);
    return !param || OSSL_PARAM_set_utf8_ptr(param, text);
}

static int get_params(void *context, OSSL_PARAM params[]) {
    const provider *self = context;
    OSSL_PARAM *status = OSSL_PARAM_locate(params, OSSL_PROV_PARAM_STATUS);
    return give_text(params, OSSL_PROV_PARAM_NAME, "pqaccel") &&
           give_text(params, OSSL_PROV_PARAM_VERSION, pqa_version()) &&
           give_text(params, OSSL_PROV_PARAM_BUILDINFO, self->summary) &&
           (!status || OSSL_PARAM_set_int(status, 1));
}

// ---- Loading and unloading ----

static void teardown(void *context) {
    provider *self = context;
    queue_release_devices();
    free_settings(self);
    OSSL_LIB_CTX_free(self->library);
    OPENSSL_free(self);
}

// OpenSSL's core always has the functions that are asked for here.
static const OSSL_DISPATCH *find(const OSSL_DISPATCH *functions, int id) {
    while (functions->function_id != id && functions->function_id != 0)
        functions++;
    return functions;
}

__attribute__((visibility("default"))) int OSSL_provider_init(const OSSL_CORE_HANDLE *handle,
                                                              const OSSL_DISPATCH *in,
                                                              const OSSL_DISPATCH **out,
                                                              void **provctx) {
    static const OSSL_DISPATCH functions[] = {FUNCTION(PROVIDER_TEARDOWN, teardown),
                                              FUNCTION(PROVIDER_GETTABLE_PARAMS, gettable_params),
                                              FUNCTION(PROVIDER_GET_PARAMS, get_params),
                                              FUNCTION(PROVIDER_QUERY_OPERATION, query_operation),
                                              FUNCTION(PROVIDER_GET_CAPABILITIES, get_capabilities),
                                              FUNCTION(PROVIDER_GET_REASON_STRINGS, reason_strings),
                                              OSSL_DISPATCH_END};
    provider *self = OPENSSL_zalloc(sizeof *self);
    if (!self)
        return 0;
    self->core = handle;
    self->new_error = OSSL_FUNC_core_new_error(find(in, OSSL_FUNC_CORE_NEW_ERROR));
    self->set_error_place =
        OSSL_FUNC_core_set_error_debug(find(in, OSSL_FUNC_CORE_SET_ERROR_DEBUG));
    self->set_error = OSSL_FUNC_core_vset_error(find(in, OSSL_FUNC_CORE_VSET_ERROR));

    // Earlier versions have no files and no TLS groups for these keys.
    const bool is_recent = OPENSSL_version_major() > 3 || OPENSSL_version_minor() >= 5 ||
                           FAIL(self, REASON_SYSTEM, "pqaccel needs OpenSSL 3.5 or later, not %s",
                                OpenSSL_version(OPENSSL_VERSION_STRING));
    self->library = is_recent ? OSSL_LIB_CTX_new_child(handle, in) : NULL;
    if (!self->library ||
        !read_settings(self, OSSL_FUNC_core_get_params(find(in, OSSL_FUNC_CORE_GET_PARAMS)))) {
        teardown(self);
        return 0;
    }
    *out = functions;
    *provctx = self;
    return 1;
}
