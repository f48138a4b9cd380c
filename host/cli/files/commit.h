// Puts a command's outputs in their places: all of them, or none.
#ifndef PQA_CLI_COMMIT_H
#define PQA_CLI_COMMIT_H

#include "output.h"

// After EXIT_DONE the files and their names are on the disk. After any other status every place is
// as it was. Outputs that are not in use are skipped.
int commit_outputs(output *files, size_t count);

#endif
