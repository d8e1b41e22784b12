/* Memory, threads and slices. A *step* does one thing to each chunk of one layer. */
#include "meet.h"

enum {
    HEAD = 64, /* bytes for a Block, before what it holds */
    SMALLEST_BLOCK = 1 << 10,
    LARGEST_BLOCK = 1 << 22,
    SMALLEST_MAPPING = 1 << 16, /* from here on, memory goes straight back to the system */
    BLOCKS_PER_THREAD = 128, /* at least, under the ceiling: unfilled ends must be a small share */
    CHUNKS_PER_THREAD = 4,   /* at least, or it is not worth starting */
};

/* ---- Memory ---- */

void *take(Meet *meet, size_t size) {
    size += HEAD;
    lock_acquire(&meet->lock);
    Block *block = NULL;
    if (meet->used + size <= meet->memory) {
        block = size < SMALLEST_MAPPING ? calloc(1, size) : pages_new(size);
        meet->out_of_memory |= !block;
    }
    if (block && (meet->used += size) > meet->peak) meet->peak = meet->used;
    lock_release(&meet->lock);
    if (!block) {
        meet->out_of_room = true;
        return NULL;
    }
    if (size >= SMALLEST_MAPPING) prefer_huge_pages(block, size);
    block->size = size;
    return (char *)block + HEAD;
}

static Block *block_of(void *memory) { return (Block *)((char *)memory - HEAD); }

static void free_blocks(Meet *meet, Block *block) {
    for (Block *next; block; block = next) {
        next = block->next;
        lock_acquire(&meet->lock);
        meet->used -= block->size;
        lock_release(&meet->lock);
        if (block->size < SMALLEST_MAPPING) free(block);
        else pages_free(block, block->size);
    }
}

void give_back(Meet *meet, void *memory) {
    if (memory) free_blocks(meet, block_of(memory));
}

void *take_from(Meet *meet, Room *room, Block **owner, size_t size) {
    size = (size + 7) & ~(size_t)7;
    if (size > room->left) {
        size_t most = meet->memory / BLOCKS_PER_THREAD / (size_t)meet->threads;
        if (!room->block_size) room->block_size = SMALLEST_BLOCK;
        else if (room->block_size < LARGEST_BLOCK && 2 * room->block_size <= most)
            room->block_size *= 2;
        size_t padding = LANES * sizeof(Entry), usual = room->block_size - HEAD - padding;
        size_t length = size > usual / 8 ? size : usual;
        char *memory = take(meet, length + padding);
        if (!memory) return NULL;
        lock_acquire(&meet->lock);
        block_of(memory)->next = *owner;
        *owner = block_of(memory);
        lock_release(&meet->lock);
        if (length == size) return memory;
        room->next = memory, room->left = length;
    }
    room->next += size, room->left -= size;
    return room->next - size;
}

/* ---- Beginning and ending ---- */

static bool add_levels(Meet *meet, const int *first_cells) {
    for (int cell = 0, option = 0; cell <= meet->cells; cell++) {
        Level *level = &meet->levels[cell];
        level->first_option = option;
        while (option < meet->option_count && first_cells[option] == cell) option++;
        level->options = option - level->first_option;
        while (level->options > 1 << meet->option_bits) meet->option_bits++;
        if (!OWN(meet, level->blocked, (level->options + WINDOW - 1) / WINDOW * WINDOW))
            return false;
        for (int n = 0; n < level->options; n++) {
            const ScanOption *own = &meet->options[level->first_option + n];
            meet->sizes |= (Window)1 << own->size;
            EACH_BIT (bit, own->cells)
                level->blocked[n / WINDOW * WINDOW + bit] |= (Window)1 << n % WINDOW;
        }
    }
    Set overdue = meet->format.needed;
    for (int cell = meet->cells; cell >= 0; cell--) {
        Level *level = &meet->levels[cell];
        for (int n = 0; n < level->options; n++)
            overdue &= ~meet->options[level->first_option + n].uses;
        level->overdue = overdue;
    }
    return true;
}

