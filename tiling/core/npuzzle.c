/* One round of IDA* over numbered tiles; the twin of npuzzle/search.py.
 *
 * The moves left are at least the sum of the pattern databases' entries. A square board also has
 * a second view, its mirror image in the main diagonal, which is as far from the goal. A move
 * changes one entry in each view, and a branch ends when either sum passes the budget. */
#include "monitor.h"

#include <string.h>

enum { MOST_CELLS = 16, MOST_PATTERNS = 16, MOST_MOVES = 255, VIEWS = 2, NOWHERE = 255 };

typedef struct {
    const uint8_t *cell;    /* how this view sees each cell */
    const uint8_t *pattern; /* per tile */
    const uint8_t *shift;   /* per tile: the place of its cell in the pattern's index */
    uint32_t index[MOST_PATTERNS];
} View;

typedef struct {
    const uint8_t *tables[MOST_PATTERNS];
    View views[VIEWS];
    uint8_t tiles[MOST_CELLS];
    uint8_t neighbours[MOST_CELLS][5]; /* each list ends with NOWHERE */
    uint8_t path[MOST_MOVES];
    int length;
    uint64_t nodes;
    Monitor monitor;
} Search;

/* Slides a tile between two cells, either way. Returns the change in the view's sum. */
static inline int slide(const Search *search, View *view, uint8_t tile, int from, int to) {
    const uint8_t *table = search->tables[view->pattern[tile]];
    uint32_t *index = &view->index[view->pattern[tile]];
    int before = table[*index];
    *index ^= (uint32_t)(view->cell[from] ^ view->cell[to]) << view->shift[tile];
    return table[*index] - before;
}

/* True when the search is over: solved, or stopped. */
static bool descend(Search *search, int blank, int previous, int budget, int plain, int mirrored) {
    if (plain == 0) return true;
    if (monitor_due(&search->monitor, 1) && !monitor_tick(&search->monitor, search->nodes))
        return true;
    for (const uint8_t *from = search->neighbours[blank]; *from != NOWHERE; from++) {
        if (*from == previous) continue;
        search->nodes++;
        uint8_t tile = search->tiles[*from];
        int next_plain = plain + slide(search, &search->views[0], tile, *from, blank);
        int next_mirrored = mirrored + slide(search, &search->views[1], tile, *from, blank);
        if (next_plain < budget && next_mirrored < budget) {
            search->tiles[blank] = search->path[search->length++] = tile;
            if (descend(search, *from, blank, budget - 1, next_plain, next_mirrored)) return true;
            search->tiles[*from] = tile;
            search->length--;
        }
        slide(search, &search->views[0], tile, blank, *from);
        slide(search, &search->views[1], tile, blank, *from);
    }
    return false;
}

static void link_cells(Search *search, int cells, int columns) {
    for (int cell = 0; cell < cells; cell++) {
        uint8_t *next = search->neighbours[cell];
        if (cell >= columns) *next++ = (uint8_t)(cell - columns);
        if (cell % columns > 0) *next++ = (uint8_t)(cell - 1);
        if (cell % columns < columns - 1) *next++ = (uint8_t)(cell + 1);
        if (cell + columns < cells) *next++ = (uint8_t)(cell + columns);
        *next = NOWHERE;
    }
}

/* `maps` is the view's three arrays, end to end. Returns its sum for the starting position. */
static int open_view(Search *search, View *view, const uint8_t *maps, int cells, int patterns) {
    *view = (View){.cell = maps, .pattern = maps + cells, .shift = maps + 2 * cells};
    for (int cell = 0; cell < cells; cell++) {
        uint8_t tile = search->tiles[cell];
        if (tile)
            view->index[view->pattern[tile]] |= (uint32_t)view->cell[cell] << view->shift[tile];
    }
    int sum = 0;
    for (int pattern = 0; pattern < patterns; pattern++)
        sum += search->tables[pattern][view->index[pattern]];
    return sum;
}

TilePath search_tiles(Reporter reporter, const uint8_t *tiles, int cells, int columns,
                      const uint8_t **tables, int patterns, const uint8_t *maps, int budget) {
    Search search = {.monitor = {reporter, 1 << 18, 1 << 18, false}};
    int blank = 0;
    for (int pattern = 0; pattern < patterns; pattern++) search.tables[pattern] = tables[pattern];
    for (int cell = 0; cell < cells; cell++)
        if (!(search.tiles[cell] = tiles[cell])) blank = cell;
    link_cells(&search, cells, columns);
    int plain = open_view(&search, &search.views[0], maps, cells, patterns);
    int mirrored = open_view(&search, &search.views[1], maps + 3 * cells, cells, patterns);
    bool solved = descend(&search, blank, NOWHERE, budget, plain, mirrored);
    TilePath found = {.length = solved ? search.length : -1, .nodes = search.nodes};
    memcpy(found.path, search.path, sizeof found.path);
    return found;
}
