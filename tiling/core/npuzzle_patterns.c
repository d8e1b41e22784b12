/* Builds one additive pattern database; the twin of npuzzle/plain_patterns.py.
 *
 * An entry's index holds the cell of each of the pattern's tiles, four bits a tile. Its value is
 * the fewest moves of those tiles that bring them home. Other tiles move for nothing, so the blank
 * roams its whole region at no cost, and the search goes outward from the goal with a set of blank
 * cells for each entry. */
#include "monitor.h"

#include <stdlib.h>
#include <string.h>

enum { UNREACHED = 255 };

typedef uint16_t Cells; /* a bit for each */

typedef struct {
    Cells seen;
    Cells arrived[2]; /* where the blank was left by this level's moves, and by the next's */
} Blanks;

typedef struct {
    unsigned columns, tiles;
    unsigned board, not_first_column, not_last_column;
    Blanks *blanks;
    uint8_t *table;
    size_t entries, filled;
} Builder;

static unsigned touching(const Builder *builder, unsigned cells) {
    return (cells << builder->columns | cells >> builder->columns |
            (cells & builder->not_last_column) << 1 | (cells & builder->not_first_column) >> 1) &
           builder->board;
}

static unsigned blank_region(const Builder *builder, size_t index, unsigned region) {
    unsigned open = builder->board, before;
    for (unsigned tile = 0; tile < builder->tiles; tile++)
        open &= ~(1u << (index >> 4 * tile & 15));
    do {
        before = region;
        region |= touching(builder, region) & open;
    } while (region != before);
    return region;
}

/* Follows the blanks that arrived at one entry. False if they had all been there before. */
static bool expand(Builder *builder, size_t index, unsigned level) {
    Blanks *blanks = &builder->blanks[index];
    unsigned fresh = blanks->arrived[level & 1] & ~(unsigned)blanks->seen;
    if (!fresh) return false;
    if (!blanks->seen) {
        builder->table[index] = (uint8_t)level;
        builder->filled++;
    }
    unsigned region = blank_region(builder, index, fresh);
    blanks->seen |= (Cells)region;
    for (unsigned shift = 0; shift < 4 * builder->tiles; shift += 4) {
        size_t from = index >> shift & 15;
        for (unsigned to = touching(builder, 1u << from) & region; to; to &= to - 1) {
            size_t moved = index ^ (from ^ (size_t)__builtin_ctz(to)) << shift;
            builder->blanks[moved].arrived[~level & 1] |= (Cells)(1u << from);
        }
    }
    return true;
}

static void fill(Builder *builder, Monitor *monitor) {
    bool grew = true;
    for (unsigned level = 0; grew && monitor_tick(monitor, builder->filled); level++) {
        grew = false;
        for (size_t index = 0; index < builder->entries; index++)
            grew |= expand(builder, index, level);
    }
}

bool build_pattern(Reporter reporter, unsigned rows, unsigned columns, const uint8_t *homes,
                   unsigned tiles, uint8_t *table) {
    Builder builder = {.columns = columns,
                       .tiles = tiles,
                       .board = (1u << rows * columns) - 1,
                       .entries = (size_t)1 << 4 * tiles};
    for (unsigned cell = 0; cell < rows * columns; cell++) {
        builder.not_first_column |= (unsigned)(cell % columns != 0) << cell;
        builder.not_last_column |= (unsigned)(cell % columns != columns - 1) << cell;
    }
    if (!(builder.blanks = calloc(builder.entries, sizeof(Blanks)))) return false;
    builder.table = memset(table, UNREACHED, builder.entries);
    size_t goal = 0;
    for (unsigned tile = 0; tile < builder.tiles; tile++)
        goal |= (size_t)(homes[tile] & 15) << 4 * tile;
    builder.blanks[goal].arrived[0] = (Cells)(1u << (rows * columns - 1));
    fill(&builder, &(Monitor){.reporter = reporter});
    free(builder.blanks);
    return true;
}
