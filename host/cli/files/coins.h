// The file of --coins.
#ifndef PQA_CLI_COINS_H
#define PQA_CLI_COINS_H

#include "blob.h"

// Reads the front of the file, and refuses one that is text or a key rather than random bytes.
int read_coins(blob *coins, const char *path);

#endif
