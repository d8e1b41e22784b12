/* Rounds, threads and the memory ceiling.
 *
 * The lowest level goes first, so that everything that can merge has arrived. A level's records are
 * spread over buckets by a hash of their keys: a bucket merges within the cache, and threads take
 * different buckets. When memory runs short, the deepest large level goes first. Its states then
 * run through to the end and free their memory, at the price of some merges missed. */
#include "sweep.h"

enum { RECORDS_WORTH_A_THREAD = 3000 };

int64_t sweep_held(Sweep *sweep, int level) {
    int64_t held = 0;
    for (int t = 0; t < sweep->settings.threads; t++) held += sweep->workers[t].held[level];
    return held;
}

static Stage *stage_for(Worker *worker, int level) {
    return &worker->stages[level % (worker->sweep->layout.window + 1)];
}

static void flush_stage(Worker *worker, Stage *stage) {
    if (stage->words && stage->count) worker->sweep->kernel->flush(worker, stage);
}

void sweep_settle(Sweep *sweep, int level) {
    for (int t = 0; t < sweep->settings.threads; t++) {
        Stage *stage = stage_for(&sweep->workers[t], level);
        if (stage->level == level) flush_stage(&sweep->workers[t], stage);
    }
}

/* A stage starts out with no memory and marked full, so the kernel has one test for both cases. */
bool make_room(Worker *worker, Stage *stage) {
    Sweep *sweep = worker->sweep;
    flush_stage(worker, stage);
    if (!stage->words) {
        size_t size = (size_t)sweep->record_words * BATCH * sizeof(Word);
        if (!(stage->words = aligned_alloc(sizeof(Plane), size))) return !(sweep->out_of_memory = true);
        memset(stage->words, 0, size);
        stage->count = 0;
    }
    return true;
}

static bool reserve(void *pointer, size_t *size, size_t needed) {
    if (*size >= needed) return true;
    free(*(void **)pointer);
    *size = (*(void **)pointer = malloc(needed)) ? needed : 0;
    return *size;
}

size_t prepare_table(Worker *worker, int bucket) {
    Sweep *sweep = worker->sweep;
    size_t width = (size_t)sweep->record_words, records = 0;
    for (int t = 0; t < sweep->settings.threads; t++) {
        const Chain *buckets = sweep->workers[t].buckets[sweep->level];
        if (buckets) records += chain_words(&buckets[bucket], &sweep->pool) / width;
    }
    if (!records) return 0;
    size_t capacity = records < sweep->table_limit ? records : sweep->table_limit;
    for (worker->index_bits = 4; (size_t)1 << worker->index_bits < 3 * capacity;) worker->index_bits++;
    size_t index_size = sizeof(uint32_t) << worker->index_bits;
    size_t table_size = ((size_t)1 << worker->index_bits) / 3 * width * sizeof(Word);
    if (!reserve(&worker->table, &worker->table_size, table_size) ||
        !reserve(&worker->index, &worker->index_size, index_size))
        return !(sweep->out_of_memory = true);
    if (sweep->settings.mode != LIST) memset(worker->index, 0, index_size);
    return capacity;
}

static void *work(void *argument) {
    Worker *worker = argument;
    Sweep *sweep = worker->sweep;
    int reach = smaller(sweep->layout.window, sweep->layout.cells - sweep->level);
    for (int distance = 1; distance <= reach; distance++) {
        Stage *stage = worker->ahead[distance] = stage_for(worker, sweep->level + distance);
        if (stage->level != sweep->level + distance) flush_stage(worker, stage);
        stage->level = sweep->level + distance;
    }
    uint64_t nodes = sweep->nodes;
    for (int bucket; (bucket = sweep->next_bucket++) < 1 << sweep->settings.bucket_bits;) {
        sweep->kernel->run_bucket(worker, bucket);
        if (sweep->nodes > nodes && round_is_paused(sweep)) break;
    }
    return NULL;
}

static void release_level(Sweep *sweep, int level) {
    for (int t = 0; t < sweep->settings.threads; t++) {
        free(sweep->workers[t].buckets[level]);
        sweep->workers[t].buckets[level] = NULL;
    }
    sweep->compacted[level] = 0;
}

