/* Beam search for one solution of a cover that is far too large to search in full.
 *
 * A *level* holds states with the same number of options chosen. Each state branches on its
 * tightest cell, and the children with the best scores make the next level. A score has two parts:
 *
 * - The perimeter of the empty region, which should be short. Cells are *linked* if they are one or
 *   two steps apart, and the perimeter is the strength of the links that it cuts.
 * - A *reward* for each needed item that has been used. The caller sets these, so that awkward
 *   pieces go early and easy ones are left for the last gaps.
 *
 * A cell's *openness* is the strength of its links to empty cells. With links of 1 between
 * neighbours, a domino on the cells 1 and 3 here cuts 1 + 3 links, less twice the one between them:
 *
 *     # # 2 2
 *     1 3 4 3
 *     # 2 3 2
 *
 * The tightest cell is the least open, once a gentle *slope* is added. That fills the board from
 * one end, so that what is left stays in one region. A cell that is nearly shut in gets no slope.
 *
 * Scores are whole numbers and ties have a rule, so every machine finds the same solution.
 * A beam that dies out proves nothing.
 *
 *     beam_links.c the links, and each cell's first openness
 *     beam_fits.c  which options of an item fit a state, 64 at a time
 *     beam.c       levels */
#pragma once

#include "cover.h"

/* ---- Links ---- */

typedef int16_t Openness;

/* A cell with no neighbour, such as a piece in DLX text, has no place on the board; it is
 * UNPLACED, and so is branched on last. */
enum { HIGHEST_SLOPE = 30000, UNPLACED = INT16_MAX - 1, COVERED = INT16_MAX };

typedef struct {
    int cell, strength;
} Link;

/* For each item, the options that name it: options[start[item]] up to options[start[item + 1]]. */
typedef struct {
    int *start, *options;
} Holders;

typedef struct {
    int *start; /* by cell, as in Holders */
    Link *links;
    Openness *openness; /* on the empty board */
    Openness *slopes;   /* by cell: they rise from one end of each region to the other */
    int *inner;         /* by option: the strength of the links between its own cells */
} Links;

bool links_init(Beam *beam, Graph graph);

/* ---- States ---- */

typedef struct {
    int64_t score;
    int64_t spare; /* empty cells that no needed quota will take, in units of 1 / CELL */
    uint64_t hash;
    int empty, lacking; /* cells; uses that the quotas still need */
    int rooms[];        /* by quota; then an Openness for each cell */
} State;

enum { CELL = 1 << 12 };

static inline Openness *openness_of(const Cover *cover, const State *state) {
    return (Openness *)(state->rooms + (cover->items - cover->cells));
}

/* ---- Fits ---- */

/* The options of one item that also name `item`, as bits from word `first` up to word `end`. */
typedef struct {
    int item, first, end;
    size_t offset;
} Row;

typedef struct {
    int count;
    Row *rows;
    uint64_t *bits;
} Table;

/* A table is made when its item is first branched on. All are dropped when they outgrow `memory`.
 */
typedef struct {
    const Cover *cover;
    const Holders *holders;
    Table *tables; /* by item */
    int *row_of;   /* by item; 0 outside `make_table` */
    uint64_t *fitting;
    int *live; /* the words of `fitting` that the quotas leave something in */
    size_t size, memory;
    uint64_t work;
} Fits;

bool fits_init(Beam *beam, size_t memory);
void drop_tables(Fits *fits);
/* Sets a bit of `fitting` for each holder of the item that meets no covered cell or full quota.
 * Returns the number of words, or -1 when the machine has no more memory. */
int find_fitting(Fits *fits, const State *state, int item);

/* ---- Levels ---- */

typedef struct {
    int parent, option;
} Choice;

typedef struct {
    int64_t score;
    Choice choice;
} Child;

struct Beam {
    const Cover *cover;
    Holders holders;
    Links links;
    Fits fits;
    int *areas;   /* by item: the least that one use of a quota covers, in units of 1 / CELL */
    int *rewards; /* by item */
    int *scarce, scarce_count; /* pieces with so few places that they go first */
    int *fitting;              /* the options of the state in hand */
    Openness *keys;            /* by cell, while the tightest is sought */
    uint64_t seed;
    int noise;

    size_t state_size;
    char *states, *next_states;
    size_t states_size, next_states_size;
    int count;       /* of `states` */
    Child *children; /* of `states`: the best so far, in a heap with the worst on top */
    Child *chosen;   /* those of the level before, best first */
    size_t children_size, chosen_size;
    int child_count, most_children;
    uint64_t *seen; /* hashes, by open addressing */
    size_t seen_size;
    Choice *choices; /* that made each state of each level; a parent is an index into this */
    size_t choices_size;
    int choice_count;

    Choice last_choice; /* of a solution; its option is -1 until there is one */
    uint64_t work;      /* roughly in nanoseconds */
};

static inline State *state_at(const Beam *beam, char *states, int index) {
    return (State *)(void *)(states + (size_t)index * beam->state_size);
}
