/* libpqaccel: post-quantum key encapsulation, encryption and signatures, on an accelerator or on
 * the CPU.
 *
 * The library has no global state, and never prints or exits. A device and its keys belong to one
 * thread at a time; separate devices may be used from separate threads.
 *
 * Every buffer travels with its length, which must be exactly the size that the set gives. On any
 * status but PQA_OK the outputs are all zero, and pqa_last_error() says what went wrong. The one
 * exception is an output that overlaps another buffer of the call: that is PQA_ERR_ARGUMENT, and
 * nothing is written, so that no input is lost.
 *
 * Coins are the random bytes of an operation. Pass NULL and 0 to take them from the operating
 * system. Otherwise they are consumed from the front, and too few is PQA_ERR_FEW_COINS.
 *
 * Numbers in enums never change. Structs grow only at their end. */
#ifndef PQACCEL_H
#define PQACCEL_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PQA_VERSION "0.2.0"

#ifdef __GNUC__
#define PQA_API __attribute__((visibility("default")))
#define PQA_MUST_CHECK __attribute__((warn_unused_result))
#else
#define PQA_API
#define PQA_MUST_CHECK
#endif

/* The version of the library that is running, in the form of PQA_VERSION. */
PQA_API const char *pqa_version(void);

/* ---- Status ---- */

typedef enum {
    PQA_OK = 0,
    PQA_REFUSED = 1,      /* a ciphertext is not valid, or a signature does not verify */
    PQA_ERR_ARGUMENT = 2, /* a null pointer, the wrong kind of key, or a call out of order */
    PQA_ERR_LENGTH = 3, /* a buffer is not the size that the set gives, or a message is too long */
    PQA_ERR_KEY = 4,    /* a key is malformed */
    PQA_ERR_FEW_COINS = 5,   /* the caller's coins ran out */
    PQA_ERR_BAD_COINS = 6,   /* the coins are not random: one draw was rejected again and again */
    PQA_ERR_UNSUPPORTED = 7, /* the set, the device or this OpenSSL lacks what was asked */
    PQA_ERR_NOT_IN_RTL = 8,  /* PQA_REQUIRE_RTL is set, and the CPU would have done the work */
    PQA_ERR_BUSY = 9,        /* an open message or a kept key occupies the device */
    PQA_ERR_UNKNOWN_DEVICE = 10, /* this build has no device of that name */
    PQA_ERR_WRONG_CORE = 11,     /* what answered is not a core that this library can drive */
    PQA_ERR_TIMEOUT = 12,        /* the device stopped answering; the handle stays usable */
    PQA_ERR_DEVICE = 13,         /* the link failed, or the answer broke the protocol */
    PQA_ERR_SYSTEM = 14,         /* no memory, no randomness, or a failure in OpenSSL */
    PQA_ERR_STREAM = 15,         /* a pqa_io function reported a failure */
    PQA_ERR_INSECURE = 16,       /* sealing with this set needs PQA_ALLOW_INSECURE */
    PQA_ERR_INTERRUPTED = 17,    /* pqa_device_interrupt() was called */
    PQA_ERR_KEY_LOST = 18        /* the hardware held the only copy of a key, and has been wiped */
} pqa_status;

PQA_API const char *pqa_status_text(pqa_status status);

/* ---- Parameter sets ---- */

typedef enum {
    PQA_OP_KEYGEN = 1 << 0,
    PQA_OP_ENCAPS = 1 << 1,
    PQA_OP_DECAPS = 1 << 2,
    PQA_OP_SIGN = 1 << 3,
    PQA_OP_VERIFY = 1 << 4,
    PQA_OP_ENCRYPT = 1 << 5,
    PQA_OP_DECRYPT = 1 << 6
} pqa_operation;

/* "keygen", "encaps" and so on. NULL for a value that is not exactly one operation. */
PQA_API const char *pqa_operation_name(pqa_operation operation);

