/* The graph of profiles. Of the quotas it knows only the pieces that all paths to a profile use,
 * and that some do.
 *
 * Threads add to a layer's hash table together: each writes a key under a number of its own, then
 * offers that number to an empty slot. */
#include "meet.h"

enum { RESERVED = 32, WORK_PER_CHILD = 24, WORK_PER_EDGE = 6 };

#define NO_PROFILE UINT32_MAX
#define NO_NUMBER (UINT32_MAX - 1)

static uint32_t hash_of(Window key) {
    key *= 0x9E3779B97F4A7C15u;
    return (uint32_t)((key ^ key >> 32) * 0x9E3779B97F4A7C15u >> 32);
}

static size_t first_slot(const Layer *layer, uint32_t hash) {
    return (size_t)((uint64_t)hash * layer->capacity >> 31);
}

static size_t next_slot(const Layer *layer, size_t slot) {
    return slot + 1 == 2 * (size_t)layer->capacity ? 0 : slot + 1;
}

/* A profile's number plus 1, then a few bits of its hash, which save looking at most other keys.
 */
static unsigned slot_value(const Meet *meet, uint32_t number, uint32_t hash) {
    return (number + 1) << meet->option_bits | option_of(meet, hash);
}

/* Moves `slot` on to one that is empty or may hold the hash's profile, and returns its value. */
static unsigned skip_others(const Meet *meet, const Layer *layer, uint32_t hash, size_t *slot) {
    for (;; *slot = next_slot(layer, *slot)) {
        unsigned held = atomic_load_explicit(&layer->slots[*slot], memory_order_acquire);
        if (!held | !option_of(meet, held ^ hash)) return held;
    }
}

static bool grow(Meet *meet, Layer *layer, uint64_t wanted) {
    uint64_t most = ((uint64_t)1 << (32 - meet->option_bits)) - RESERVED;
    if (layer->capacity == most) {
        meet->out_of_room = true;
        return false;
    }
    /* A thread that found the layer full has counted numbers that it did not get. */
    if (layer->count > layer->capacity) layer->count = layer->capacity;
    layer->capacity = (uint32_t)(wanted < most ? (wanted / RESERVED + 1) * RESERVED : most);
    layer->crowded = false;
    GIVE_BACK(meet, layer->slots);
    Profile *profiles;
    if (!TAKE(meet, profiles, layer->capacity)) return false;
    if (layer->profiles) memcpy(profiles, layer->profiles, layer->count * sizeof *profiles);
    give_back(meet, layer->profiles);
    layer->profiles = profiles;
    if (!TAKE(meet, layer->slots, 2 * (size_t)layer->capacity)) return false;
    for (uint32_t number = 0, count = layer->count; number < count; number++) {
        if (!profiles[number].key) continue;
        uint32_t hash = hash_of(profiles[number].key);
        size_t slot = first_slot(layer, hash);
        while (layer->slots[slot]) slot = next_slot(layer, slot);
        atomic_store_explicit(&layer->slots[slot], slot_value(meet, number, hash),
                              memory_order_relaxed);
    }
    return true;
}

bool add_first_profile(Meet *meet) {
    if (!TAKE(meet, meet->layers->profiles, 1)) return false;
    meet->layers->profiles->key = 1;
    meet->layers->count = 1;
    return true;
}

bool grow_crowded_layers(Meet *meet) {
    /* Most layers are about as large as those just before them. */
    uint64_t likely = (uint64_t)meet->layers[meet->layer].count * 5 / 4;
    EACH_BIT (size, meet->sizes) {
        if (meet->layer + size > meet->cells) break;
        Layer *layer = &meet->layers[meet->layer + size];
        uint64_t doubled = 2 * (uint64_t)layer->capacity;
        if (layer->crowded && !grow(meet, layer, doubled > likely ? doubled : likely)) return false;
    }
    return true;
}

static void mark_crowded(Meet *meet, Layer *layer) {
    layer->crowded = true;
    meet->crowded = true;
}

/* The child's number in its layer. NO_PROFILE if it is dead; NO_NUMBER if the layer is full. */
static uint32_t find_or_add(Worker *worker, const Child *child) {
    Meet *meet = worker->meet;
    int area = meet->layer + child->size;
    Layer *layer = &meet->layers[area];
    Numbers *own = &worker->reserved[area];
    for (size_t slot = first_slot(layer, child->hash);; slot = next_slot(layer, slot)) {
        unsigned held = skip_others(meet, layer, child->hash, &slot);
        if (!held) {
            Window covered = child->key - 1;
            if (seals_a_region(meet, &meet->levels[area - __builtin_popcountll(covered)], covered))
                return NO_PROFILE;
            if (own->next == own->end) {
                uint32_t first = atomic_fetch_add(&layer->count, RESERVED);
                if (first >= layer->capacity) return NO_NUMBER;
                *own = (Numbers){first, first + RESERVED};
            }
            Profile *fresh = &layer->profiles[own->next];
            fresh->key = child->key;
            atomic_store_explicit(&fresh->all, child->all, memory_order_relaxed);
            atomic_store_explicit(&fresh->some, child->some, memory_order_relaxed);
            if (atomic_compare_exchange_strong(&layer->slots[slot], &held,
                                               slot_value(meet, own->next, child->hash)))
                return own->next++;
            fresh->key = 0;
        }
        Profile *profile = &layer->profiles[target_of(meet, held) - 1];
        if (profile->key != child->key) continue;
        if ((profile->all & ~child->all) | (child->some & ~profile->some)) {
            profile->all &= child->all;
            profile->some |= child->some;
        }
        return target_of(meet, held) - 1;
    }
}

