/* Bans each option that clashes with every option of some other cell, such as a piece that would
 * shut off a corner. All are judged against the same set, so a symmetric cover stays symmetric. */
#include "cover.h"

enum { MOST_BITS = 1 << 23 }; /* items x options; past this the tables cost more than they save */

static bool single(const Cover *cover, int item) { return cover->bounds[item].most == 1; }

static bool shuts_in_a_cell(const Cover *cover, int option, const uint64_t *holders, int words,
                            const int *first_word, uint64_t *clashes, int *owner) {
    memset(clashes, 0, (size_t)words * sizeof *clashes);
    for (int e = cover->start[option]; e < cover->start[option + 1]; e++) {
        int item = cover->entries[e].item;
        owner[item] = option + 1;
        for (int w = 0; single(cover, item) && w < words; w++)
            clashes[w] |= holders[item * words + w];
    }
    for (int cell = 0; cell < cover->cells; cell++) {
        if (owner[cell] == option + 1) continue;
        int w = first_word[cell];
        while (w < words && !(holders[cell * words + w] & ~clashes[w])) w++;
        if (w == words) return true;
    }
    return false;
}

bool prune(const Cover *cover, uint8_t *weights) {
    if ((int64_t)cover->items * cover->options > MOST_BITS || cover->options > MOST_BITS >> 9)
        return true;
    int words = cover->options / 64 + 1, *first_word = NULL, *owner = NULL;
    uint64_t *holders = NULL;
    bool allocated = ALLOCATE(holders, (cover->items + 1) * words) &&
                     ALLOCATE(first_word, cover->items) && ALLOCATE(owner, cover->items);
    for (int option = cover->options; allocated && option--;)
        for (int e = cover->start[option]; weights[option] && e < cover->start[option + 1]; e++) {
            holders[cover->entries[e].item * words + option / 64] |= (uint64_t)1 << option % 64;
            first_word[cover->entries[e].item] = option / 64;
        }
    for (int option = 0; allocated && option < cover->options; option++)
        if (weights[option] && shuts_in_a_cell(cover, option, holders, words, first_word,
                                               holders + cover->items * words, owner))
            weights[option] = 0;
    free(holders);
    free(first_word);
    free(owner);
    return allocated;
}
