#include "json.h"

enum { SIGNIFICANT_DIGITS = 9 };

json_t *bench_json_figure(double value) {
    return value > 0 ? json_real(value) : json_null();
}

json_t *bench_json_whole(double value) {
    return json_integer((json_int_t)(value + 0.5));
}

static json_t *kept_if_sound(json_t *value, int failure) {
    if (!failure)
        return value;
    json_decref(value);
    return NULL;
}

json_t *bench_json_append(json_t *array, json_t *item) {
    return kept_if_sound(array, json_array_append_new(array, item));
}

json_t *bench_json_merge(json_t *object, json_t *members) {
    return kept_if_sound(object, json_object_update_new(object, members));
}

pqa_status bench_json_print(pqa_error *error, json_t *value) {
    if (!value)
        return PQA_FAIL_MEMORY(error);
    // main() finds a failed write, with those of the tables.
    json_dumpf(value, stdout, JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
    putchar('\n');
    json_decref(value);
    return PQA_OK;
}
