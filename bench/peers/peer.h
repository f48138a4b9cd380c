// An outside implementation, as a shared object that the benchmark loads. Each exports
// `bench_peer`.
#ifndef PQA_BENCH_PEER_H
#define PQA_BENCH_PEER_H

#include <stdbool.h>

#include "pqaccel.h"

// OpenSSL asks for room for a whole RSA block.
enum { PEER_MESSAGE_ROOM = 384 };

// What one side sends, and what the other makes of it.
typedef struct {
    uint8_t *wire; // the ciphertext or signature
    size_t wire_len;
    uint8_t sent[PEER_MESSAGE_ROOM]; // the message, or the secret that encapsulation gives
    size_t len;
    uint8_t received[PEER_MESSAGE_ROOM];
} peer_exchange;

// The parts of NTRUEncrypt that GMU's paper profiles, each as one encryption runs it.
typedef enum { PHASE_MULTIPLY, PHASE_BPGM, PHASE_MGF, PHASES } peer_phase;

typedef struct {
    // The names, operations and sizes. A set that pqaccel also has takes pqaccel's name.
    pqa_set about;
    unsigned level;   // the NIST level that it claims, or 0
    size_t key_room;  // bytes for a key pair, in the peer's own form; they start as zeros
    bool is_favoured; // gets more of the time, since the report plots each of its runs
    const void *detail;
} peer_set;

typedef struct {
    // Cheap bytes that are not random, so that a peer pays next to nothing for its coins.
    void (*coins)(uint8_t *out, size_t len);
    const pqa_set *(*find_set)(const char *name);
} peer_host;

enum { PEER_MOST_SETS = 40 };

typedef struct {
    const char *name;
    bool needs_avx2;
    bool is_cold;                 // every call starts from the key's bytes
    const char *(*version)(void); // NULL if the library cannot say
    // Fills in at most PEER_MOST_SETS, and returns how many: 0 on failure.
    size_t (*list)(peer_set *sets, const peer_host *host);
    // False if the call failed, or refused its input. Key generation has no exchange.
    bool (*call)(const peer_set *set, pqa_operation operation, void *keys, peer_exchange *exchange);
    bool (*run_phase)(const peer_set *set, peer_phase phase, void *keys); // may be NULL
} peer;

extern PQA_API const peer bench_peer;

#endif
