/* A profile is dead if it seals off a region whose area no options add up to.
 *
 * The engine knows no geometry, so it chooses which cells to call neighbours. Any choice is sound
 * if it leaves every option connected. It takes the pairs that most options share, as few as will
 * do; on a board those turn out to be the cells that touch. */
#include "meet.h"

typedef struct {
    int together[WINDOW]; /* options shared with the cell that many places on */
    Window later;         /* its neighbours among those cells */
} Cell;

/* The cells of an option that neighbours connect with its first. `cells` starts at that one. */
static Window connected(const Cell *cells, Window option) {
    Window reached = 1, before = 0;
    while (reached != before) {
        before = reached;
        EACH_BIT (a, option) {
            Window around = (cells[a].later | 1) << a & option;
            if (around & reached) reached |= around;
        }
    }
    return reached;
}

static void connect_option(Cell *cells, Window option) {
    for (Window reached; (reached = connected(cells, option)) != option;) {
        int most = 0, first = 0, distance = 0;
        EACH_BIT (a, reached)
            EACH_BIT (b, option & ~reached) {
                int low = a < b ? a : b, apart = abs(a - b);
                if (cells[low].together[apart] > most)
                    most = cells[low].together[apart], first = low, distance = apart;
            }
        cells[first].later |= (Window)1 << distance;
    }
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

bool find_neighbours(Meet *meet) {
    Cell *cells = calloc((size_t)meet->cells + 1, sizeof *cells);
    if (!cells) return false;
    Window reach = 1;
    EACH_OPTION (meet, cell, option) {
        reach |= option->cells;
        EACH_BIT (a, option->cells)
            EACH_BIT (distance, option->cells >> a) cells[cell + a].together[distance]++;
    }
    int span = WINDOW - __builtin_clzll(reach);
    EACH_OPTION (meet, cell, option) {
        connect_option(cells + cell, option->cells);
        for (int back = 0; option->size == 1 && back < span && back <= cell; back++)
            meet->levels[cell - back].open |= (Window)1 << back;
    }
    for (int cell = 0; cell < meet->cells; cell++)
        for (int a = 0; a < span && cell + a < meet->cells; a++) {
            meet->levels[cell].inside |= (Window)1 << a;
            EACH_BIT (distance, cells[cell + a].later)
                add_pair(&meet->levels[cell], span, a, distance);
        }
    meet->fillable = 1;
    for (int area = 0; area < WINDOW; area++)
        if (meet->fillable >> area & 1) meet->fillable |= (meet->sizes & ~(Window)2) << area;
    free(cells);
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
