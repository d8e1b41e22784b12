/* An exact cover problem in flat arrays; cover.py explains the terms. */
#pragma once

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "owner.h"
#include "processor.h"

typedef struct {
    int item, amount;
} Entry;

struct Cover {
    int cells, items, options;
    int longest_solution;
    Bounds *bounds; /* of each item; a cell's are (1, 1) */
    int *start;     /* option o is entries[start[o]] up to entries[start[o + 1]] */
    Entry *entries; /* cells first */
};

/* `count` zeroed elements; never a null pointer for a count of 0. */
#define ALLOCATE(pointer, count) ((pointer) = calloc((size_t)(count) + 1, sizeof *(pointer)))

static inline int smaller(int a, int b) { return a < b ? a : b; }
static inline int larger(int a, int b) { return a > b ? a : b; }

/* Without the instruction, which the portable code cannot count on, and without a call. */
static inline int count_bits(uint64_t word) {
    word -= word >> 1 & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + (word >> 2 & 0x3333333333333333u);
    return (int)(((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u >> 56);
}

/* Whether every solution has exactly one option with this item. */
static inline bool is_single(const Cover *cover, int item) {
    return cover->bounds[item].least == 1 && cover->bounds[item].most == 1;
}

/* False for an option that takes more from a quota than it ever has. */
static inline bool within_bounds(const Cover *cover, int option) {
    for (int e = cover->start[option]; e < cover->start[option + 1]; e++)
        if (cover->entries[e].amount > cover->bounds[cover->entries[e].item].most) return false;
    return true;
}

/* A number in [0, 1) from Knuth's 64-bit congruential generator, the same on every machine. */
static inline double random_share(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (double)(*state >> 11) * 0x1p-53;
}

/* Estimates outgrow a double, so they are kept as logarithms to base 2. This adds two. */
static inline double log_sum(double a, double b) {
    double high = a > b ? a : b, low = a > b ? b : a;
    return low == -INFINITY ? high : high + log2(1 + exp2(low - high));
}
