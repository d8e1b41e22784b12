/* Most dead children have a single empty cell that is shut in. A *trap* spots that in the parent,
 * before the child is made: "with this option, that cell is shut in unless one of these is empty".
 *
 * The engine knows no geometry, so it works out each cell's *partners*: a few cells, one of which
 * is in every option that covers it. On a board they turn out to be its neighbours. */
#include "sweep.h"

enum { MOST_PARTNERS = 6, MOST_TRAPS = 10, WIDEST_WINDOW = 63, MOST_OPTIONS = 1 << 17 };

typedef struct {
    int together[2 * WIDEST_WINDOW]; /* options shared with each cell nearby */
    int cells[MOST_PARTNERS], count; /* a count over MOST_PARTNERS means there is no such set */
} Partners;

static Word cells_of(const Layout *layout, int option) {
    Word first = layout->changes[(size_t)option * (size_t)layout->key_words];
    return first & (((Word)1 << layout->window) - 1);
}

#define EACH_BIT(bit, word)                                                                        \
    for (Word bit##_rest = (word); bit##_rest; bit##_rest &= bit##_rest - 1)                       \
        for (int bit = __builtin_ctzll(bit##_rest); bit >= 0; bit = -1)

#define EACH_OPTION(layout, level, option)                                                         \
    for (int level = 0; level < (layout)->cells; level++)                                          \
        for (int option = (layout)->levels[level].first_option;                                    \
             option < (layout)->levels[level + 1].first_option; option++)

static void add_partner(Partners *partners, int cell) {
    for (int i = 0; i < smaller(partners->count, MOST_PARTNERS); i++)
        if (partners->cells[i] == cell) return;
    if (partners->count < MOST_PARTNERS) partners->cells[partners->count] = cell;
    partners->count++;
}

/* Of the other cells in each option, a cell takes the one that it is most often with. */
static void find_partners(const Layout *layout, Partners *all) {
    EACH_OPTION (layout, level, option) {
        Word cells = cells_of(layout, option);
        EACH_BIT (a, cells)
            EACH_BIT (b, cells) all[level + a].together[WIDEST_WINDOW + b - a]++;
    }
    EACH_OPTION (layout, level, option) {
        Word cells = cells_of(layout, option);
        EACH_BIT (a, cells) {
            Partners *partners = &all[level + a];
            int best = -1; /* how often, then which */
            EACH_BIT (b, cells & ~((Word)1 << a))
                best = larger(best, partners->together[WIDEST_WINDOW + b - a] * 64 + b);
            if (best < 0) partners->count = MOST_PARTNERS + 1;
            else add_partner(partners, level + best % 64);
        }
    }
}

/* False if the cell has too many ways out, or one that no earlier option can have closed. */
static bool set_trap(const Layout *layout, const Partners *partners, int level, Word covered,
                     int cell, Trap *trap) {
    int always = layout->cells + layout->tests, never = always + 1, exits = 0;
    int reach = layout->levels[level].reach;
    *trap = (Trap){cell < reach ? cell : always, {never, never, never}};
    if (partners->count > MOST_PARTNERS) return false;
    for (int i = 0; i < partners->count; i++) {
        int exit = partners->cells[i], ahead = exit - level;
        if (ahead < 0 || (ahead < 64 && covered >> ahead & 1)) continue;
        if (exit >= reach || exits == EXITS) return false;
        trap->exits[exits++] = exit;
    }
    return true;
}

bool layout_add_traps(Layout *layout) {
    if (layout->window > WIDEST_WINDOW || layout->options > MOST_OPTIONS) return true;
    Partners *all;
    if (!ALLOCATE(layout->traps, layout->options * MOST_TRAPS) || !ALLOCATE(all, layout->cells))
        return false;
    find_partners(layout, all);
    int count = 0;
    EACH_OPTION (layout, level, option) {
        Word covered = cells_of(layout, option), beside = 0;
        EACH_BIT (bit, covered) {
            const Partners *partners = &all[level + bit];
            for (int i = 0; i < smaller(partners->count, MOST_PARTNERS); i++)
                if ((unsigned)(partners->cells[i] - level) < 64)
                    beside |= (Word)1 << (partners->cells[i] - level);
        }
        EACH_BIT (bit, beside & ~covered)
            if (count < layout->first_trap[option] + MOST_TRAPS)
                count += set_trap(layout, &all[level + bit], level, covered, level + bit,
                                  &layout->traps[count]);
        layout->first_trap[option + 1] = count;
    }
    free(all);
    return true;
}