typedef enum {
    PQA_SECURITY_BROKEN = 0,   /* a practical attack is known */
    PQA_SECURITY_RESEARCH = 1, /* not to be relied on */
    PQA_SECURITY_LEGACY = 2,   /* no known break, but not a current standard */
    PQA_SECURITY_STANDARD = 3,
    PQA_SECURITY_DRAFT = 4 /* chosen for a standard that is not yet final */
} pqa_security;

/* "broken", "research", "legacy", "draft" or "standard". */
PQA_API const char *pqa_security_label(pqa_security security);

/* Owned by the library: pass on the pointer, never a copy. A size is 0 where it does not apply. */
typedef struct pqa_set {
    const char *name;
    const char *scheme;
    const char *core; /* the hardware core that runs this set, or "" if none does */
    pqa_security security;
    const char *security_note; /* the reason for the label, in one clause */
    unsigned operations;       /* a mask of pqa_operation */
    size_t public_key_bytes;
    size_t private_key_bytes;
    size_t ciphertext_bytes;
    size_t secret_bytes;
    size_t signature_bytes;
    const char *no_core_note;      /* why no core runs this set, in one clause; NULL if one does */
    size_t max_message_bytes;      /* the longest message of pqa_encrypt() */
    size_t long_private_key_bytes; /* a second size that loads: NTRU's key with F as trits */
    size_t seed_bytes;             /* a seed that loads as a private key: the coins of keygen */
    const char *oid; /* the algorithm's identifier in X.509, with dots; NULL if it has none */
    size_t max_context_bytes; /* of a signature. A set with 0 takes no pqa_signature_options */
} pqa_set;

/* Ignores letter case. NULL for an unknown name. */
PQA_API const pqa_set *pqa_set_find(const char *name);
/* The sets in turn, from 0. NULL after the last. */
PQA_API const pqa_set *pqa_set_at(size_t index);

/* ---- Devices ---- */

typedef struct pqa_device pqa_device;

enum {
    PQA_REQUIRE_RTL = 1 << 0,  /* fail rather than do an operation on the CPU */
    PQA_PORTABLE_CPU = 1 << 1, /* on the CPU, use no optional instructions */
    /* Skip the pairwise check of private keys. Only for keys that the program has just made: a
     * damaged key then gives wrong secrets or signatures with PQA_OK. */
    PQA_SKIP_KEY_CHECK = 1 << 2,
    PQA_ALLOW_INSECURE = 1 << 3 /* seal with sets that are labelled broken or research */
};

#define PQA_DEFAULT_TIMEOUT_MS 10000

/* Start from PQA_OPTIONS_INIT. Zero always selects the default. */
typedef struct pqa_options {
    size_t size; /* sizeof(pqa_options), which tells the library which fields the caller knows */
    uint32_t flags;
    uint32_t timeout_ms; /* the longest that a device may stay silent */
    /* `sim` only: receives a VCD waveform of the first core used. It holds every secret. Keep the
     * stream open until pqa_device_close(), then check it with ferror(). */
    FILE *trace;
} pqa_options;

#define PQA_OPTIONS_INIT {sizeof(pqa_options), 0, 0, NULL}

/* Holds any message of the library, with its terminator. */
#define PQA_ERROR_BYTES 256

/* Opens "sim" (the RTL, simulated), "sim:CORE" (that core alone), "cpu", "serial:PATH" or
 * "udp:HOST[:PORT]" (a board), or "mmio:PATH" (a core in an SoC). `options` may be NULL. On failure
 * *device is NULL, and `error`, unless it is NULL, receives the message. */
PQA_API PQA_MUST_CHECK pqa_status pqa_device_open(pqa_device **device, char *error,
                                                  size_t error_len, const char *name,
                                                  const pqa_options *options);

/* The 32-bit registers of the AXI4-Lite wrapper, at byte offsets from its base. Each call makes one
 * access, in order, and returns 0 on success. Neither may use the device that is calling it. */
typedef struct pqa_registers {
    void *context; /* must stay valid until the device is closed */
    int (*read)(void *context, uint32_t offset, uint32_t *value);
    int (*write)(void *context, uint32_t offset, uint32_t value);
} pqa_registers;

