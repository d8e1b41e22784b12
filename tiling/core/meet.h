/* Meeting in the middle, with each profile shared among all sets of pieces.
 *
 * The cells are numbered in scan order, and a search always fills the first empty one. A *profile*
 * is the cells that a position covers, whichever pieces cover them. Its *layer* is their number,
 * and its *key* is the window of cells from the first empty one:
 *
 *     # # # #      layer 8, key 0 1 0 1 1 0 0 ...; three of the eight cells are in the key,
 *     # . # .      so the first empty cell is number 5
 *     # # . .
 *
 * Profiles and the options between them form a graph, which is built once. A *set* says
 * how often each quota has been used. A profile's forward *list* has each set that can fill the
 * profile, with the number of ways; its backward list has the same for the rest of the board. A
 * list is the sum of its neighbours' lists, each with one option's piece added:
 *
 *     {L P}: 2, {L U}: 1   and a P   give   {L P U}: 1
 *
 * Lists grow with each layer, so forward ones are made from the start and backward ones from the
 * end. Where they meet, the *join* multiplies each set's count by that of its complement.
 *
 *     meet_regions.c   a test for profiles that seal off a region which no pieces fill
 *     meet_profiles.c  the graph
 *     meet_filter.c    adding an option to every set in a list; the vector code is here
 *     meet_lists.c     summing and joining lists
 *     meet.c           memory, threads and slices
 *
 * engines/meet/graph.py decides which step to take next. */
#pragma once

#include "platform.h"

#include <stdatomic.h>
#include <string.h>

#include "owner.h"

enum {
    CHUNK = 64,    /* profiles in a unit of work */
    BUFFER = 1024, /* entries that are filtered before any is summed */
    LANES = 8,     /* entries that a filter may read or write past the end */
    WINDOW = 64,
    MOST_SHIFTS = 12,
};

typedef uint64_t Window;

