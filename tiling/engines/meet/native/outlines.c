/* The graph of outlines, which ignores the quotas. Threads add to a layer's hash table together:
 * each writes a key under a number of its own, then offers that number to an empty slot. */
#include "meet.h"

enum { RESERVED = 32, WORK_PER_CHILD = 24, WORK_PER_EDGE = 6 };

#define NO_OUTLINE UINT32_MAX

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

static bool grow(Meet *meet, Layer *layer, uint64_t wanted) {
    uint64_t most = (uint64_t)1 << (32 - meet->move_bits);
    if (layer->capacity == most) return !(meet->out_of_room = true);
    /* A thread that found the layer full has counted numbers that it did not get. */
    if (layer->count > layer->capacity) layer->count = layer->capacity;
    layer->capacity = (uint32_t)(wanted < most ? (wanted / RESERVED + 1) * RESERVED : most);
    layer->crowded = false;
    GIVE_BACK(meet, layer->slots);
    Window *keys;
    if (!TAKE(meet, keys, layer->capacity)) return false;
    if (layer->keys) memcpy(keys, layer->keys, layer->count * sizeof *keys);
    give_back(meet, layer->keys);
    layer->keys = keys;
    if (!TAKE(meet, layer->slots, 2 * (size_t)layer->capacity)) return false;
    for (uint32_t number = 0, count = layer->count; number < count; number++) {
        if (!keys[number]) continue;
        size_t slot = first_slot(layer, hash_of(keys[number]));
        while (layer->slots[slot]) slot = next_slot(layer, slot);
        atomic_store_explicit(&layer->slots[slot], number + 1, memory_order_relaxed);
    }
    return true;
}

bool add_first_outline(Meet *meet) {
    if (!TAKE(meet, meet->layers->keys, 1)) return false;
    meet->layers->keys[0] = 1;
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

static bool mark_crowded(Meet *meet, Layer *layer) { return layer->crowded = meet->crowded = true; }

/* The child's number in its layer. NO_OUTLINE if it is dead, or if the layer is crowded. */
static uint32_t find_or_add(Worker *worker, const Child *child, bool *crowded) {
    Meet *meet = worker->meet;
    int area = meet->layer + child->size;
    Layer *layer = &meet->layers[area];
    Numbers *own = &worker->reserved[area];
    for (size_t slot = first_slot(layer, child->hash);; slot = next_slot(layer, slot)) {
        unsigned held = atomic_load_explicit(&layer->slots[slot], memory_order_acquire);
        if (!held) {
            Window covered = child->key - 1;
            if (seals_a_region(meet, &meet->levels[area - __builtin_popcountll(covered)], covered))
                return NO_OUTLINE;
            if (own->next == own->end) {
                uint32_t first = atomic_fetch_add(&layer->count, RESERVED);
                if (first >= layer->capacity)
                    return *crowded = mark_crowded(meet, layer), NO_OUTLINE;
                *own = (Numbers){first, first + RESERVED};
            }
            layer->keys[own->next] = child->key;
            if (atomic_compare_exchange_strong(&layer->slots[slot], &held, own->next + 1))
                return own->next++;
            layer->keys[own->next] = 0;
        }
        if (layer->keys[held - 1] == child->key) return held - 1;
    }
}

/* Writes the outlines that one more move makes of this one, and returns their end. */
static Child *children_of(Worker *worker, Window covered, int cell, Child *child) {
    const Meet *meet = worker->meet;
    const Level *level = &meet->levels[cell];
    for (int first = 0; first < level->moves; first += WINDOW) {
        int count = level->moves - first;
        Window fitting = count < WINDOW ? ((Window)1 << count) - 1 : ~(Window)0;
        EACH_BIT (bit, covered) fitting &= ~level->blocked[first + bit];
        EACH_BIT (bit, fitting) {
            const Move *move = &meet->moves[level->first_move + first + bit];
            Window after = covered | move->cells;
            int filled = __builtin_ctzll(~after);
            after >>= filled;
            *child = (Child){after | 1, hash_of(after | 1), (uint16_t)(first + bit), move->size};
            child += move->weight && !seals_a_cell(level + filled, after);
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
    for (uint32_t i = 0, outline = number * CHUNK; i < CHUNK; i++, outline++) {
        if (outline < layer->count && layer->keys[outline]) {
            Window covered = layer->keys[outline] - 1;
            head.ahead[i] = (uint8_t)__builtin_popcountll(covered);
            end = children_of(worker, covered, meet->layer - head.ahead[i], end);
        }
        ends[i] = end;
    }
    for (Child *child = children; child < end; child++) {
        Layer *target = layer + child->size;
        if (!target->capacity && mark_crowded(meet, target)) return;
        __builtin_prefetch(&target->slots[first_slot(target, child->hash)]);
    }
    for (Child *child = children; child < end; child++) {
        Layer *target = layer + child->size;
        unsigned held = atomic_load_explicit(&target->slots[first_slot(target, child->hash)],
                                             memory_order_relaxed);
        __builtin_prefetch(&target->keys[held - (held > 0)]);
    }
    uint16_t edges = 0;
    bool crowded = false;
    Child *child = children;
    for (int i = 0; i < CHUNK; i++) {
        for (; child < ends[i]; child++) {
            uint32_t target = find_or_add(worker, child, &crowded);
            if (crowded) return;
            if (target != NO_OUTLINE)
                worker->edges[edges++] = target << meet->move_bits | child->move;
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

/* Works out the futures of a chunk's outlines from those of later layers. */
void look_ahead(Worker *worker, uint32_t number) {
    const Meet *meet = worker->meet;
    const Layer *layer = &meet->layers[meet->layer];
    const Chunk *chunk = layer->chunks[number];
    for (int i = 0; i < CHUNK; i++) {
        const Move *moves = moves_from(meet, chunk, i);
        Future future = {meet->layer == meet->cells ? 0 : ~0u, 0};
        for (int e = chunk->start[i]; e < chunk->start[i + 1]; e++) {
            const Move *move = moves + move_of(meet, chunk->edges[e]);
            Future next = layer[move->size].futures[target_of(meet, chunk->edges[e])];
            Set singles = move->uses & meet->form.singles;
            Set ignored = -(Set)(!move->weight | ((next.all & (singles | DEAD)) != 0));
            future.all &= next.all | singles | ignored;
            future.some |= (next.some | singles) & ~ignored;
        }
        layer->futures[number * CHUNK + (uint32_t)i] = future;
    }
    worker->work += WORK_PER_EDGE * (uint64_t)(CHUNK + chunk->start[CHUNK]);
}
