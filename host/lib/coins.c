#include "coins.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/random.h>

#include "cpu/public.h"
#include "wipe.h"

// A child process must never repeat its parent's coins, so the pool lives in a page that the kernel
// clears on fork. `enabled` is cleared with it, and the child then marks the page again.
struct pqa_pool {
    bool enabled;
    size_t available;
    uint8_t bytes[4096 - 2 * sizeof(size_t)];
};

pqa_pool *pqa_pool_new(void) {
    void *page =
        mmap(NULL, sizeof(pqa_pool), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return page == MAP_FAILED ? NULL : page;
}

void pqa_pool_free(pqa_pool *pool) {
    if (!pool)
        return;
    pqa_clear(pool, sizeof *pool);
    munmap(pool, sizeof *pool);
}

static bool ask_system(pqa_coins *coins, uint8_t *out, size_t len) {
    while (len > 0) {
        ssize_t got = getrandom(out, len, 0);
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0) {
            coins->os_error = errno;
            return false;
        }
        out += got;
        len -= (size_t)got;
    }
    return true;
}

bool pqa_coins_from_system(pqa_coins *coins, uint8_t *out, size_t len) {
    pqa_pool *pool = coins->pool;
    if (len > pool->available) {
        pool->enabled = pool->enabled || madvise(pool, sizeof *pool, MADV_WIPEONFORK) == 0;
        if (!pool->enabled || len > sizeof pool->bytes)
            return ask_system(coins, out, len);
        if (!ask_system(coins, pool->bytes + pool->available, sizeof pool->bytes - pool->available))
            return false;
        pool->available = sizeof pool->bytes;
    }
    pool->available -= len;
    memcpy(out, pool->bytes + pool->available, len);
    pqa_clear(pool->bytes + pool->available, len);
    return true;
}

static bool draw(pqa_coin_source *source, uint8_t *out, size_t len) {
    pqa_coins *coins = (pqa_coins *)source;
    if (coins->given ? pqa_coins_exceeded(coins, len) : !pqa_coins_from_system(coins, out, len)) {
        coins->failed = true;
        return false;
    }
    if (coins->given)
        memcpy(out, coins->given + coins->used, len);
    coins->used += len;
    return true;
}

void pqa_coins_init(pqa_coins *coins, pqa_pool *pool, const uint8_t *given, size_t given_len) {
    *coins = (pqa_coins){.source = {draw}, .pool = pool, .given = given, .given_len = given_len};
}

// Constant coins are drawn again until they run out, and "too few" alone would mislead.
static bool are_constant(const pqa_coins *coins) {
    enum { TOO_LONG_FOR_CHANCE = 16 };
    unsigned differences = 0;
    for (size_t i = 1; i < coins->given_len; i++)
        differences |= coins->given[i] ^ coins->given[0];
    return coins->given_len >= TOO_LONG_FOR_CHANCE && pqa_make_public(differences == 0);
}

pqa_status pqa_coins_fail(const pqa_coins *coins, pqa_error *error) {
    if (!coins->given)
        return PQA_FAIL(error, PQA_ERR_SYSTEM,
                        "the operating system gave no random bytes (getrandom: error %d)",
                        coins->os_error);
    return PQA_FAIL(error, PQA_ERR_FEW_COINS,
                    "too few coins: the operation needs more than the %zu bytes given%s",
                    coins->given_len,
                    are_constant(coins) ? ", and they are constant, not random" : "");
}
