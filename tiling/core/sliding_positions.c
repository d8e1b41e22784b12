/* The set of positions described in sliding_positions.h. */
#include "sliding_positions.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 1024, REHASH_WORK = 16 };

Positions positions_new(size_t pieces, size_t spots, uint64_t memory, Monitor *monitor) {
    size_t bits = 1;
    while ((size_t)1 << bits < spots) bits++;
    size_t per_word = 64 / bits, words = (pieces + per_word - 1) / per_word;
    uint64_t most = memory / (words * sizeof(uint64_t) + 2 * sizeof(uint32_t));
    return (Positions){.pieces = pieces,
                       .bits = bits,
                       .words = words,
                       .monitor = monitor,
                       .most = most < INT32_MAX ? (size_t)most : INT32_MAX};
}

void positions_free(Positions *set) {
    free(set->packed);
    free(set->table);
}

/* Packs a position just past the last one, where it belongs if it turns out to be new. */
static const uint64_t *pack(Positions *set, const Spot *position) {
    uint64_t *key = set->packed + set->count * set->words;
    for (size_t word = 0, piece = 0; word < set->words; word++) {
        uint64_t value = 0;
        for (size_t used = 0; used + set->bits <= 64 && piece < set->pieces; used += set->bits)
            value |= (uint64_t)position[piece++] << used;
        key[word] = value;
    }
    return key;
}

void positions_get(const Positions *set, size_t number, Spot *position) {
    const uint64_t *key = set->packed + number * set->words;
    for (size_t word = 0, piece = 0; word < set->words; word++)
        for (size_t used = 0; used + set->bits <= 64 && piece < set->pieces; used += set->bits)
            position[piece++] = (Spot)(key[word] >> used & ((1u << set->bits) - 1));
}

static size_t first_slot(const Positions *set, const uint64_t *key) {
    uint64_t hash = 0;
    for (size_t word = 0; word < set->words; word++) {
        hash = (hash ^ key[word]) * 0x9E3779B97F4A7C15u;
        hash = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15u;
    }
    return (size_t)((hash >> 32) * (2 * set->capacity) >> 32);
}

static size_t next_slot(const Positions *set, size_t slot) {
    return slot + 1 == 2 * set->capacity ? 0 : slot + 1;
}

static bool holds(const Positions *set, size_t number, const uint64_t *key) {
    for (size_t word = 0; word < set->words; word++)
        if (set->packed[number * set->words + word] != key[word]) return false;
    return true;
}

/* The slot that holds the key's number, or the empty one where it would go. */
static uint32_t *slot_of(const Positions *set, const uint64_t *key) {
    size_t slot = first_slot(set, key);
    while (set->table[slot] && !holds(set, set->table[slot] - 1, key)) slot = next_slot(set, slot);
    return &set->table[slot];
}

/* The old table goes before the new one comes, so the ceiling holds throughout. After a failure
 * the set can only be read by number. */
static bool grow(Positions *set) {
    size_t capacity = set->capacity ? 2 * set->capacity : FIRST_CAPACITY;
    if (capacity > set->most) capacity = set->most;
    if (capacity == set->capacity) return false;
    free(set->table);
    set->table = NULL;
    uint64_t *packed = realloc(set->packed, (capacity + 1) * set->words * sizeof *packed);
    if (!packed) return false;
    set->packed = packed;
    if (!(set->table = calloc(2 * capacity, sizeof *set->table))) return false;
    set->capacity = capacity;
    for (size_t number = 0; number < set->count; number++) {
        size_t slot = first_slot(set, packed + number * set->words);
        while (set->table[slot]) slot = next_slot(set, slot);
        set->table[slot] = (uint32_t)(number + 1);
        if (monitor_due(set->monitor, REHASH_WORK) && !monitor_tick(set->monitor, set->count))
            return false;
    }
    return true;
}

Addition positions_add(Positions *set, const Spot *position) {
    if (!set->capacity && !grow(set)) return NO_ROOM;
    uint32_t *slot = slot_of(set, pack(set, position));
    if (*slot) return KNOWN;
    if (set->count == set->capacity) {
        if (!grow(set)) return NO_ROOM;
        slot = slot_of(set, pack(set, position));
    }
    *slot = (uint32_t)++set->count;
    return ADDED;
}

size_t positions_find(Positions *set, const Spot *position) {
    return (size_t)*slot_of(set, pack(set, position)) - 1;
}