/* Opens a wrapped core through the caller's own functions. pqa_device_open() does it for
 * "mmio:PATH", a UIO device or a PCIe resource file. The other arguments are as there. */
PQA_API PQA_MUST_CHECK pqa_status pqa_device_open_registers(pqa_device **device, char *error,
                                                            size_t error_len,
                                                            const pqa_registers *registers,
                                                            const pqa_options *options);

/* Zeroises the hardware and wipes the device's keys, which can then only be freed. Takes NULL. */
PQA_API void pqa_device_close(pqa_device *device);

/* 0 selects PQA_DEFAULT_TIMEOUT_MS. */
PQA_API void pqa_device_set_timeout(pqa_device *device, uint32_t timeout_ms);

/* Asks the hardware which operations of a set it runs, as a mask of pqa_operation. */
PQA_API PQA_MUST_CHECK pqa_status pqa_device_rtl_operations(pqa_device *device,
                                                            unsigned *operations,
                                                            const pqa_set *set);

/* What a core says of itself. Owned by the device, and valid until it is closed. */
typedef struct pqa_core_info {
    const char *name;
    unsigned operations; /* a mask of pqa_operation, over all its sets */
    unsigned depth;      /* how many requests it works on at once */
    int has_with_key;    /* a key can travel with its request, and touches no slot */
    int has_keep_key;    /* key generation can keep the private key in the core */
} pqa_core_info;

/* Sets *info to the core of this device that has the set, or to NULL if there is none. */
PQA_API PQA_MUST_CHECK pqa_status pqa_device_core_info(pqa_device *device,
                                                       const pqa_core_info **info,
                                                       const pqa_set *set);

/* Erases every secret in the hardware now, and cancels an open message. Key handles stay valid, and
 * load again when used, but a key that pqa_keygen_keep() left in the core is lost. */
PQA_API PQA_MUST_CHECK pqa_status pqa_device_zeroise(pqa_device *device);

/* Makes the running call zeroise the hardware and give PQA_ERR_INTERRUPTED, and so does every later
 * call that would do work, until pqa_device_resume(). It only sets a flag, so a signal handler or
 * another thread may call it while the device is open. Closing the device still zeroises it.
 * Both take NULL. */
PQA_API void pqa_device_interrupt(pqa_device *device);
PQA_API void pqa_device_resume(pqa_device *device);

/* Why the last call on this device or one of its keys failed; "" if it did not. */
PQA_API const char *pqa_last_error(const pqa_device *device);

typedef enum { PQA_RAN_NOWHERE = 0, PQA_RAN_ON_CPU = 1, PQA_RAN_ON_RTL = 2 } pqa_ran_on;

/* Cycles are the core's own count, and 0 on the CPU. After a batch, `cycles` is the span from its
 * first instruction word to its last status, and the other figures are sums. */
typedef struct pqa_report {
    pqa_ran_on ran_on;
    uint64_t cycles;           /* the operation with its input and output, once its key is loaded */
    uint64_t key_load_cycles;  /* what loading its key took, in this call or an earlier one */
    uint64_t key_loads;        /* how often this call loaded the key into the hardware */
    uint64_t coin_bytes;       /* coins consumed */
    uint64_t key_check_cycles; /* what the pairwise check of its private key took, likewise */
} pqa_report;

/* Where the last operation or key load ran. The device owns it, and the next call overwrites it. */
PQA_API const pqa_report *pqa_last_report(const pqa_device *device);

/* ---- Keys ---- */

typedef struct pqa_key pqa_key;

PQA_API PQA_MUST_CHECK pqa_status pqa_keygen(pqa_device *device, uint8_t *pk, size_t pk_len,
                                             uint8_t *sk, size_t sk_len, const pqa_set *set,
                                             const uint8_t *coins, size_t coins_len);

/* Makes a key pair, and gives the private key only as a handle. A core with has_keep_key never
 * sends the key: it holds the only copy, in its one slot for a private key. Until the handle is
 * freed, other private keys of that core give PQA_ERR_BUSY, and after any wipe of the core this one
 * gives PQA_ERR_KEY_LOST. Elsewhere the library holds the key, as it does a loaded one. */
