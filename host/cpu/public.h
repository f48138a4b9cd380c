// The only way in which anything derived from a secret may reach a branch.
#ifndef PQA_CPU_PUBLIC_H
#define PQA_CPU_PUBLIC_H

#include <stdbool.h>
#include <stddef.h>

// Returns its argument. It is a call to another file so that `make constant-time` can intercept it,
// and so check the very objects that are shipped. docs/develop/cpu.md lists what each caller gives
// away.
bool pqa_make_public(bool fact);

// The same for bytes, and the way back for what is made from them and must stay secret. Both do
// nothing.
void pqa_make_bytes_public(const void *bytes, size_t len);
void pqa_make_bytes_secret(const void *bytes, size_t len);

#endif
