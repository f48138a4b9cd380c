// An identity: the seed of an X-Wing key, in upper-case Bech32 (BIP 173). Only the prefix tells the
// one that age uses itself from the one that it hands to this plugin.
#ifndef PQA_AGE_IDENTITY_H
#define PQA_AGE_IDENTITY_H

#include "xwing.h"

#define NATIVE_PREFIX "AGE-SECRET-KEY-PQ-1"
#define PLUGIN_PREFIX "AGE-PLUGIN-PQACCEL-1"

enum { IDENTITY_ROOM = 80 };

// Returns the length, and writes no terminator.
size_t identity_encode(char text[IDENTITY_ROOM], const char *prefix, const xwing_seed *seed);
// NULL, or what is wrong with it.
const char *identity_decode(xwing_seed *seed, const char *prefix, const char *text, size_t len);

bool has_prefix(const char *text, size_t len, const char *prefix);

#endif