PQA_API PQA_MUST_CHECK pqa_status pqa_keygen_keep(pqa_device *device, pqa_key **private_key,
                                                  uint8_t *pk, size_t pk_len, const pqa_set *set,
                                                  const uint8_t *coins, size_t coins_len);

/* Checks a key and prepares it for use on a device. The caller's bytes are not needed afterwards.
 * A device holds any number of keys, and swaps them in and out of the hardware as they are used.
 * A public key of SMES is too large for the hardware to hold, so there it is streamed and checked
 * by each encapsulation, which may give PQA_ERR_KEY. A private key may also have the set's
 * long_private_key_bytes, or its seed_bytes: key generation on this device then expands it, and
 * counts in key_load_cycles.
 *
 * ML-KEM answers a damaged private key with wrong secrets, not with a refusal. So unless the key
 * comes from a seed, it gets a pairwise check: the device encapsulates to the public key inside it
 * and decapsulates the result. ML-DSA's would give signatures that do not verify. So for every
 * device the CPU checks its ranges, and makes its t0 and tr again. A key that fails either check
 * gives PQA_ERR_KEY. */
PQA_API PQA_MUST_CHECK pqa_status pqa_key_load_public(pqa_device *device, pqa_key **key,
                                                      const pqa_set *set, const uint8_t *pk,
                                                      size_t pk_len);
PQA_API PQA_MUST_CHECK pqa_status pqa_key_load_private(pqa_device *device, pqa_key **key,
                                                       const pqa_set *set, const uint8_t *sk,
                                                       size_t sk_len);

/* The public key of a private key, which may have any form that loads and is checked as there.
 * PQA_ERR_UNSUPPORTED where the scheme's private key does not determine its public key. */
PQA_API PQA_MUST_CHECK pqa_status pqa_derive_public_key(pqa_device *device, uint8_t *pk,
                                                        size_t pk_len, const pqa_set *set,
                                                        const uint8_t *sk, size_t sk_len);

/* Wipes the key, and for a private one zeroises the hardware. Takes NULL. */
PQA_API void pqa_key_free(pqa_key *key);

/* Clears memory in a way that the compiler keeps. */
PQA_API void pqa_wipe(void *data, size_t len);

/* ---- Key files ----
 *
 * The PEM and DER files of the pqaccel command, which say what they hold. A set with an `oid` has
 * the forms of X.509, and any other a form that names the set and has a checksum. No device is
 * needed: a private key in PKCS #8 is checked on the CPU. `error` is as for pqa_device_open(). */

typedef enum { PQA_PUBLIC_KEY = 0, PQA_PRIVATE_KEY = 1 } pqa_key_type;
typedef enum { PQA_KEY_PEM = 0, PQA_KEY_DER = 1 } pqa_key_format;

/* Holds any message about a key file. It may have several lines. */
#define PQA_KEY_FILE_ERROR_BYTES 4096

/* Whether a file has the look of that format, whatever the algorithm, even if it is damaged. The
 * test for PEM branches on the bytes, so keep it away from what may be a raw private key. */
PQA_API int pqa_is_key_file(const uint8_t *file, size_t file_len, pqa_key_format format);

/* Gives the key in a form that loads: its seed if the file has one. A `key_room` of file_len is
 * always enough. *set names the set that is expected, or is NULL and receives the one that is
 * found. Damage, another set or kind, and several keys all give PQA_ERR_KEY. A certificate gives
 * its key with PQA_OK, and `error` then receives a warning that nothing else of it was checked. */
PQA_API PQA_MUST_CHECK pqa_status pqa_key_file_read(uint8_t *key, size_t key_room, size_t *key_len,
                                                    char *error, size_t error_len,
                                                    const pqa_set **set, pqa_key_type kind,
                                                    const uint8_t *file, size_t file_len);

/* Room for any file of such a key. 0 for an unknown set. */
PQA_API size_t pqa_key_file_room(const pqa_set *set, pqa_key_type kind);

