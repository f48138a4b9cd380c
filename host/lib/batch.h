// One call of the library as an engine sees it: `count` items of one operation, whose buffers have
// been checked. A single call is a batch of one.
#ifndef PQA_BATCH_H
#define PQA_BATCH_H

#include "coins.h"
#include "driver/driver.h"

// The shape of the opcode says which members are in use. Each buffer has its items end to end.
typedef struct pqa_batch {
    pqa_wire_opcode opcode;
    const pqa_set *set;
    size_t count;
    // The key of every item. For KEYGEN, NULL or the handle of a key that the engine is to keep.
    pqa_key *key;
    bool has_own_keys; // item i has key i of `keys`
    pqa_input keys;
    pqa_input input;
    const pqa_bytes *messages;
    const pqa_signature_options *options; // the caller's, which the library turns into the next
    pqa_bytes message_prefix;             // goes before each message, in its field
    pqa_output public_out;
    pqa_output secret_out;
    size_t *lengths;      // of decrypted messages
    pqa_status *verdicts; // may be NULL
    pqa_coins *coins;

    size_t done;     // items that have their verdict
    size_t failures; // those whose verdict is not PQA_OK
} pqa_batch;

// The buffers of one item, or of several encapsulations that share a pass over the key.
typedef struct pqa_item {
    size_t count;
    pqa_input key;
    pqa_input message;
    pqa_input input;
    pqa_output public_out;
    pqa_output secret_out;
    uint8_t plaintext[1 + UINT8_MAX]; // what DECRYPT gives, before its length is split off
} pqa_item;

// The segment type of what the caller receives in secret, or 0.
unsigned pqa_batch_secret_segment(const pqa_batch *batch);

// Fills in the item that starts at `index`.
void pqa_batch_item(const pqa_batch *batch, pqa_item *item, size_t index);

// Records how the next item ended. Gives PQA_OK if that is a verdict, after which the batch goes
// on.
pqa_status pqa_batch_record(pqa_batch *batch, pqa_item *item, pqa_status status, pqa_error *error);

// Gives an item a verdict other than PQA_OK, and clears its outputs.
void pqa_batch_fail_item(pqa_batch *batch, size_t index, pqa_status verdict);

#endif
