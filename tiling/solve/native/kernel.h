/* The sweep's inner loops. A file that includes this first defines KERNEL, KERNEL_NAME, TARGET and
 * VECTOR_BYTES. Every instruction set visits the same states in the same order. */
#include "planes.h"

/* The form of a record. The functions below are inlined with the commonest forms as constants. */
typedef struct {
    int keys, values; /* in words */
    Mode mode;
} Form;

#define WITH_FORM(sweep, function, ...)                                                       \
    do {                                                                                      \
        Form form = {(sweep)->layout.key_words, (sweep)->settings.value_words,                \
                     (sweep)->settings.mode};                                                 \
        bool one_count = form.mode == COUNT && form.values == 1;                              \
        bool probe = form.mode == DRAW && form.values == ESTIMATES;                           \
        if (one_count && form.keys == 1) function((Form){1, 1, COUNT}, __VA_ARGS__);          \
        else if (one_count && form.keys == 2) function((Form){2, 1, COUNT}, __VA_ARGS__);     \
        else if (probe && form.keys == 1) function((Form){1, ESTIMATES, DRAW}, __VA_ARGS__);  \
        else if (form.keys == 1) function((Form){1, form.values, form.mode}, __VA_ARGS__);    \
        else function(form, __VA_ARGS__);                                                     \
    } while (0)

__extension__ typedef unsigned __int128 DoubleWord;

/* ---- From a stage to the buckets ---- */

INLINE void store_states(Form form, Worker *worker, const Stage *stage, const uint16_t *states,
                         int count) {
    const int width = form.keys + form.values, bucket_bits = worker->sweep->settings.bucket_bits;
    const Word *words = stage->words;
    Chain *buckets = worker->buckets[stage->level];
    int quick = 0;
    for (int i = 0; i < count; i++) {
        const Word *staged = words + states[i];
        size_t bucket = bucket_of(staged, BATCH, form.keys, bucket_bits);
        Word *record;
        if (__builtin_expect(buckets && buckets[bucket].free != buckets[bucket].end, 1)) {
            record = buckets[bucket].free;
            buckets[bucket].free = record + width;
            quick++;
        } else {
            if (!(record = store_slowly(worker, stage->level, bucket))) break;
            buckets = worker->buckets[stage->level];
        }
        for (int w = 0; w < width; w++) record[w] = staged[w * BATCH];
    }
    worker->held[stage->level] += quick;
}

static TARGET void flush(Worker *worker, Stage *stage) {
    Sweep *sweep = worker->sweep;
    uint16_t states[BATCH + 64];
    int count = list_states(look_ahead(worker, stage), states);
    if (stage->level == sweep->layout.cells && !sweep->settings.keep_quotas)
        memset(stage->words, 0, (size_t)sweep->layout.key_words * BATCH * sizeof(Word));
    WITH_FORM(sweep, store_states, worker, stage, states, count);
    worker->nodes += (uint64_t)stage->count;
    stage->count = 0;
}

/* ---- From a batch of parents to the stages ---- */

/* to = from * factor + addend, on whole numbers whose words lie BATCH apart. Returns the carry. */
INLINE Word multiply_add(Word *to, const Word *from, int words, Word factor, Word addend) {
    for (int w = 0; w < words; w++) {
        DoubleWord sum = (DoubleWord)from[w * BATCH] * factor + addend;
        to[w * BATCH] = (Word)sum;
        addend = (Word)(sum >> 64);
    }
    return addend;
}

/* Adds the option to the parent's key and slides the window on. Returns how far it slid. */
INLINE int child_key(Form form, Word *key, const Word *parent, const Word *change,
                     const Word *quota_bits) {
    int distance = 0;
    for (int w = 0; w < form.keys; w++) key[w] = parent[w * BATCH] + change[w];
    do {
        int shift = __builtin_ctzll(~key[0] | (Word)1 << 63);
        for (int w = 0; w < form.keys; w++) {
            Word window = (key[w] & ~quota_bits[w]) >> shift;
            if (w + 1 < form.keys) window |= (key[w + 1] & ~quota_bits[w + 1]) << (64 - shift);
            key[w] = window | (key[w] & quota_bits[w]);
        }
        distance += shift;
    } while (form.keys > 1 && key[0] & 1);
    return distance;
}

