// What Valgrind is told: a secret is an uninitialised byte, and it reports each branch or address
// that depends on one.
#ifndef PQA_VERIFY_SECRECY_H
#define PQA_VERIFY_SECRECY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Leaks to put into the library's decapsulation, which the check must then report.
typedef enum { NO_LEAK, LEAK_BY_BRANCH, LEAK_BY_ADDRESS, LEAK_OF_VERDICT } planted_leak;
extern planted_leak planted;

bool is_under_valgrind(void);
unsigned reports_so_far(void);

void mark_secret(const void *bytes, size_t len);
void mark_public(const void *bytes, size_t len);
// Whether any bit depends on a secret.
bool holds_secret(const uint8_t *bytes, size_t len);

// Repeatable random bytes. The library's own getrandom() gives these too.
void draw_secret(uint8_t *bytes, size_t len);

#endif
