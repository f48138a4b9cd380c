#include <ctype.h>
#include <string.h>

#include "cli.h"

enum { LONGEST_WORD = 40 };

// Keeps the letters and digits, in lower case, so that HPPK_KEM_64_M2 is no edit from its set.
static size_t simplify(char simple[LONGEST_WORD], const char *word) {
    size_t len = 0;
    for (; *word && len < LONGEST_WORD; word++)
        if (isalnum((unsigned char)*word))
            simple[len++] = (char)tolower((unsigned char)*word);
    return len;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

// Levenshtein's distance, a row at a time.
static size_t distance(const char *a, size_t a_len, const char *b, size_t b_len) {
    size_t row[LONGEST_WORD + 1];
    for (size_t j = 0; j <= b_len; j++)
        row[j] = j;
    for (size_t i = 1; i <= a_len; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b_len; j++) {
            size_t replaced = diagonal + (a[i - 1] != b[j - 1]);
            diagonal = row[j];
            row[j] = least(replaced, least(row[j], row[j - 1]) + 1);
        }
    }
    return row[b_len];
}

const char *suggest(const char *typed, const char *(*candidate_at)(size_t index)) {
    char word[LONGEST_WORD];
    char other[LONGEST_WORD];
    size_t len = simplify(word, typed);
    const char *best = NULL;
    size_t best_distance = len / 3 + 2;
    for (size_t i = 0; candidate_at(i); i++) {
        size_t other_len = simplify(other, candidate_at(i));
        size_t edits = distance(word, len, other, other_len);
        // The start of a name is a near miss however much of it is missing.
        if (len >= 3 && len < other_len && memcmp(word, other, len) == 0)
            edits = 1;
        if (edits < best_distance && edits < len) {
            best = candidate_at(i);
            best_distance = edits;
        }
    }
    return best;
}