static void run_round(Sweep *sweep, int level, bool only_merge, size_t byte_limit) {
    sweep->level = level;
    sweep->only_merge = only_merge;
    sweep->byte_limit = byte_limit;
    sweep->next_bucket = 0;
    sweep->deepest = larger(sweep->deepest, smaller(level + sweep->layout.window, sweep->layout.cells));
    int64_t worth = sweep_held(sweep, level) / RECORDS_WORTH_A_THREAD;
    int wanted = worth < sweep->settings.threads ? (int)worth : sweep->settings.threads, started = 1;
    /* A thread that cannot be started leaves its buckets to the others. */
    while (started < wanted &&
           !pthread_create(&sweep->workers[started].thread, NULL, work, &sweep->workers[started]))
        started++;
    work(&sweep->workers[0]);
    while (--started) pthread_join(sweep->workers[started].thread, NULL);
    sweep->compacted[level] = sweep_held(sweep, level);
    if (!sweep->compacted[level]) release_level(sweep, level);
}

/* Frees memory: by merging a level in place if that may halve it, or by going depth first. */
static void relieve(Sweep *sweep) {
    const int cells = sweep->layout.cells;
    size_t allowance = sweep->settings.memory / 8 / (size_t)(cells - sweep->lowest);
    int64_t large = (int64_t)(allowance / sizeof(Word)) / sweep->record_words + 1;
    int chosen = -1, last_resort = sweep->lowest;
    for (int level = sweep->lowest; level <= smaller(sweep->deepest, cells - 1); level++) {
        int64_t held = sweep_held(sweep, level);
        if (held) last_resort = level;
        if (held < large) continue;
        chosen = level;
        if (sweep->settings.mode != LIST && held > 2 * sweep->compacted[level] &&
            (size_t)held * (size_t)sweep->record_words * sizeof(Word) > sweep->settings.memory / 32) {
            run_round(sweep, level, true, SIZE_MAX);
            sweep->nodes += (uint64_t)held;
            return;
        }
    }
    run_round(sweep, chosen < 0 ? last_resort : chosen, false, sweep->pool.used + allowance);
}

static bool results_are_piling_up(Sweep *sweep) {
    size_t words = (size_t)sweep_held(sweep, sweep->layout.cells) * (size_t)sweep->record_words;
    return words * sizeof(Word) > sweep->settings.memory / 32;
}

bool sweep_advance(Sweep *sweep, uint64_t nodes) {
    const int cells = sweep->layout.cells;
    /* The rest is for the tables, and for the levels that `relieve` fills on its way down. */
    const size_t comfortable = sweep->settings.memory / 2;
    sweep->node_limit = sweep->nodes + nodes;
    for (;;) {
        for (; sweep->lowest < cells; sweep->lowest++) {
            sweep_settle(sweep, sweep->lowest);
            if (sweep_held(sweep, sweep->lowest)) break;
        }
        if (sweep->lowest == cells || sweep->nodes >= sweep->node_limit || sweep->out_of_memory ||
            sweep->overflowed || results_are_piling_up(sweep))
            break;
        if (sweep->pool.used > comfortable) relieve(sweep);
        else run_round(sweep, sweep->lowest, false, comfortable);
    }
    sweep_settle(sweep, cells);
    if (sweep->settings.mode != LIST && sweep_held(sweep, cells)) run_round(sweep, cells, true, SIZE_MAX);
    return sweep->lowest < cells;
}

void sweep_add(Sweep *sweep, int level, const Word *record) {
    Worker *worker = &sweep->workers[0];
    Stage *stage = stage_for(worker, level);
    if ((stage->count == BATCH || stage->level != level) && !make_room(worker, stage)) return;
    stage->level = level;
    for (int w = 0; w < sweep->record_words; w++) stage->words[w * BATCH + stage->count] = record[w];
    stage->count++;
    sweep->lowest = smaller(sweep->lowest, level);
    sweep->deepest = larger(sweep->deepest, level);
}

void sweep_export(Sweep *sweep, int level, char *records, bool remove) {
    for (int t = 0; t < sweep->settings.threads; t++) {
        Chain *buckets = sweep->workers[t].buckets[level];
        for (int bucket = 0; buckets && bucket < 1 << sweep->settings.bucket_bits; bucket++) {
            Chain *chain = &buckets[bucket];
            for (const Block *block = chain->first; block; block = block->next) {
                size_t words = block == chain->first ? (size_t)(chain->free - block->words)
                                                     : sweep->pool.block_words;
                memcpy(records, block->words, words * sizeof(Word));
                records += words * sizeof(Word);
            }
            while (remove && chain->first) chain_drop_first(chain, &sweep->pool);
        }
        if (remove) sweep->workers[t].held[level] = 0;
    }
}

