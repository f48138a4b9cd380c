#include "figures.h"

#include <string.h>

#include "pqa_figures.h"
#include "sets.h"

const bench_published *bench_find_published(const char *set, const char *operation) {
    for (const bench_published *figure = published_figures; figure->set; figure++)
        if (strcmp(figure->set, set) == 0 && strcmp(figure->operation, operation) == 0)
            return figure;
    return NULL;
}

const bench_published *bench_next_rival(const bench_published *previous, const char *set,
                                        pqa_operation operation) {
    const char *name = pqa_operation_name(operation);
    for (const bench_published *figure = previous ? previous + 1 : published_figures; figure->set;
         figure++)
        if (strcmp(figure->set, set) == 0 && strncmp(figure->operation, name, strlen(name)) == 0 &&
            figure->operation[strlen(name)] == '/')
            return figure;
    return NULL;
}

const char *bench_rival_name(const bench_published *rival) {
    return strchr(rival->operation, '/') + 1;
}

const bench_routed *bench_find_routed(const char *core) {
    for (const bench_routed *figure = routed_figures; figure->core; figure++)
        if (strcmp(figure->core, core) == 0)
            return figure;
    return NULL;
}

size_t bench_stream_items(const pqa_set *set) {
    return stream_items[pqa_set_entry_of(set)->wire_id];
}
