#include "clashes.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "output.h"

// A file by what it is, whatever links or spelling lead to it. One that does not exist yet is a
// name in a folder.
typedef struct {
    const char *role;
    const char *path;
    bool is_output;
    bool is_known;
    struct stat about;
    const char *name_in_folder;
} identity;

static bool is_dash(const identity *file) {
    return strcmp(file->path, "-") == 0;
}

static identity identify(const char *role, const char *path, bool is_output) {
    identity file = {.role = role, .path = path, .is_output = is_output, .name_in_folder = ""};
    if (is_dash(&file)) {
        file.is_known = fstat(is_output ? STDOUT_FILENO : STDIN_FILENO, &file.about) == 0;
        return file;
    }
    file.is_known = stat(path, &file.about) == 0;
    if (!file.is_known && is_output) {
        const char *slash = strrchr(path, '/');
        char folder[PATH_MAX];
        file.name_in_folder = slash ? slash + 1 : path;
        snprintf(folder, sizeof folder, "%.*s.", (int)(file.name_in_folder - path), path);
        file.is_known = stat(folder, &file.about) == 0;
    }
    return file;
}

static bool are_same(const identity *a, const identity *b) {
    if (is_dash(a) && is_dash(b) && a->is_output == b->is_output)
        return true;
    // A terminal or a socket serves both ways, and /dev/null any number of outputs.
    if (!a->is_known || !b->is_known || S_ISCHR(a->about.st_mode) || S_ISSOCK(a->about.st_mode))
        return false;
    bool both_may_read = !a->is_output && !b->is_output && !S_ISFIFO(a->about.st_mode);
    return !both_may_read && a->about.st_dev == b->about.st_dev &&
           a->about.st_ino == b->about.st_ino && strcmp(a->name_in_folder, b->name_in_folder) == 0;
}

static int complain_of_clash(const identity *a, const identity *b) {
    if (!a->is_output && !b->is_output)
        return COMPLAIN(EXIT_USAGE, "%s and %s cannot both read %s", a->role, b->role,
                        is_dash(a) ? "standard input" : a->path);
    const identity *writer = b->is_output ? b : a;
    const identity *victim = b->is_output ? a : b;
    return COMPLAIN(EXIT_USAGE, "%s %s is the same file as %s %s, and would overwrite it",
                    writer->role, writer->path, victim->role, victim->path);
}

unsigned outputs_of(const arguments *args) {
    return args->command->writes | (args->values[OPT_TRACE] ? OPT(TRACE) : 0);
}

int check_for_clashes(const arguments *args) {
    identity files[FILE_OPTIONS + 1];
    size_t count = 0;
    if (args->file)
        files[count++] = identify("the known-answer file", args->file, false);
    for (option_id option = 0; option < FILE_OPTIONS; option++)
        if (args->values[option])
            files[count++] =
                identify(option_name(option), args->values[option], outputs_of(args) >> option & 1);

    for (size_t i = 0; i < count; i++) {
        if (files[i].is_output && args->values[OPT_JSON] && is_standard_output(files[i].path))
            return COMPLAIN(EXIT_USAGE, "--json and %s %s would both write to standard output",
                            files[i].role, files[i].path);
        for (size_t j = 0; j < i; j++)
            if (are_same(&files[j], &files[i]))
                return complain_of_clash(&files[j], &files[i]);
    }
    return EXIT_DONE;
}