INLINE void stage_children(Form form, Worker *worker, int option, const uint16_t *states,
                           int count) {
    Sweep *sweep = worker->sweep;
    const Word *parents = worker->parents.words;
    Stage *const *ahead = worker->ahead;
    Word key[form.keys], change[form.keys], quota_bits[form.keys], carries = 0;
    for (int w = 0; w < form.keys; w++) {
        change[w] = sweep->layout.changes[(size_t)option * (size_t)form.keys + (size_t)w];
        quota_bits[w] = sweep->layout.quota_bits[w];
    }
    const Word weight = sweep->weights[option];
    const Word base = (Word)1 << sweep->settings.digit_bits;
    const Word digit = (Word)sweep->layout.sources[option] + 1;
    const double log_weight = form.mode == DRAW && weight > 1 ? log2((double)weight) : 0;
    for (int i = 0; i < count; i++) {
        const Word *parent = parents + states[i];
        Stage *stage = ahead[child_key(form, key, parent, change, quota_bits)];
        if (__builtin_expect(stage->count == BATCH, 0) && !make_room(worker, stage)) return;
        Word *child = stage->words + stage->count++;
        for (int w = 0; w < form.keys; w++) child[w * BATCH] = key[w];
        const Word *from = parent + form.keys * BATCH;
        Word *to = child + form.keys * BATCH;
        if (form.mode == COUNT && weight == 1) {
            for (int w = 0; w < form.values; w++) to[w * BATCH] = from[w * BATCH];
        } else if (form.mode == COUNT) {
            carries |= multiply_add(to, from, form.values, weight, 0);
        } else if (form.mode == LIST) {
            multiply_add(to, from, form.values, base, digit);
        } else {
            to[LOG_PATHS * BATCH] = as_word(as_double(from[LOG_PATHS * BATCH]) + log_weight);
            to[LOG_STATES * BATCH] = from[LOG_STATES * BATCH];
            multiply_add(to + ESTIMATES * BATCH, from + ESTIMATES * BATCH, form.values - ESTIMATES,
                         base, digit);
        }
    }
    if (carries) sweep->overflowed = true;
}

/* Returns the number of children. */
INLINE uint64_t expand(Form form, Worker *worker) {
    const Layout *layout = &worker->sweep->layout;
    int level = worker->parents.level, end = layout->levels[level + 1].first_group;
    /* Flushing a stage overwrites the slots, so every option is tested before any child is made. */
    open_slots(worker, &worker->parents, level + 1);
    Plane *fits = worker->fits;
    for (int g = layout->levels[level].first_group; g < end; g++) {
        const Group *group = &layout->groups[g];
        Bits head = head_fits(worker->slots, layout->heads + group->head, group->head_length);
        head = both(head, first_states(worker->parents.count));
        for (int option = group->first_option; option < group->end_option; option++)
            save(fits++, tail_fits(worker->slots, layout->tails[option], head));
    }
    uint64_t children = 0;
    int option = layout->levels[level].first_option;
    for (const Plane *plane = worker->fits; plane < fits; plane++, option++) {
        uint16_t states[BATCH + 64];
        int count = list_states(load(plane), states);
        if (count) stage_children(form, worker, option, states, count);
        children += (uint64_t)count;
    }
    return children;
}

/* ---- From a bucket to the table ---- */

INLINE void combine(Form form, Worker *worker, Word *into, const Word *value) {
    if (form.mode == COUNT) {
        Word carry = 0;
        for (int w = 0; w < form.values; w++) {
            DoubleWord sum = (DoubleWord)into[w] + value[w] + carry;
            into[w] = (Word)sum;
            carry = (Word)(sum >> 64);
        }
        if (carry) worker->sweep->overflowed = true;
        return;
    }
    double added = as_double(value[LOG_PATHS]), total = log_sum(as_double(into[LOG_PATHS]), added);
    into[LOG_PATHS] = as_word(total);
    into[LOG_STATES] = as_word(fmax(as_double(into[LOG_STATES]), as_double(value[LOG_STATES])));
    /* Each trail survives in proportion to the paths behind it, so the last one is uniform. */
    if (form.values > ESTIMATES && random_share(&worker->random) < exp2(added - total))
        for (int w = ESTIMATES; w < form.values; w++) into[w] = value[w];
}