/* `key` has any form that loads. A seed is written together with the key that it expands to, so
 * that damage to either shows. `seed` is NULL, or the one that a device has expanded to `key`, and
 * PQA_ERR_KEY then means that the CPU disagrees. Nothing else is checked, so load a foreign key
 * first. */
PQA_API PQA_MUST_CHECK pqa_status pqa_key_file_write(uint8_t *file, size_t file_room,
                                                     size_t *file_len, char *error,
                                                     size_t error_len, const pqa_set *set,
                                                     pqa_key_type kind, pqa_key_format format,
                                                     const uint8_t *key, size_t key_len,
                                                     const uint8_t *seed, size_t seed_len);

/* ---- Key encapsulation ---- */

PQA_API PQA_MUST_CHECK pqa_status pqa_encaps(pqa_key *public_key, uint8_t *ct, size_t ct_len,
                                             uint8_t *ss, size_t ss_len, const uint8_t *coins,
                                             size_t coins_len);

/* ML-KEM refuses no ciphertext: a changed one gives PQA_OK and an unrelated secret. */
PQA_API PQA_MUST_CHECK pqa_status pqa_decaps(pqa_key *private_key, uint8_t *ss, size_t ss_len,
                                             const uint8_t *ct, size_t ct_len);

/* ---- Short messages ----
 *
 * NTRUEncrypt's own encryption, of 0 to max_message_bytes bytes. pqa_seal() takes any length. */

PQA_API PQA_MUST_CHECK pqa_status pqa_encrypt(pqa_key *public_key, uint8_t *ct, size_t ct_len,
                                              const uint8_t *message, size_t message_len,
                                              const uint8_t *coins, size_t coins_len);

/* `message_room` is at least max_message_bytes, and zeros fill it after the message. Whichever
 * check a ciphertext fails, the refusal is the same. */
PQA_API PQA_MUST_CHECK pqa_status pqa_decrypt(pqa_key *private_key, uint8_t *message,
                                              size_t message_room, size_t *message_len,
                                              const uint8_t *ct, size_t ct_len);

/* ---- Signatures ---- */

/* ML-DSA is hedged: it consumes 32 coins, and stays safe if they repeat. These calls give it an
 * empty context. HPPK DS signs deterministically, and consumes no coins. Rainbow does consume them,
 * and coins that are used twice with one key can leak it. */
PQA_API PQA_MUST_CHECK pqa_status pqa_sign(pqa_key *private_key, uint8_t *sig, size_t sig_len,
                                           const uint8_t *message, size_t message_len,
                                           const uint8_t *coins, size_t coins_len);

PQA_API PQA_MUST_CHECK pqa_status pqa_verify(pqa_key *public_key, const uint8_t *message,
                                             size_t message_len, const uint8_t *sig,
                                             size_t sig_len);

/* The same in pieces: begin, update any number of times, then finish or cancel. Any failure also
 * ends the message. Until it ends, the device's other operations give PQA_ERR_BUSY, and the coins
 * must stay valid. */
PQA_API PQA_MUST_CHECK pqa_status pqa_sign_begin(pqa_key *private_key, const uint8_t *coins,
                                                 size_t coins_len);
PQA_API PQA_MUST_CHECK pqa_status pqa_verify_begin(pqa_key *public_key);
PQA_API PQA_MUST_CHECK pqa_status pqa_message_update(pqa_key *key, const uint8_t *piece,
                                                     size_t piece_len);
PQA_API PQA_MUST_CHECK pqa_status pqa_sign_finish(pqa_key *private_key, uint8_t *sig,
                                                  size_t sig_len);
PQA_API PQA_MUST_CHECK pqa_status pqa_verify_finish(pqa_key *public_key, const uint8_t *sig,
                                                    size_t sig_len);
/* Does nothing if the key has no open message. */
PQA_API void pqa_message_cancel(pqa_key *key);

/* ---- The options of ML-DSA ----
 *
 * Each call that ends in _ex is the one without that ending, with `options`, which may be NULL and
 * are not needed after the call. A signature verifies only with the context and pre-hash that made
 * it. Any other scheme gives PQA_ERR_UNSUPPORTED unless the options are the defaults. */

