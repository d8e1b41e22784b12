/* What every search shares: the cover, its pruning, and the choice of instructions. */
#include "cover.h"

InstructionSet best_instruction_set(void) {
#ifdef HAS_X86_KERNELS
    if (processor_has(AVX2)) return processor_has(AVX512) ? ISA_AVX512 : ISA_AVX2;
#endif
    return ISA_PORTABLE;
}

Cover *cover_new(int cells, int quotas, const Bounds *bounds, int options, const int *sizes,
                 const int *items, int longest_solution) {
    Cover *cover = NEW(Cover);
    if (!cover) return NULL;
    *cover = (Cover){cells, cells + quotas, options, longest_solution, NULL, NULL, NULL};
    size_t entries = 0;
    for (int option = 0; option < options; option++) entries += (size_t)sizes[option];
    if (entries > INT32_MAX / 4 || !OWN(cover, cover->bounds, cover->items) ||
        !OWN(cover, cover->start, options + 1) || !OWN(cover, cover->entries, entries))
        return owner_free(cover), NULL;
    for (int item = 0; item < cover->items; item++)
        cover->bounds[item] = item < cells ? (Bounds){1, 1} : bounds[item - cells];
    for (int option = 0, count = 0; option < options; cover->start[++option] = count)
        for (int i = 0; i < sizes[option]; i++, items++)
            if (i && *items == items[-1]) cover->entries[count - 1].amount++;
            else cover->entries[count++] = (Entry){*items, 1};
    return cover;
}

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

/* All options are judged against the same set, so a symmetric cover stays symmetric. */
bool cover_prune(const Cover *cover, uint8_t *weights) {
    if ((int64_t)cover->items * cover->options > MOST_BITS || cover->options > MOST_BITS >> 9)
        return true;
    int words = cover->options / 64 + 1, *first_word, *owner;
    uint64_t *holders;
    if (!OWN(NULL, holders, (cover->items + 1) * words)) return false;
    if (!OWN(holders, first_word, cover->items) || !OWN(holders, owner, cover->items))
        return owner_free(holders), false;
    for (int option = cover->options; option--;)
        for (int e = cover->start[option]; weights[option] && e < cover->start[option + 1]; e++) {
            holders[cover->entries[e].item * words + option / 64] |= (uint64_t)1 << option % 64;
            first_word[cover->entries[e].item] = option / 64;
        }
    for (int option = 0; option < cover->options; option++)
        if (weights[option] && shuts_in_a_cell(cover, option, holders, words, first_word,
                                               holders + cover->items * words, owner))
            weights[option] = 0;
    return owner_free(holders), true;
}