/* Moves the records from `record` to `end` into a table of `count`; returns its new count. */
INLINE size_t merge_block(Form form, Worker *worker, const Word *record, const Word *end,
                          size_t count, int index_bits) {
    const size_t width = (size_t)(form.keys + form.values), mask = ((size_t)1 << index_bits) - 1;
    Word *table = worker->table;
    uint32_t *index = worker->index;
    if (form.mode == LIST) {
        memcpy(table + count * width, record, (size_t)(end - record) * sizeof(Word));
        return count + (size_t)(end - record) / width;
    }
    for (; record < end; record += width) {
        Word hash = 0;
        for (int w = 0; w < form.keys; w++) hash = (hash ^ record[w]) * 0xD6E8FEB86659FD93u;
        size_t place = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93u >> (64 - index_bits);
        for (;; place = (place + 1) & mask) {
            if (!index[place]) {
                for (size_t w = 0; w < width; w++) table[count * width + w] = record[w];
                index[place] = (uint32_t)++count;
                break;
            }
            Word *known = table + (index[place] - 1) * width, difference = 0;
            for (int w = 0; w < form.keys; w++) difference |= known[w] ^ record[w];
            if (!difference) {
                combine(form, worker, known + form.keys, record + form.keys);
                break;
            }
        }
    }
    return count;
}

/* Empties a bucket of the round's level into the table, as far as it fits. */
INLINE size_t merge_bucket(Form form, Worker *worker, int bucket) {
    Sweep *sweep = worker->sweep;
    const size_t width = (size_t)(form.keys + form.values);
    size_t capacity = prepare_table(worker, bucket), count = 0;
    for (int t = 0; capacity && t < sweep->settings.threads; t++) {
        Chain *buckets = sweep->workers[t].buckets[sweep->level];
        while (buckets && buckets[bucket].first) {
            const Word *first = buckets[bucket].first->words, *end = buckets[bucket].free;
            size_t records = (size_t)(end - first) / width;
            if (count + records > capacity) return count;
            const char *next = (const char *)buckets[bucket].first->next;
            for (size_t line = 0; next && line < 16; line++) __builtin_prefetch(next + 64 * line);
            count = merge_block(form, worker, first, end, count, worker->index_bits);
            worker->held[sweep->level] -= (int64_t)records;
            chain_drop_first(&buckets[bucket], &sweep->pool);
        }
    }
    return count;
}

INLINE void run_bucket_as(Form form, Worker *worker, int bucket) {
    Sweep *sweep = worker->sweep;
    const size_t width = (size_t)(form.keys + form.values);
    size_t count = merge_bucket(form, worker, bucket), done = 0;
    const bool thinning = form.mode == DRAW && sweep->settings.beam && count;
    if (thinning) count = thin(worker, count);
    Stage *parents = &worker->parents;
    parents->level = sweep->level;
    uint64_t children = 0;
    while (done < count && !sweep->only_merge) {
        parents->count = count - done < BATCH ? (int)(count - done) : BATCH;
        for (size_t s = 0; s < (size_t)parents->count; s++, done++)
            for (size_t w = 0; w < width; w++)
                parents->words[w * BATCH + s] = worker->table[done * width + w];
        uint64_t made = expand(form, worker);
        children += made;
        sweep->nodes += made + BATCH;
        if (!thinning && round_is_paused(sweep)) break;
    }
    if (thinning && count) sweep->surveys[sweep->level].fanout = (double)children / (double)count;
    for (Word *record; done < count; done++)
        if ((record = store_slowly(worker, sweep->level, (size_t)bucket)))
            for (size_t w = 0; w < width; w++) record[w] = worker->table[done * width + w];
}

static TARGET void run_bucket(Worker *worker, int bucket) {
    WITH_FORM(worker->sweep, run_bucket_as, worker, bucket);
}

const Kernel KERNEL = {KERNEL_NAME, run_bucket, flush};