/* What the caller gives as the message. The last two take no context or pre-hash. */
typedef enum {
    PQA_FORM_MESSAGE = 0,  /* the message itself */
    PQA_FORM_DIGEST = 1,   /* its digest under `prehash`, with exactly that hash's length */
    PQA_FORM_MU = 2,       /* FIPS 204's mu, computed elsewhere, with exactly PQA_MU_BYTES */
    PQA_FORM_FORMATTED = 3 /* FIPS 204's M', for tests and for code that frames it itself */
} pqa_message_form;

#define PQA_MU_BYTES 64

/* Sign with zeros for coins, so that a message always has the same signature. That invites fault
 * attacks. Coins are then PQA_ERR_ARGUMENT. Verification ignores the flag. */
enum { PQA_DETERMINISTIC = 1 << 0 };

/* Start from PQA_SIGNATURE_OPTIONS_INIT. */
typedef struct pqa_signature_options {
    size_t size; /* sizeof(pqa_signature_options) */
    uint32_t flags;
    pqa_message_form form;
    const uint8_t *context;
    size_t context_len; /* up to the set's max_context_bytes */
    /* NULL for pure ML-DSA, or the hash of HashML-DSA, such as "sha2-512". With PQA_FORM_MESSAGE
     * the library runs that hash on the CPU, whatever the device and its flags. */
    const char *prehash;
} pqa_signature_options;

#define PQA_SIGNATURE_OPTIONS_INIT                                                                 \
    {sizeof(pqa_signature_options), 0, PQA_FORM_MESSAGE, NULL, 0, NULL}

/* The names of the pre-hashes in turn, from 0. NULL after the last. */
PQA_API const char *pqa_prehash_at(size_t index);

PQA_API PQA_MUST_CHECK pqa_status pqa_sign_ex(pqa_key *private_key, uint8_t *sig, size_t sig_len,
                                              const uint8_t *message, size_t message_len,
                                              const pqa_signature_options *options,
                                              const uint8_t *coins, size_t coins_len);
PQA_API PQA_MUST_CHECK pqa_status pqa_verify_ex(pqa_key *public_key, const uint8_t *message,
                                                size_t message_len, const uint8_t *sig,
                                                size_t sig_len,
                                                const pqa_signature_options *options);
PQA_API PQA_MUST_CHECK pqa_status pqa_sign_begin_ex(pqa_key *private_key,
                                                    const pqa_signature_options *options,
                                                    const uint8_t *coins, size_t coins_len);
PQA_API PQA_MUST_CHECK pqa_status pqa_verify_begin_ex(pqa_key *public_key,
                                                      const pqa_signature_options *options);

/* ---- Batches ----
 *
 * Each buffer holds `count` items end to end. An item's coins begin where the last one's ended.
 * A refusal does not stop a batch: the call gives PQA_REFUSED, only the refused items' outputs are
 * zero, and `verdicts`, unless it is NULL, receives `count` statuses. Any other failure ends the
 * batch, and stands for every item. */

typedef struct pqa_bytes {
    const uint8_t *data;
    size_t len;
} pqa_bytes;

PQA_API PQA_MUST_CHECK pqa_status pqa_keygen_batch(pqa_device *device, size_t count, uint8_t *pk,
                                                   size_t pk_len, uint8_t *sk, size_t sk_len,
                                                   const pqa_set *set, const uint8_t *coins,
                                                   size_t coins_len);

PQA_API PQA_MUST_CHECK pqa_status pqa_encaps_batch(pqa_key *public_key, size_t count, uint8_t *ct,
                                                   size_t ct_len, uint8_t *ss, size_t ss_len,
                                                   const uint8_t *coins, size_t coins_len);

PQA_API PQA_MUST_CHECK pqa_status pqa_decaps_batch(pqa_key *private_key, size_t count,
                                                   pqa_status *verdicts, uint8_t *ss, size_t ss_len,
                                                   const uint8_t *ct, size_t ct_len);

