/* Drops the options that would leave some cell with no candidate, as by sealing off a corner. */

#include "design.h"

/* One of `candidates` that can lie beside `option`, or NULL. */
static const Option *companion(const Table *table, const Option *option, const Word *candidates,
                               const Word *end) {
    int closing = used_up(table, option);
    for (const Word *word = candidates; word < end; word++) {
        uint64_t bits = word->bits & ~using_any(word->row, option->items, closing);
        if (bits) return &table->options[option_at(table, word->row, bits)];
    }
    return NULL;
}

/* Keeps those of the set that clash with `option`, and returns the set's new end. */
static Word *keep_clashing(const Table *table, const Option *option, Word *set, const Word *end) {
    int closing = used_up(table, option);
    Word *kept = set;
    for (const Word *word = set; word < end; word++) {
        *kept = (Word){word->bits & using_any(word->row, option->items, closing), word->row};
        kept += kept->bits != 0;
    }
    return kept;
}

/* Drops the options that clash with every candidate of `cell`. Each is a suspect until a candidate
 * is found to lie beside it, and that candidate clears most of the other suspects too. */
static void drop_blockers_of(Table *table, int cell) {
    Word *live = table->live;
    Word *candidates = live + table->words, *candidates_end = candidates;
    Word *suspects = candidates + table->words, *end = suspects;
    for (size_t w = 0; w < table->words; w++) {
        *candidates_end = (Word){live[w].bits & live[w].row[cell], live[w].row};
        candidates_end += candidates_end->bits != 0;
        *end = (Word){live[w].bits & ~live[w].row[cell], live[w].row};
        end += end->bits != 0;
    }
    while (end > suspects) {
        size_t n = option_at(table, suspects->row, suspects->bits);
        const Option *witness = companion(table, &table->options[n], candidates, candidates_end);
        if (witness) {
            end = keep_clashing(table, witness, suspects, end);
        } else {
            live[n / 64].bits &= ~(UINT64_C(1) << n % 64);
            suspects->bits &= suspects->bits - 1;
            suspects += !suspects->bits;
        }
    }
}

void drop_blockers(Table *table) {
    for (int cell = 0; cell < table->area; cell++) drop_blockers_of(table, cell);
}
