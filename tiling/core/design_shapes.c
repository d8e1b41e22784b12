/* Counts how often small shapes fit on a board, for the forecasts of design/forecast.py. */

#include "design.h"

#include <stdlib.h>

/* The 64 bits of the board from `bit` on, with gaps past its end. */
static uint64_t word_from(const uint64_t *board, size_t words, size_t bit) {
    size_t word = bit / 64, shift = bit % 64;
    uint64_t low = word < words ? board[word] >> shift : 0;
    return shift && word + 1 < words ? low | board[word + 1] << (64 - shift) : low;
}

bool count_shapes(const uint64_t *board, size_t words, const GrownShape *shapes, size_t length,
                  int32_t *counts) {
    uint64_t *fitting = malloc((length + 1) * sizeof *fitting);
    if (!fitting) return false;
    for (size_t word = 0; word < words; word++) {
        if (!(fitting[0] = board[word])) continue;
        for (size_t n = 0; n < length; n++) {
            uint64_t cell = word_from(board, words, 64 * word + shapes[n].offset);
            fitting[n + 1] = fitting[shapes[n].parent] & cell;
            counts[shapes[n].kind] += __builtin_popcountll(fitting[n + 1]);
        }
    }
    free(fitting);
    return true;
}