#define EACH_BIT(bit, word)                                                                        \
    for (Window bit##_rest = (word); bit##_rest; bit##_rest &= bit##_rest - 1)                     \
        for (int bit = __builtin_ctzll(bit##_rest); bit >= 0; bit = -1)

/* ---- Sets and lists ---- */

/* A set has a field for each quota. A field starts at the value from which one use too many
 * carries out of it, so one addition both uses quotas and checks them. */
typedef uint32_t Set;

/* A set in the low bits, and one digit of its count above them. A list is a *plane* of entries for
 * each place of the digits, lowest first, so counts have no limit and small ones take no room. A
 * plane starts with a word that holds twice its length, plus 1 if another plane follows. */
typedef uint32_t Entry;

typedef struct {
    Window cells; /* from its first */
    Set uses;
    uint16_t size, weight;
} ScanOption;

/* Adds `uses` to each entry; those pass that carry out of no field and have `wanted` at `tested`.
 */
typedef struct {
    Set uses, carries, tested, wanted;
} Test;

typedef size_t Filter(const Entry *entries, size_t count, const Test *test, Entry *passed);

/* One term of a sum of lists. */
typedef struct {
    const Entry *plane;
    const ScanOption *option;
} Term;

/* A forward list tells each profile that it leads to, by adding a link to that profile's chain. */
typedef struct Link {
    const struct Link *next;
    uint32_t option, list; /* the list starts this many entries after the link does */
} Link;

/* ---- The graph ---- */

/* Each cell in `cells` is a neighbour of the one `distance` after it. */
typedef struct {
    Window cells;
    int distance;
} Shift;

/* What holds for the window that starts at one cell. */
typedef struct {
    int first_option, options;
    Window *blocked; /* for each 64 options and each cell, the options that cover the cell */
    Window inside;   /* the cells that the board has */
    Window open;     /* those that can be covered without any neighbour in `shifts` */
    Set overdue;     /* the needed pieces that no option from this cell on can place */
    int shift_count;
    Shift shifts[MOST_SHIFTS];
} Level;

/* An edge is its target's number, then the option's number within its level. */
typedef struct {
    uint16_t start[CHUNK + 1];
    uint8_t ahead[CHUNK]; /* how many of a profile's cells are in its key */
    uint32_t edges[];
} Chunk;

/* The single quotas that all the paths from a profile to the end use, and that some do. */
typedef struct {
    Set all, some;
} Future;

#define DEAD 0x80000000u /* in `all`: there is no such path */

/* A profile while the graph is built. As in a Future, but of the paths that lead to it. */
typedef struct {
    Window key; /* with bit 0 set; 0 for an unused number */
    _Atomic Set all, some;
} Profile;

typedef struct Block {
    struct Block *next;
    size_t size;
} Block;

typedef struct {
    atomic_uint count; /* of profiles, with the few numbers that were reserved and never used */
    uint32_t capacity;
    atomic_bool crowded;
    Profile *profiles;
    atomic_uint *slots; /* a hash table of 2 * capacity numbers; see `slot_value` */
    Chunk **chunks;
    Future *futures;
    _Atomic(const Link *) *chains;
    const Entry **lists; /* backward */
    Block *blocks;       /* that hold its lists */
} Layer;

/* ---- The search ---- */

/* The unused end of a block. */
typedef struct {
    char *next;
    size_t left, block_size;
} Room;

typedef struct {
    uint32_t next, end;
} Numbers;

typedef struct {
    Window key;
    uint32_t hash;
    Set all, some;
    uint16_t option, size;
} Child;

typedef struct {
    uint64_t low, high;
} Total;

typedef struct {
    Meet *meet;
    Thread thread;
    Room graph_room, list_room;
    uint64_t work;           /* in entries read, or their like */
    uint64_t nodes, entries; /* options tried; entries stored in this step */
    Numbers *reserved;       /* in each layer */
    Child *children;
    uint32_t *edges;
    Term *terms, *other_terms;
    uint32_t *sums; /* for every set; all 0 between two profiles */
    Set *summed;    /* the sets whose sums are not 0 */
    size_t summed_count;
    Entry *list;
    size_t list_capacity;
    Total *totals; /* of the join, for each place of the digits */
    Entry buffer[BUFFER + LANES];
} Worker;

struct Meet {
    int cells, option_count, option_bits, places;
    ScanOption *options; /* by first cell; one more, at the end, does nothing */
    Level *levels;
    Window sizes;    /* bit n: an option has n cells */
    Window fillable; /* bit n: options of two or more cells can add up to n */
    SetFormat format;
    Filter *filter;
    Layer *layers;
    Block *graph_blocks;
    struct {
        Link link;
        Entry list[2 + LANES];
    } root;

    int threads;
    Worker *workers;
    Lock lock;
    size_t memory, used, peak;
    atomic_bool out_of_room, crowded;
    bool out_of_memory; /* the system refused */

    MeetStep step;
    int layer;
    atomic_uint next_chunk;
    atomic_llong work_left;
};

static inline uint32_t chunk_count(const Layer *layer) {
    return (layer->count + CHUNK - 1) / CHUNK;
}

/* The options that start at the first empty cell of one of a chunk's profiles. */
static inline const ScanOption *options_from(const Meet *meet, const Chunk *chunk, int profile) {
    return meet->options + meet->levels[meet->layer - chunk->ahead[profile]].first_option;
}

static inline uint32_t target_of(const Meet *meet, uint32_t edge) {
    return edge >> meet->option_bits;
}
static inline uint32_t option_of(const Meet *meet, uint32_t edge) {
    return edge & ((1u << meet->option_bits) - 1);
}

/* meet.c */
/* Zeroed memory that counts towards the ceiling; NULL, and `out_of_room`, if there is none. */
void *take(Meet *meet, size_t size);
void give_back(Meet *meet, void *memory);
/* The same, from a block that joins `owner` and is given back with it. */
void *take_from(Meet *meet, Room *room, Block **owner, size_t size);

#define TAKE(meet, pointer, count) ((pointer) = take(meet, (size_t)(count) * sizeof *(pointer)))
#define GIVE_BACK(meet, pointer) (give_back(meet, (void *)(pointer)), (pointer) = NULL)

/* meet_regions.c */
bool set_neighbours(Meet *meet, Graph graph);
bool seals_a_region(const Meet *meet, const Level *level, Window covered);

static inline Window neighbours(const Level *level, Window cells) {
    Window beside = 0;
    for (const Shift *s = level->shifts; s < level->shifts + level->shift_count; s++)
        beside |= (cells & s->cells) << s->distance | (cells >> s->distance & s->cells);
    return beside;
}

/* The commonest sealed region, and the quickest to see. */
static inline bool seals_a_cell(const Level *level, Window covered) {
    Window empty = level->inside & ~covered;
    return empty & ~level->open & ~neighbours(level, empty);
}

/* meet_profiles.c */
bool add_first_profile(Meet *meet);
bool grow_crowded_layers(Meet *meet);
void expand(Worker *worker, uint32_t chunk);
void look_ahead(Worker *worker, uint32_t chunk);

/* meet_filter.c */
Filter *choose_filter(bool avx2);

/* meet_lists.c */
void sum_forward(Worker *worker, uint32_t chunk);
void sum_backward(Worker *worker, uint32_t chunk);
void join(Worker *worker, uint32_t chunk);
