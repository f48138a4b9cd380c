// Usage and help, printed from the tables of commands.c.
#include <string.h>

#include "cli.h"

static int print_synopsis(FILE *stream, const command *chosen) {
    static const char *const operands[] = {[NO_OPERANDS] = "",
                                           [ONE_SET] = " SET",
                                           [OPTIONAL_SET] = " [SET]",
                                           [SET_AND_FILE] = " SET FILE",
                                           [ANY_SETS] = " [SET...]"};
    int width = fprintf(stream, "%s%s", chosen->name, operands[chosen->operands]);
    for (unsigned option = 0; option < FILE_OPTIONS; option++)
        if ((chosen->reads | chosen->writes) >> option & 1)
            width += fprintf(stream, " %s F", option_at(option)->name);
    return width;
}

void print_usage(FILE *stream, const command *chosen) {
    fputs("usage: pqaccel ", stream);
    if (chosen)
        print_synopsis(stream, chosen);
    else
        fputs("COMMAND", stream);
    fputs(" [OPTION...]\n", stream);
}

static void print_options(unsigned mask) {
    puts("\noptions:");
    for (unsigned option = 0; option < OPTIONS; option++)
        if (mask >> option & 1)
            printf("  %s %-*s %s\n", option_at(option)->name,
                   18 - (int)strlen(option_at(option)->name),
                   option_at(option)->value ? option_at(option)->value : "",
                   option_at(option)->meaning);
}

void print_help(const command *chosen) {
    print_usage(stdout, chosen);
    if (chosen) {
        printf("  %s\n", chosen->summary);
        print_options(chosen->reads | chosen->writes | chosen->optional);
    } else {
        puts("\ncommands:");
        for (size_t i = 0; command_at(i); i++) {
            fputs("  ", stdout);
            int width = print_synopsis(stdout, command_at(i));
            printf("%*s%s\n", 35 - width, "", command_at(i)->summary);
        }
        print_options(~0u << OPT_COINS);
    }
    puts(
        "\nA key may be PEM, DER, hex text or raw, and a ciphertext or signature hex text or raw.\n"
        "- is standard input or output. `pqaccel list` says which sets are broken.\n\n"
        "exit status: 0 done, 1 refused, 2 wrong usage or an unusable file, 3 the device failed");
}