static bool worker_init(Worker *worker, Sweep *sweep) {
    const Layout *layout = &sweep->layout;
    *worker = (Worker){.sweep = sweep, .random = sweep->settings.seed};
    size_t slots = (size_t)(layout->cells + layout->tests + 1) * sizeof(Slot);
    if (!ALLOCATE(worker->buckets, layout->cells + 1) || !ALLOCATE(worker->held, layout->cells + 1) ||
        !ALLOCATE(worker->stages, layout->window + 1) || !ALLOCATE(worker->ahead, layout->window + 1) ||
        !(worker->slots = aligned_alloc(sizeof(Plane), slots)) ||
        !(worker->key_planes = aligned_alloc(sizeof(Plane), (size_t)layout->key_words * 64 * sizeof(Plane))) ||
        !(worker->fits = aligned_alloc(sizeof(Plane), (size_t)(layout->widest_level + 1) * sizeof(Plane))))
        return false;
    memset(worker->slots, 0, slots);
    for (int s = 0; s <= layout->window; s++) worker->stages[s].count = BATCH;
    return make_room(worker, &worker->parents);
}

static void worker_free(Worker *worker, const Layout *layout) {
    for (int level = 0; worker->buckets && level <= layout->cells; level++) free(worker->buckets[level]);
    for (int s = 0; worker->stages && s <= layout->window; s++) free(worker->stages[s].words);
    void *arrays[] = {worker->buckets, worker->held,  worker->stages, worker->ahead, worker->parents.words,
                      worker->slots,   worker->key_planes, worker->fits,  worker->table,  worker->index};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) free(arrays[i]);
}

/* Blocks, buckets and tables small enough that their slack stays well inside the ceiling. */
static void divide_memory(Sweep *sweep) {
    Settings *settings = &sweep->settings;
    size_t record_size = (size_t)sweep->record_words * sizeof(Word), threads = (size_t)settings->threads;
    size_t busy_levels = (size_t)smaller(sweep->layout.cells, 2 * sweep->layout.window) + 1;
    size_t slack = settings->memory / 8 / busy_levels / threads, block_size = 4096;
    while (settings->bucket_bits && slack >> settings->bucket_bits < block_size) settings->bucket_bits--;
    while (block_size > 256 && block_size > slack) block_size /= 2;
    pool_init(&sweep->pool, sweep->record_words, block_size);
    sweep->table_limit = settings->memory / 8 / threads / (2 * record_size + 24);
    if (sweep->table_limit > 1 << 22) sweep->table_limit = 1 << 22;
    if (sweep->table_limit < BATCH) sweep->table_limit = BATCH;
}

static bool sweep_init(Sweep *sweep, const Cover *cover, const uint8_t *weights, const int *order) {
    const Layout *layout = &sweep->layout;
    bool laid_out = layout_init(&sweep->layout, cover, weights, order);
    sweep->record_words = layout->key_words + sweep->settings.value_words;
    divide_memory(sweep);
    size_t workers_size = (size_t)sweep->settings.threads * sizeof(Worker);
    if (!laid_out || !ALLOCATE(sweep->weights, layout->options) ||
        !ALLOCATE(sweep->surveys, layout->cells + 1) || !ALLOCATE(sweep->compacted, layout->cells + 1) ||
        !(sweep->workers = aligned_alloc(_Alignof(Worker), workers_size)))
        return false;
    memset(sweep->workers, 0, workers_size);
    for (int option = 0; option < layout->options; option++)
        sweep->weights[option] = weights[layout->sources[option]];
    for (int level = 0; level <= layout->cells; level++)
        sweep->surveys[level] = (Survey){-INFINITY, -INFINITY, 0};
    sweep->lowest = layout->cells;
    for (int t = 0; t < sweep->settings.threads; t++)
        if (!worker_init(&sweep->workers[t], sweep)) return false;
    return true;
}

Sweep *sweep_new(const Cover *cover, const uint8_t *weights, const int *order, Settings settings,
                 const Kernel *kernel) {
    Sweep *sweep = calloc(1, sizeof *sweep);
    if (!sweep) return NULL;
    sweep->settings = settings;
    sweep->kernel = kernel;
    if (sweep_init(sweep, cover, weights, order)) return sweep;
    sweep_free(sweep);
    return NULL;
}

void sweep_free(Sweep *sweep) {
    for (int t = 0; sweep->workers && t < sweep->settings.threads; t++)
        worker_free(&sweep->workers[t], &sweep->layout);
    pool_free(&sweep->pool);
    layout_free(&sweep->layout);
    free(sweep->workers);
    free(sweep->weights);
    free(sweep->surveys);
    free(sweep->compacted);
    free(sweep);
}