static bool add_worker(Meet *meet, Worker *worker) {
    size_t edges = (size_t)CHUNK << meet->option_bits, sets = (size_t)1 << meet->format.bits;
    worker->meet = meet;
    return OWN(meet, worker->reserved, meet->cells) && OWN(meet, worker->children, edges) &&
           OWN(meet, worker->edges, edges) && OWN(meet, worker->terms, meet->option_count) &&
           OWN(meet, worker->other_terms, 1 << meet->option_bits) &&
           OWN(meet, worker->sums, sets) && OWN(meet, worker->summed, sets) &&
           OWN(meet, worker->totals, meet->places);
}

Meet *meet_new(int cells, Graph graph, int option_count, const int *first_cells,
               const uint64_t *windows, const uint32_t *uses, const SetFormat *format, int threads,
               InstructionSet instructions) {
    Meet *meet = NEW(Meet);
    if (!meet) return NULL;
    lock_init(&meet->lock);
    meet->cells = cells, meet->option_count = option_count, meet->threads = threads;
    meet->format = *format, meet->filter = choose_filter(instructions >= ISA_AVX2);
    meet->option_bits = 2; /* so that twice a layer's capacity fits in 32 bits */
    /* Each option multiplies a count by less than 2^(31 - digit_bits). */
    meet->places = (cells + 1) * (31 - format->digit_bits) / format->digit_bits + 2;
    meet->memory = SIZE_MAX;
    bool made = OWN(meet, meet->options, option_count) && OWN(meet, meet->levels, cells) &&
                OWN(meet, meet->layers, cells) && OWN(meet, meet->workers, threads);
    if (made) {
        for (int n = 0; n < option_count; n++)
            meet->options[n] =
                (ScanOption){windows[n], uses[n], (uint16_t)__builtin_popcountll(windows[n]), 0};
        meet->options[option_count].weight = 1;
        made =
            add_levels(meet, first_cells) && set_neighbours(meet, graph) && add_first_profile(meet);
    }
    for (int n = 0; made && n < threads; n++) made = add_worker(meet, &meet->workers[n]);
    if (!made) return meet_free(meet), NULL;
    meet->root.link = (Link){NULL, (uint32_t)option_count, sizeof(Link) / sizeof(Entry)};
    meet->root.list[0] = 2;
    meet->root.list[1] = format->empty | 1u << format->bits;
    return meet;
}

void meet_drop_lists(Meet *meet, int area) {
    Layer *layer = &meet->layers[area];
    free_blocks(meet, layer->blocks);
    layer->blocks = NULL;
    GIVE_BACK(meet, layer->chains);
    GIVE_BACK(meet, layer->lists);
}

void meet_free(Meet *meet) {
    for (int area = 0; meet->layers && area <= meet->cells; area++) {
        Layer *layer = &meet->layers[area];
        meet_drop_lists(meet, area);
        void *arrays[] = {layer->profiles, (void *)layer->slots, layer->chunks, layer->futures};
        for (size_t n = 0; n < sizeof arrays / sizeof *arrays; n++) give_back(meet, arrays[n]);
    }
    for (Worker *w = meet->workers; w && w < meet->workers + meet->threads; w++)
        give_back(meet, w->list);
    free_blocks(meet, meet->graph_blocks);
    lock_destroy(&meet->lock);
    owner_free(meet);
}

void meet_begin_pass(Meet *meet, const uint8_t *weights, size_t memory) {
    for (int area = 0; area <= meet->cells; area++) meet_drop_lists(meet, area);
    for (int option = 0; option < meet->option_count; option++)
        meet->options[option].weight = weights[option];
    meet->memory = memory, meet->peak = meet->used, meet->out_of_room = false;
}

/* ---- Steps ---- */

static bool add_chains(Meet *meet, int area) {
    Layer *layer = &meet->layers[area];
    if (area > meet->cells || layer->chains) return true;
    if (!TAKE(meet, layer->chains, chunk_count(layer) * CHUNK)) return false;
    if (!area) layer->chains[0] = &meet->root.link;
    return true;
}

