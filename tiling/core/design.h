/* Questions about one small board after another, all cut from the same box.
 *
 * The items are a board's cells, then the pieces. Each has a column: the set of options that use
 * it, one bit each. The options still in play are such a set too, so an item's candidates are
 * `live & column`, and placing an option clears its items' columns from `live`.
 *
 * design/quick_count.py has the same in Python, and gives the very same answers. */

#pragma once

#include "owner.h"

/* Every placement in the box. */
struct BitBox {
    int cells, pieces, largest;
    int32_t *packed;       /* each option's piece, size and cells */
    int32_t *starts;       /* by option: where it is in `packed` */
    int32_t *first_option; /* by cell: the options ascend by their first cell */
};

/* An option that lies on the board. */
typedef struct {
    const int32_t *items; /* its cells, then its piece */
    int32_t size, number; /* how many cells; which option of the box */
} Option;

/* 64 options of a set. Options go by position, so words empty as a board fills, and are dropped. */
typedef struct {
    uint64_t bits;
    const uint64_t *row; /* this word of every column, then the number of its first option */
} Word;

typedef struct {
    int area, items;
    int32_t *least, *most; /* by item: how many more options must use it, and may */
    size_t count, words;
    Option *options;
    Word *live; /* all the options, then room for a set at each depth of a search */
    uint64_t *rows;
    int32_t *option_items;
} Table;

void drop_blockers(Table *table);
/* These two return false when memory runs out. */
bool count_solutions(Table *table, QuickCount *counted);
bool estimate_solutions(Table *table, double *bits);

static inline size_t option_at(const Table *table, const uint64_t *row, uint64_t bits) {
    return (size_t)row[table->items] + (size_t)__builtin_ctzll(bits);
}

/* How many of an option's items it uses up: its cells, and its piece if no copy is left. */
static inline int used_up(const Table *table, const Option *option) {
    return option->size + (table->most[option->items[option->size]] == 1);
}

/* The options of a word that use any of these items. */
static inline uint64_t using_any(const uint64_t *row, const int32_t *items, int count) {
    uint64_t bits = 0;
    for (int i = 0; i < count; i++) bits |= row[items[i]];
    return bits;
}
