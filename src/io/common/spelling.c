/* Damerau and Levenshtein's distance, in its restricted form: optimal string alignment. */
#include "io/common/spelling.h"

#include "base/maths.h"

#include <ctype.h>
#include <string.h>

#define MAX_WORD_SIZE 40

static bool same_letter(char typed, char known) {
    return tolower((unsigned char)typed) == (unsigned char)known;
}

size_t edit_distance(const char *typed, const char *known) {
    size_t typed_size = strnlen(typed, MAX_WORD_SIZE);
    size_t known_size = strnlen(known, MAX_WORD_SIZE);
    /* Between the first i letters of one and the first k of the other. */
    size_t edits[MAX_WORD_SIZE + 1][MAX_WORD_SIZE + 1];
    for (size_t k = 0; k <= known_size; k++)
        edits[0][k] = k;
    for (size_t i = 1; i <= typed_size; i++) {
        edits[i][0] = i;
        for (size_t k = 1; k <= known_size; k++) {
            size_t by_replacing = edits[i - 1][k - 1] + !same_letter(typed[i - 1], known[k - 1]);
            size_t by_adding_or_dropping = MIN(edits[i - 1][k], edits[i][k - 1]) + 1;
            edits[i][k] = MIN(by_replacing, by_adding_or_dropping);
            bool swapped = i > 1 && k > 1 && same_letter(typed[i - 1], known[k - 2]) &&
                           same_letter(typed[i - 2], known[k - 1]);
            if (swapped)
                edits[i][k] = MIN(edits[i][k], edits[i - 2][k - 2] + 1);
        }
    }
    return edits[typed_size][known_size];
}
