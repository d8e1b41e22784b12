/* Dancing Links that runs a given number of steps and returns; see dlx.c. */
#ifndef TILING_DLX_H
#define TILING_DLX_H

#include "cover.h"

typedef struct {
    int up, down, item, option;
} Node;

typedef struct {
    int previous, next; /* among the items that still need an option */
    int need, room;     /* how many more uses it must have, and may have */
    int largest_amount;
} Item;

/* One level of the search: an item, and which of its options is on the board. */
typedef struct {
    int item; /* -1 at a solution */
    int ways, tried, option;
    int hidden_before_option;
} Frame;

typedef struct {
    const Cover *cover;
    uint8_t *weights;
    Node *nodes; /* a header for each item, then a node for each entry */
    Item *items; /* the last is the head of the list */
    int *lengths;
    int *hidden, hidden_count;
    Frame *frames;
    int depth;
    bool started, finished;
    uint64_t solutions, placements, dead_ends, updates;
} Dlx;

typedef struct {
    int *options; /* rows of longest_solution numbers, padded with -1 */
    int count, capacity;
} Rows;

Dlx *dlx_new(const Cover *cover, const uint8_t *weights);
void dlx_free(Dlx *dlx);
/* Stops after `steps` steps, after about `updates` link updates, or when `rows` fills.
   With no capacity in `rows` it only counts. Returns the steps taken. */
int64_t dlx_advance(Dlx *dlx, int64_t steps, uint64_t updates, Rows *rows);
double dlx_fraction(const Dlx *dlx);
/* Knuth's estimator, on a search that has not started: one random walk down the tree and back. */
void dlx_dive(Dlx *dlx, uint64_t seed, double *log_updates, double *log_solutions);

#endif