PQA_API PQA_MUST_CHECK pqa_status pqa_encrypt_batch(pqa_key *public_key, size_t count, uint8_t *ct,
                                                    size_t ct_len, const pqa_bytes *messages,
                                                    const uint8_t *coins, size_t coins_len);

/* Each item of `messages` has max_message_bytes, and `lengths` receives `count` lengths. */
PQA_API PQA_MUST_CHECK pqa_status pqa_decrypt_batch(pqa_key *private_key, size_t count,
                                                    pqa_status *verdicts, uint8_t *messages,
                                                    size_t messages_len, size_t *lengths,
                                                    const uint8_t *ct, size_t ct_len);

PQA_API PQA_MUST_CHECK pqa_status pqa_sign_batch(pqa_key *private_key, size_t count, uint8_t *sig,
                                                 size_t sig_len, const pqa_bytes *messages,
                                                 const uint8_t *coins, size_t coins_len);

PQA_API PQA_MUST_CHECK pqa_status pqa_verify_batch(pqa_key *public_key, size_t count,
                                                   pqa_status *verdicts, const pqa_bytes *messages,
                                                   const uint8_t *sig, size_t sig_len);

/* The same options hold for every item. */
PQA_API PQA_MUST_CHECK pqa_status pqa_sign_batch_ex(pqa_key *private_key, size_t count,
                                                    uint8_t *sig, size_t sig_len,
                                                    const pqa_bytes *messages,
                                                    const pqa_signature_options *options,
                                                    const uint8_t *coins, size_t coins_len);

PQA_API PQA_MUST_CHECK pqa_status pqa_verify_batch_ex(pqa_key *public_key, size_t count,
                                                      pqa_status *verdicts,
                                                      const pqa_bytes *messages, const uint8_t *sig,
                                                      size_t sig_len,
                                                      const pqa_signature_options *options);

/* ---- A key for each request ----
 *
 * For keys that are used once, as in a TLS handshake. There is no handle: a core with has_with_key
 * takes the key with the request, and elsewhere the library loads it, uses it and forgets it, which
 * counts in key_load_cycles. A private key has the set's private_key_bytes, and gets the pairwise
 * check unless the device has PQA_SKIP_KEY_CHECK.
 *
 * In a batch, item i has key i. A malformed key fails only its own item, with the verdict
 * PQA_ERR_KEY, and the call then gives PQA_REFUSED. Where a set's encapsulation takes a fixed
 * number of coins, as ML-KEM's does, such an item consumes them too. */

PQA_API PQA_MUST_CHECK pqa_status pqa_encaps_with_key(pqa_device *device, uint8_t *ct,
                                                      size_t ct_len, uint8_t *ss, size_t ss_len,
                                                      const pqa_set *set, const uint8_t *pk,
                                                      size_t pk_len, const uint8_t *coins,
                                                      size_t coins_len);

PQA_API PQA_MUST_CHECK pqa_status pqa_decaps_with_key(pqa_device *device, uint8_t *ss,
                                                      size_t ss_len, const pqa_set *set,
                                                      const uint8_t *sk, size_t sk_len,
                                                      const uint8_t *ct, size_t ct_len);

PQA_API PQA_MUST_CHECK pqa_status pqa_encaps_with_key_batch(pqa_device *device, size_t count,
                                                            pqa_status *verdicts, uint8_t *ct,
                                                            size_t ct_len, uint8_t *ss,
                                                            size_t ss_len, const pqa_set *set,
                                                            const uint8_t *pk, size_t pk_len,
                                                            const uint8_t *coins, size_t coins_len);

PQA_API PQA_MUST_CHECK pqa_status pqa_decaps_with_key_batch(pqa_device *device, size_t count,
                                                            pqa_status *verdicts, uint8_t *ss,
                                                            size_t ss_len, const pqa_set *set,
                                                            const uint8_t *sk, size_t sk_len,
                                                            const uint8_t *ct, size_t ct_len);

