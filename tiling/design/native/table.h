/* Questions about one small board after another, all cut from the same box.
 *
 * The items are a board's cells, then the pieces. Each has a column: the set of options that use
 * it, one bit each. The options still in play are such a set too, so an item's candidates are
 * `live & column`, and placing an option clears its items' columns from `live`.
 *
 * design/quick_count.py has the same in Python, and gives the very same answers. */

#ifndef TABLE_H
#define TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Every placement in the box. */
typedef struct {
    int cells, pieces, largest;
    int32_t *packed;       /* each option's piece, size and cells */
    int32_t *starts;       /* by option: where it is in `packed` */
    int32_t *first_option; /* by cell: the options ascend by their first cell */
} BitBox;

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

typedef struct {
    int64_t limit, most_steps, keep; /* stop at so many solutions, or steps; list so many */
    int64_t found, steps;
    int32_t *listed; /* the box's option numbers, -1 after each solution; the caller frees it */
    size_t length;
} QuickCount;

/* An earlier shape, from 1 on, with one more cell. Shape 0 is a single cell. */
typedef struct {
    uint32_t parent, offset, kind;
} Shape;

bool box_valid(const int32_t *packed, size_t length, int cells, int pieces);
void box_free(BitBox *box);
void table_free(Table *table);
void drop_blockers(Table *table);

/* These five return false when memory runs out. */
bool box_init(BitBox *box, const int32_t *packed, size_t length, int cells, int pieces);
bool table_init(Table *table, const BitBox *box, const uint8_t *board, const int32_t *least,
                const int32_t *most);
bool count_solutions(Table *table, QuickCount *counted);
bool estimate_solutions(Table *table, double *bits);
bool count_shapes(const uint64_t *board, size_t words, const Shape *shapes, size_t length,
                  int32_t *counts);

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

#endif
