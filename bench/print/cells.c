#include <string.h>

#include "print.h"

typedef struct {
    char text[64];
} labelled_name;

static labelled_name name_of(const pqa_set *set) {
    labelled_name name;
    if (set->security == PQA_SECURITY_STANDARD)
        snprintf(name.text, sizeof name.text, "%s", set->name);
    else
        snprintf(name.text, sizeof name.text, "%s (%s)", set->name,
                 pqa_security_label(set->security));
    return name;
}

static int name_width(const benchmark *bench) {
    size_t widest = strlen("set");
    FOR_EACH_ROW (row, bench) {
        const size_t len = strlen(name_of(row->set).text);
        widest = len > widest ? len : widest;
    }
    return (int)widest;
}

// Only "encrypt" and "enc x16" need a seventh column.
static int operation_width(const benchmark *bench) {
    FOR_EACH_ROW (row, bench)
        if (row->operation == PQA_OP_ENCRYPT || row->batch >= 10)
            return (int)strlen("encrypt");
    return (int)strlen("encaps");
}

void bench_print_name(const benchmark *bench, const bench_row *row) {
    printf("%-*s ", name_width(bench), name_of(row->set).text);
    if (row->batch > 1)
        printf("enc x%-*zu", operation_width(bench) - (int)strlen("enc x"), row->batch);
    else
        printf("%-*s", operation_width(bench), pqa_operation_name(row->operation));
}

void bench_print_heading(const benchmark *bench, const char *groups, const char *columns) {
    printf("%-*s %-*s%s\n", name_width(bench), "", operation_width(bench), "", groups);
    printf("%-*s %-*s%s\n", name_width(bench), "set", operation_width(bench), "op", columns);
}

void bench_print_number(const char *mark, double value, int decimals, int width) {
    char text[32] = "-";
    if (value > 0)
        snprintf(text, sizeof text, "%s%.*f", mark, decimals, value);
    if (strlen(text) > (size_t)width)
        snprintf(text, sizeof text, value < 1e7 ? "%s%.0f" : "%s%.0fM", mark,
                 value < 1e7 ? value : value / 1e6);
    printf(" %*s", width, text);
}

bench_ratio bench_ratio_of(const char *mark, double ours, double theirs, const char *win,
                           const char *loss) {
    bench_ratio said = {"-"};
    if (ours > 0 && theirs > 0) {
        const double ratio = ours <= theirs ? theirs / ours : ours / theirs;
        if (ratio < 1.05)
            return (bench_ratio){"level"};
        snprintf(said.text, sizeof said.text, "%s%.*fx %s", mark, ratio < 9.95, ratio,
                 ours <= theirs ? win : loss);
    }
    return said;
}

bench_ratio bench_time_ratio(bench_cost ours, bench_cost theirs) {
    return bench_ratio_of("", ours.us, theirs.us, "faster", "SLOWER");
}