bool meet_begin_step(Meet *meet, MeetStep step, int area) {
    Layer *layer = &meet->layers[area];
    size_t profiles = chunk_count(layer) * CHUNK;
    meet->step = step, meet->layer = area, meet->next_chunk = 0;
    for (int n = 0; n < meet->threads; n++)
        meet->workers[n].list_room = (Room){0}, meet->workers[n].entries = 0;
    switch (step) {
    case EXPAND:
        GIVE_BACK(meet, layer->slots);
        return TAKE(meet, layer->chunks, chunk_count(layer));
    case LOOK_AHEAD:
        return layer->futures || TAKE(meet, layer->futures, profiles);
    case BACKWARD:
        return TAKE(meet, layer->lists, profiles);
    case FORWARD:
        EACH_BIT (size, meet->sizes)
            if (area + size <= meet->cells && !add_chains(meet, area + size)) return false;
        break;
    case JOIN:
        break;
    }
    return add_chains(meet, area);
}

static void *work_on_chunks(void *argument) {
    static void (*const steps[])(Worker *, uint32_t) = {expand, look_ahead, sum_forward,
                                                        sum_backward, join};
    Worker *worker = argument;
    Meet *meet = worker->meet;
    uint32_t chunks = chunk_count(&meet->layers[meet->layer]);
    /* Threads take several small chunks at a time, or they would spend their time on the counter.
     */
    uint32_t batch = 1 + chunks / 256 / (uint32_t)meet->threads;
    if (batch > 8) batch = 8;
    while (meet->work_left > 0 && !meet->out_of_room && !meet->crowded) {
        uint32_t first = atomic_fetch_add(&meet->next_chunk, batch);
        if (first >= chunks) break;
        worker->work = 0;
        for (uint32_t n = first; n < first + batch && n < chunks; n++) steps[meet->step](worker, n);
        meet->work_left -= (long long)worker->work;
    }
    return NULL;
}

MeetReport meet_advance(Meet *meet, int64_t work) {
    Layer *layer = &meet->layers[meet->layer];
    int threads = 1;
    meet->work_left = work;
    while (threads < meet->threads && (uint32_t)threads * CHUNKS_PER_THREAD < chunk_count(layer) &&
           thread_start(&meet->workers[threads].thread, work_on_chunks, &meet->workers[threads]))
        threads++;
    work_on_chunks(meet->workers);
    while (--threads) thread_join(&meet->workers[threads].thread);
    if (meet->crowded && !meet->out_of_room && grow_crowded_layers(meet)) {
        meet->crowded = false;
        meet->next_chunk = 0; /* those that are done are passed over */
    }
    MeetReport report = {.work = work - meet->work_left,
                         .peak_memory = meet->peak,
                         .out_of_room = meet->out_of_room,
                         .out_of_memory = meet->out_of_memory};
    report.finished = !meet->out_of_room && meet->next_chunk >= chunk_count(layer);
    report.fraction = report.finished ? 1 : meet->next_chunk / (double)chunk_count(layer);
    for (Worker *worker = meet->workers; worker < meet->workers + meet->threads; worker++) {
        report.nodes += worker->nodes, report.entries += worker->entries;
        worker->nodes = 0;
    }
    if (report.finished && meet->layer < meet->cells) GIVE_BACK(meet, layer->profiles);
    return report;
}

uint32_t meet_profiles(const Meet *meet, int layer) { return meet->layers[layer].count; }

int meet_take_total(Meet *meet, uint64_t *low_and_high) {
    for (Worker *worker = meet->workers; worker < meet->workers + meet->threads; worker++)
        for (int place = 0; place <= meet->places; place++) {
            Total *total = &worker->totals[place];
            if (!total->low && !total->high) continue;
            low_and_high[0] = total->low, low_and_high[1] = total->high;
            *total = (Total){0, 0};
            return place;
        }
    return -1;
}
