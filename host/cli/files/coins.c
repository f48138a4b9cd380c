#include "coins.h"

#include "input.h"
#include "support/text.h"

enum {
    // No operation consumes this many, and the limit lets --coins name /dev/urandom.
    MOST_COINS = 1 << 20,
    // Fewer random bytes could read as text by chance. No key comes from so few.
    FEWEST_JUDGED = 32,
    // Random bytes show themselves in the first few.
    MOST_JUDGED = 4096,
};

// What the coins are in place of random bytes, or NULL.
static const char *other_content(const blob *coins) {
    if (coins->len < FEWEST_JUDGED)
        return NULL;
    if (pqa_is_key_file(coins->data, coins->len, PQA_KEY_DER))
        return "a key in DER";
    const size_t len = coins->len < MOST_JUDGED ? coins->len : MOST_JUDGED;
    // A title or a comment may have accents. Past it, or at the very start, text is plain.
    const bool is_text = reads_as_text(coins->data, FEWEST_JUDGED) ||
                         reads_as_text(coins->data + len - FEWEST_JUDGED, FEWEST_JUDGED);
    // The decoder branches on its input, so coins that are plainly not text do not reach it.
    if (!is_text && !is_mostly_text(coins->data, len))
        return NULL;
    uint8_t text[MOST_JUDGED];
    const hex_result hex = hex_decode(text, text, text_normalise(text, coins->data, len));
    pqa_wipe(text, sizeof text);
    if (!hex.stray && hex.digits >= FEWEST_JUDGED)
        return "hex text";
    return is_text ? "text" : NULL;
}

int read_coins(blob *coins, const char *path) {
    int status = read_front(coins, path, MOST_COINS);
    const char *found = status == EXIT_DONE ? other_content(coins) : NULL;
    if (!found)
        return status;
    return COMPLAIN(EXIT_USAGE,
                    "%s: expected coins as raw random bytes, but found %s. Taken as it stands, it "
                    "would be easier to guess, and not the value that it spells. `xxd -r -p` turns "
                    "hex into bytes",
                    input_name(path), found);
}
