// Rewrites a file of identities, so that age hands them to the plugin, or uses them itself again.
#ifndef PQA_AGE_CONVERT_H
#define PQA_AGE_CONVERT_H

#include "support/blob.h"

// Gives each identity `prefix` and a line, and drops the comments. `file` is overwritten. Returns
// NULL, or what is wrong with line *line, which is 0 if the fault is the whole file's.
const char *convert_identities(blob *converted, size_t *line, blob *file, const char *prefix);

#endif