PQA_API PQA_MUST_CHECK pqa_status pqa_verify_with_key(pqa_device *device, const pqa_set *set,
                                                      const uint8_t *pk, size_t pk_len,
                                                      const uint8_t *message, size_t message_len,
                                                      const uint8_t *sig, size_t sig_len,
                                                      const pqa_signature_options *options);

PQA_API PQA_MUST_CHECK pqa_status pqa_verify_with_key_batch(
    pqa_device *device, size_t count, pqa_status *verdicts, const pqa_set *set, const uint8_t *pk,
    size_t pk_len, const pqa_bytes *messages, const uint8_t *sig, size_t sig_len,
    const pqa_signature_options *options);

/* ---- Sealed files ----
 *
 * Hybrid encryption with any KEM: the KEM runs on the key's device, and AES-256-GCM on the CPU. The
 * sender is not authenticated, and a file is no stronger than its set. So sealing with a broken or
 * research set gives PQA_ERR_INSECURE, unless the device has PQA_ALLOW_INSECURE. Opening needs no
 * flag, and also reads files of version 1.
 *
 * Coins are for known-answer tests. Two files that are sealed with the same coins and key reveal
 * each other. Whatever is wrong with a file, opening it gives PQA_REFUSED. */

/* The size of a message once sealed. 0 if the set is not a KEM, or the size does not fit. */
PQA_API size_t pqa_sealed_bytes(const pqa_set *set, size_t message_len);

/* This much of a sealed file is always enough for pqa_sealed_set(). */
#define PQA_SEALED_PREFIX_BYTES 261

/* Finds the set that the start of a sealed file names. `error` is as for pqa_device_open(). */
PQA_API PQA_MUST_CHECK pqa_status pqa_sealed_set(const pqa_set **set, char *error, size_t error_len,
                                                 const uint8_t *start, size_t start_len);

PQA_API PQA_MUST_CHECK pqa_status pqa_seal(pqa_key *public_key, uint8_t *sealed, size_t sealed_len,
                                           const uint8_t *message, size_t message_len,
                                           const uint8_t *coins, size_t coins_len);

/* `message_room` may exceed the message's length, and `sealed_len` bytes are always enough. */
PQA_API PQA_MUST_CHECK pqa_status pqa_open(pqa_key *private_key, uint8_t *message,
                                           size_t message_room, size_t *message_len,
                                           const uint8_t *sealed, size_t sealed_len);

/* Both functions return 0 on success. Neither may use the device that is calling it. */
typedef struct pqa_io {
    void *context;
    /* Reads from 1 to `room` bytes, or none at the end, and sets *got. */
    int (*read)(void *context, uint8_t *data, size_t room, size_t *got);
    /* Writes all `len` bytes. */
    int (*write)(void *context, const uint8_t *data, size_t len);
} pqa_io;

/* The same for any size, in constant memory. Opening writes only chunks that have verified, but the
 * message is whole only on PQA_OK: after any other status, discard what was written. */
PQA_API PQA_MUST_CHECK pqa_status pqa_seal_stream(pqa_key *public_key, const pqa_io *io,
                                                  const uint8_t *coins, size_t coins_len);
PQA_API PQA_MUST_CHECK pqa_status pqa_open_stream(pqa_key *private_key, const pqa_io *io);

/* ---- The basic scheme of SMES ----
 *
 * The trapdoor function beneath the KEM, for study: it is deterministic, and not encryption. The
 * keys must be on the `cpu` device. `x` has n elements of 4 bytes, `c` has 2n, and `preimages`
 * receives the two values of x that give c. An element of 2^31 - 1 or more, or a c that cannot be
 * inverted, gives PQA_REFUSED. */

PQA_API PQA_MUST_CHECK pqa_status pqa_smes_map(pqa_key *public_key, uint8_t *c, size_t c_len,
                                               const uint8_t *x, size_t x_len);
PQA_API PQA_MUST_CHECK pqa_status pqa_smes_invert(pqa_key *private_key, uint8_t *preimages,
                                                  size_t preimages_len, const uint8_t *c,
                                                  size_t c_len);

#ifdef __cplusplus
}
#endif

#endif