/* Writes the profiles that one more option makes of this one, and returns their end. */
static Child *children_of(const Meet *meet, const Profile *profile, int cell, Child *child) {
    const Window covered = profile->key - 1;
    const Set all = profile->all, some = profile->some;
    const Level *level = &meet->levels[cell];
    for (int first = 0; first < level->options; first += WINDOW) {
        int count = level->options - first;
        Window fitting = count < WINDOW ? ((Window)1 << count) - 1 : ~(Window)0;
        EACH_BIT (bit, covered) fitting &= ~level->blocked[first + bit];
        EACH_BIT (bit, fitting) {
            const ScanOption *option = &meet->options[level->first_option + first + bit];
            Window after = covered | option->cells;
            int filled = __builtin_ctzll(~after);
            after >>= filled;
            Set singles = option->uses & meet->format.singles;
            *child = (Child){after | 1,      hash_of(after | 1),      all | singles,
                             some | singles, (uint16_t)(first + bit), option->size};
            Set faults = (all & singles) | (level[filled].overdue & ~child->some) | !option->weight;
            child += !(faults | seals_a_cell(level + filled, after));
        }
    }
    return child;
}

/* Adds a chunk's edges. If a layer is crowded it gives up, and is called again after that grows. */
void expand(Worker *worker, uint32_t number) {
    Meet *meet = worker->meet;
    Layer *layer = &meet->layers[meet->layer];
    if (layer->chunks[number]) return;
    Chunk head = {0};
    Child *children = worker->children, *end = children, *ends[CHUNK];
    for (uint32_t i = 0, profile = number * CHUNK; i < CHUNK; i++, profile++) {
        if (profile < layer->count && layer->profiles[profile].key) {
            head.ahead[i] = (uint8_t)__builtin_popcountll(layer->profiles[profile].key - 1);
            end = children_of(meet, &layer->profiles[profile], meet->layer - head.ahead[i], end);
        }
        ends[i] = end;
    }
    for (Child *child = children; child < end; child++) {
        Layer *target = layer + child->size;
        if (!target->capacity) {
            mark_crowded(meet, target);
            return;
        }
        __builtin_prefetch(&target->slots[first_slot(target, child->hash)]);
    }
    for (Child *child = children; child < end; child++) {
        Layer *target = layer + child->size;
        size_t slot = first_slot(target, child->hash);
        uint32_t found = target_of(meet, skip_others(meet, target, child->hash, &slot));
        __builtin_prefetch(&target->profiles[found - (found > 0)]);
    }
    uint16_t edges = 0;

    Child *child = children;
    for (int i = 0; i < CHUNK; i++) {
        for (; child < ends[i]; child++) {
            uint32_t target = find_or_add(worker, child);
            if (target == NO_NUMBER) {
                mark_crowded(meet, layer + child->size);
                return;
            }
            if (target != NO_PROFILE)
                worker->edges[edges++] = target << meet->option_bits | child->option;
        }
        head.start[i + 1] = edges;
    }
    worker->work += WORK_PER_CHILD * (uint64_t)(CHUNK + end - children);
    worker->nodes += (uint64_t)(end - children);
    size_t size = edges * sizeof *worker->edges;
    Chunk *chunk = take_from(meet, &worker->graph_room, &meet->graph_blocks, sizeof head + size);
    if (!chunk) return;
    *chunk = head;
    memcpy(chunk->edges, worker->edges, size);
    layer->chunks[number] = chunk;
}

/* Works out the futures of a chunk's profiles from those of later layers. */
void look_ahead(Worker *worker, uint32_t number) {
    const Meet *meet = worker->meet;
    const Layer *layer = &meet->layers[meet->layer];
    const Chunk *chunk = layer->chunks[number];
    for (int i = 0; i < CHUNK; i++) {
        const ScanOption *options = options_from(meet, chunk, i);
        Future future = {meet->layer == meet->cells ? 0 : ~0u, 0};
        for (int e = chunk->start[i]; e < chunk->start[i + 1]; e++) {
            const ScanOption *option = options + option_of(meet, chunk->edges[e]);
            Future next = layer[option->size].futures[target_of(meet, chunk->edges[e])];
            Set singles = option->uses & meet->format.singles;
            Set ignored = -(Set)(!option->weight | ((next.all & (singles | DEAD)) != 0));
            future.all &= next.all | singles | ignored;
            future.some |= (next.some | singles) & ~ignored;
        }
        layer->futures[number * CHUNK + (uint32_t)i] = future;
    }
    worker->work += WORK_PER_EDGE * (uint64_t)(CHUNK + chunk->start[CHUNK]);
}
