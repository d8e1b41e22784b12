/* Most dead children have a single empty cell that is shut in. A *trap* spots that in the parent,
 * before the child is made: "with this option, that cell is shut in unless one of these is empty".
 *
 * A cell's *partners* are a few of its neighbours, one of which is in every option that covers it.
 */
#include "sweep.h"

enum { MOST_PARTNERS = 6, MOST_TRAPS = 10, WIDEST_WINDOW = 63, MOST_OPTIONS = 1 << 17 };

typedef struct {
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

/* Those of some cells that are in the window that starts at a level. */
static Word in_window(const int *cells, int count, int level) {
    Word window = 0;
    for (int i = 0; i < count; i++)
        if ((unsigned)(cells[i] - level) < 64) window |= (Word)1 << (cells[i] - level);
    return window;
}

static Word neighbours_of(Graph graph, int cell, int level) {
    return in_window(graph.cells + graph.start[cell], graph.start[cell + 1] - graph.start[cell],
                     level);
}

/* First the neighbours that are a cell's only one in some option; then any more that it takes. */
static void find_partners(const Layout *layout, Graph graph, Partners *all) {
    for (int pass = 0; pass < 2; pass++)
        EACH_OPTION (layout, level, option) {
            Word cells = cells_of(layout, option);
            EACH_BIT (bit, cells) {
                Partners *own = &all[level + bit];
                if (own->count > MOST_PARTNERS || in_window(own->cells, own->count, level) & cells)
                    continue;
                Word near = neighbours_of(graph, level + bit, level) & cells;
                if (!near || own->count == MOST_PARTNERS) own->count = MOST_PARTNERS + 1;
                else if (pass || !(near & (near - 1)))
                    own->cells[own->count++] = level + __builtin_ctzll(near);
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

bool layout_add_traps(Layout *layout, Graph graph) {
    if (layout->window > WIDEST_WINDOW || layout->options > MOST_OPTIONS) return true;
    Partners *all;
    if (!OWN(layout, layout->traps, layout->options * MOST_TRAPS) ||
        !OWN(layout, all, layout->cells))
        return false;
    find_partners(layout, graph, all);
    int count = 0;
    EACH_OPTION (layout, level, option) {
        Word covered = cells_of(layout, option), beside = 0;
        EACH_BIT (bit, covered) beside |= neighbours_of(graph, level + bit, level);
        EACH_BIT (bit, beside & ~covered)
            if (count < layout->first_trap[option] + MOST_TRAPS)
                count += set_trap(layout, &all[level + bit], level, covered, level + bit,
                                  &layout->traps[count]);
        layout->first_trap[option + 1] = count;
    }
    return true;
}
