/* Knuth's Algorithm X on bit sets: the tree of Dancing Links, with no links to undo.
 *
 * A *matrix* has, for each item, the set of options that name it. A *node* is the set of options
 * that are still *live*. Placing an option takes the sets of its items away from that:
 *
 *     item a   1 1 0 0 1 0       live          1 1 1 1 1 1
 *     item b   1 0 1 0 0 0       place (a, b)  0 0 0 1 0 1
 *     item c   0 1 0 1 0 1
 *     item d   0 0 1 1 1 0       c has two options left and d has one, so d is covered next
 *
 * Four things make a node cheap.
 *
 * - *Narrowing.* A node with far fewer options than its matrix gets a new matrix of just those and
 *   of its open items. Most nodes are deep in the tree, and so touch only a few vectors.
 * - *Folding.* An item's live options are OR-ed into one word, for several items at once. A covered
 *   item folds to 0, so a node is dead if fewer words than open items are not 0. The word with the
 *   fewest bits is, but for collisions, the item with the fewest options.
 * - *Pruning.* Before a large node is narrowed, it loses each option that clashes with all the
 *   options of some item. That would be a dead end again and again in the subtree.
 * - *Batches.* The children of several nodes are tested in one loop, with no branch on the outcome.
 *
 *     bitset_kernel.h  from nodes to their children, compiled once for each instruction set
 *     bitset.c         the depth-first search, its threads, and samples of its tree */
#pragma once

#include "platform.h"

#include <stdatomic.h>

#include "cover.h"

/* 32 options of a set. Sets are padded to whole cache lines, and a matrix's items to blocks. */
typedef uint32_t SetWord;

enum { SET_WORD_BITS = 32, BLOCK_WORDS = 8, LINE_WORDS = 16 };
enum { BATCH_CHOICES = 64 }; /* a batch takes no further node once it has this many children */
enum { SPARE_SETS = 4 };     /* as many as are narrowed together */

static inline int words_for(int options) { return (options + SET_WORD_BITS - 1) / SET_WORD_BITS; }
static inline int padded(int count) { return (count + BLOCK_WORDS - 1) & -BLOCK_WORDS; }

/* Memory that is aligned for vectors, and grows on demand. */
typedef struct {
    void *start;
    size_t size;
} Buffer;

/* False when the machine has no more memory. Growing loses the contents. */
static inline bool buffer_reserve(Buffer *buffer, size_t size) {
    if (size <= buffer->size) return true;
    aligned_free(buffer->start);
    buffer->start = aligned_new(64, 2 * size);
    buffer->size = buffer->start ? 2 * size : 0;
    return buffer->start != NULL;
}

/* "The options that take `amount` of this quota", for a quota that is not used exactly once. */
typedef struct {
    int quota, amount;
} Demand;

/* The cover, as the search reads it. Its *singles* are the items that are used exactly once. */
typedef struct {
    const Cover *cover;
    uint8_t *weights;
    int singles, quotas, demands;
    int *numbers; /* of each item of the cover, among the singles or among the quotas */
    Demand *demand;
    int *first_demand; /* by quota */
    int width;         /* the most singles in an option */
    uint16_t
        *singles_of; /* by option: how many, and then `width` of them, with the last repeated */
} Encoding;

typedef struct {
    int options, words, stride; /* `stride` is `words`, in whole lines */
    int items;
    SetWord *by_item; /* a set for each item, padded; one for each demand; then the spare ones */
    SetWord *by_word; /* word w of item i is at w * padded(items) + i */
    SetWord *all;     /* the set of all its options */
    int *sources;     /* each option's number in the cover */
    int *singles;     /* each item's number among the singles */
    int *offsets;     /* of each open single's set in `by_item` */
    Buffer buffer;
} Matrix;

typedef struct {
    int parent; /* in the frame above */
    int option; /* that was placed last, by its number in the cover */
    int open;   /* how many singles are left; none at a solution */
    int item;   /* of the matrix: the one to cover next */
} Node;

/* The children of one batch. */
typedef struct {
    const Matrix *matrix;
    int count, next; /* in `order` */
    int *order;      /* the numbers of the nodes that are not dead */
    Node *nodes;
    SetWord *live; /* a set for each node */
    int *rooms;    /* for each node, what is left of each quota */
    Buffer buffer;
    Matrix narrowed; /* the matrix of these nodes, if it is not that of their parents */
} NodeFrame;

/* Options to try at one node: those of a matrix from `base` on whose bits are set. */
typedef struct {
    uint64_t options;
    int base, parent;
} Choices;

/* One thread's search. */
typedef struct {
    _Alignas(128) Bitset *search;
    NodeFrame *frames;
    int depth; /* -1 once it has finished */
    Buffer choices, folds;
    Buffer scratch; /* a count for each item, then an offset for each set */
    uint64_t nodes, solutions;
    uint64_t work, work_limit; /* in vector operations, roughly */
    uint64_t seen, claimed;    /* subtrees at the depth where threads part */
    uint64_t random;
    bool out_of_memory;
    Thread thread;
} Searcher;

/* Takes up to `most` nodes from a frame, none a solution, and fills the frame below. */
typedef void Expander(Searcher *searcher, int depth, int most);

Expander avx2_expander, portable_expander;

struct Bitset {
    Encoding encoding; /* first, so that its address is the owner's */
    Matrix root;
    Expander *expand;
    int threads, shared_depth;
    Searcher *searchers;
    _Atomic uint64_t next_subtree;
    int *rows; /* if it lists: solutions, as rows of option numbers padded with -1 */
    int row_count, row_capacity;
    double *log_nodes; /* while it is sampled */
};

/* Room for a matrix of this size, whose sets are then undefined. */
bool matrix_reserve(Matrix *matrix, const Encoding *encoding, int options, int items);
/* Fills `by_item` from `sources` and `offsets`, an option at a time. */
void matrix_fill(Matrix *matrix, const Encoding *encoding);
bool frame_reserve(NodeFrame *frame, const Encoding *encoding, const Matrix *matrix, int nodes);
