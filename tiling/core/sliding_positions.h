/* A set of positions that remembers the order they came in, within a memory ceiling.
 *
 * A position is a row of spots, packed into as few 64-bit words as hold it. Positions lie end to
 * end, so the set is also the queue of a breadth-first search. An open hash table, never more
 * than half full, holds their numbers. */
#pragma once

#include "monitor.h"

typedef uint16_t Spot;

typedef struct {
    size_t pieces, bits, words; /* spots in a position, bits in a spot, words in a position */
    size_t count, capacity, most;
    uint64_t *packed; /* one more than the capacity: the last is room to pack a query */
    uint32_t *table;  /* a position's number plus 1, or 0 */
    Monitor *monitor;
} Positions;

typedef enum { ADDED, KNOWN, NO_ROOM } Addition;

Positions positions_new(size_t pieces, size_t spots, uint64_t memory, Monitor *monitor);
void positions_free(Positions *set);
Addition positions_add(Positions *set, const Spot *position);
size_t positions_find(Positions *set, const Spot *position); /* SIZE_MAX if it is not there */
void positions_get(const Positions *set, size_t number, Spot *position);
