/* A profile is dead if it seals off a region whose area no options add up to.
 *
 * That is sound only if the neighbours leave every option connected, so the parts of a piece that
 * is in several are called neighbours too. */
#include "meet.h"

/* The cells of an option that are connected with its first. `later` starts at that one, and has
 * each cell's neighbours among the cells from there on. */
static Window connected(const Window *later, Window option) {
    Window reached = 1, before = 0;
    while (reached != before) {
        before = reached;
        EACH_BIT (a, option) {
            Window around = (later[a] | 1) << a & option;
            if (around & reached) reached |= around;
        }
    }
    return reached;
}

static void add_pair(Level *level, int span, int first, int distance) {
    Shift *shift = level->shifts, *end = shift + level->shift_count;
    while (shift < end && shift->distance != distance) shift++;
    if (first + distance >= span) level->open |= (Window)1 << first;
    else if (shift == level->shifts + MOST_SHIFTS)
        level->open |= (Window)1 << first | (Window)1 << (first + distance);
    else {
        level->shift_count += shift == end;
        *shift = (Shift){shift->cells | (Window)1 << first, distance};
    }
}

#define EACH_OPTION(meet, cell, option)                                                            \
    for (int cell = 0; cell < (meet)->cells; cell++)                                               \
        for (const ScanOption *option = (meet)->options + (meet)->levels[cell].first_option;       \
             option < (meet)->options + (meet)->levels[cell + 1].first_option; option++)

bool set_neighbours(Meet *meet, Graph graph) {
    Window *later = calloc((size_t)meet->cells + 1, sizeof *later), reach = 1;
    if (!later) return false;
    EACH_OPTION (meet, cell, option) reach |= option->cells;
    int span = WINDOW - __builtin_clzll(reach);
    for (int cell = 0; cell < meet->cells; cell++)
        for (int n = graph.start[cell]; n < graph.start[cell + 1]; n++)
            if (cell < graph.cells[n] && graph.cells[n] < cell + span)
                later[cell] |= (Window)1 << (graph.cells[n] - cell);
    EACH_OPTION (meet, cell, option) {
        for (Window apart; (apart = option->cells & ~connected(later + cell, option->cells));)
            later[cell] |= apart & -apart;
        for (int back = 0; option->size == 1 && back < span && back <= cell; back++)
            meet->levels[cell - back].open |= (Window)1 << back;
    }
    for (int cell = 0; cell < meet->cells; cell++)
        for (int a = 0; a < span && cell + a < meet->cells; a++) {
            meet->levels[cell].inside |= (Window)1 << a;
            EACH_BIT (distance, later[cell + a]) add_pair(&meet->levels[cell], span, a, distance);
        }
    meet->fillable = 1;
    for (int area = 0; area < WINDOW; area++)
        if (meet->fillable >> area & 1) meet->fillable |= (meet->sizes & ~(Window)2) << area;
    free(later);
    return true;
}

static Window flood(const Level *level, Window from, Window empty) {
    for (Window before = 0; from != before && from != empty;) {
        before = from;
        from |= neighbours(level, from) & empty;
    }
    return from;
}

bool seals_a_region(const Meet *meet, const Level *level, Window covered) {
    Window empty = level->inside & ~covered;
    Window beyond = ~(Window)0 << (WINDOW - 1 - __builtin_clzll(covered | 1));
    empty &= ~flood(level, (level->open | beyond) & empty, empty);
    while (empty) {
        Window region = flood(level, empty & -empty, empty);
        if (!(meet->fillable >> __builtin_popcountll(region) & 1)) return true;
        empty &= ~region;
    }
    return false;
}
