// Refuses a command line whose files would get in each other's way.
#ifndef PQA_CLI_CLASHES_H
#define PQA_CLI_CLASHES_H

#include "cli/cli.h"

// The file options of this command line that are outputs, as a mask of OPT().
unsigned outputs_of(const arguments *args);

int check_for_clashes(const arguments *args);

#endif
