/* Summing and joining lists. Both go through an array with a sum for every possible set.
 *
 * Nothing overflows: ../layout.py keeps digits so short that one of them times the weights of all
 * options is below 2^31, and that a buffer's worth of the join's products fits in 64 bits. */
#include "meet.h"

enum { WORK_PER_TERM = 24 };

static size_t length_of(const Entry *plane) { return *plane >> 1; }
static const Entry *next_plane(const Entry *plane) {
    return *plane & 1 ? plane + 1 + length_of(plane) : NULL;
}
static Set set_mask(const Meet *meet) { return (1u << meet->format.bits) - 1; }

/* ---- One plane of each term ---- */

typedef void Consumer(Worker *worker, size_t count, uint32_t weight, int place);

/* Filters the terms' planes into the buffer, which `consume` empties. Then it options the terms on
   to their next planes, and returns how many have one. */
static inline int read_planes(Worker *worker, Term *terms, int count, Test test, Consumer *consume,
                              int place) {
    Filter *filter = worker->meet->filter;
    size_t held = 0;
    uint32_t weight = 1;
    int unfinished = 0;
    for (const Term *term = terms; term < terms + count; term++) {
        const Entry *entries = term->plane + 1, *next = next_plane(term->plane);
        size_t left = length_of(term->plane);
        if (term + 1 < terms + count)
            for (int line = 1; line < 4; line++)
                __builtin_prefetch((const char *)term[1].plane + 64 * line);
        worker->work += left + WORK_PER_TERM;
        test.uses = term->option->uses;
        while (left) {
            if (held > BUFFER / 2 || (held && weight != term->option->weight)) {
                consume(worker, held, weight, place);
                held = 0;
            }
            weight = term->option->weight;
            size_t taken = left < BUFFER / 2 ? left : BUFFER / 2;
            held += filter(entries, taken, &test, worker->buffer + held);
            entries += taken, left -= taken;
        }
        if (next) terms[unfinished++] = (Term){next, term->option};
    }
    consume(worker, held, weight, place);
    worker->nodes += (uint64_t)count;
    return unfinished;
}

static void add_to_sums(Worker *worker, size_t count, uint32_t weight, int place) {
    (void)place;
    const int bits = worker->meet->format.bits;
    const Set mask = set_mask(worker->meet);
    uint32_t *sums = worker->sums;
    Set *summed = worker->summed + worker->summed_count;
    for (size_t i = 0; i < count; i++) {
        Entry entry = worker->buffer[i];
        uint32_t before = sums[entry & mask];
        *summed = entry & mask;
        summed += !before;
        sums[entry & mask] = before + (entry >> bits) * weight;
    }
    worker->summed_count = (size_t)(summed - worker->summed);
}

static void multiply_by_sums(Worker *worker, size_t count, uint32_t weight, int place) {
    const SetFormat *format = &worker->meet->format;
    const Set mask = set_mask(worker->meet);
    /* Both sets started from `empty`, and together they must fill every field. */
    const Set together = mask + format->empty;
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        Entry entry = worker->buffer[i];
        sum += (uint64_t)worker->sums[together - (entry & mask)] * (entry >> format->bits);
    }
    Total *total = &worker->totals[place];
    total->low += sum * weight;
    total->high += total->low < sum * weight;
}

/* ---- Whole lists ---- */

/* Moves each sum's lowest digit to a plane, and leaves the carries. Returns the plane's length. */
static size_t write_plane(Worker *worker, Entry *entries) {
    const int bits = worker->meet->format.bits, digit_bits = worker->meet->format.digit_bits;
    uint32_t *sums = worker->sums;
    Set *summed = worker->summed;
    size_t length = 0, carried = 0;
    for (size_t i = 0, count = worker->summed_count; i < count; i++) {
        Set set = summed[i];
        uint32_t sum = sums[set], carry = sum >> digit_bits;
        sums[set] = carry;
        if (carry) {
            summed[carried++] = set;
            if (!(sum -= carry << digit_bits)) continue;
        }
        entries[length++] = set | sum << bits;
    }
    worker->summed_count = carried;
    return length;
}

static void clear_sums(Worker *worker) {
    for (size_t i = 0; i < worker->summed_count; i++) worker->sums[worker->summed[i]] = 0;
    worker->summed_count = 0;
}

static bool make_room_in_list(Worker *worker, size_t used, size_t more) {
    if (used + more <= worker->list_capacity) return true;
    Entry *list;
    if (!TAKE(worker->meet, list, 2 * used + more + more / 2)) return false;
    if (used) memcpy(list, worker->list, used * sizeof *list);
    give_back(worker->meet, worker->list);
    worker->list = list, worker->list_capacity = 2 * used + more + more / 2;
    return true;
}

/* Sums the terms, and stores their list after `links` links. NULL if it is empty or has no room. */
static void *store_sum(Worker *worker, int terms, Test test, int links) {
    Meet *meet = worker->meet;
    size_t size = 0, entries = 0;
    for (bool more = true; more;) {
        terms = read_planes(worker, worker->terms, terms, test, add_to_sums, 0);
        if (!make_room_in_list(worker, size, worker->summed_count + 1))
            return clear_sums(worker), NULL;
        size_t length = write_plane(worker, worker->list + size + 1);
        more = terms || worker->summed_count;
        worker->list[size] = (Entry)(2 * length + more);
        size += 1 + length, entries += length;
    }
    if (!entries) return NULL;
    worker->entries += size;
    size *= sizeof(Entry);
    Link *stored = take_from(meet, &worker->list_room, &meet->layers[meet->layer].blocks,
                             (size_t)links * sizeof(Link) + size);
    if (stored) memcpy(stored + links, worker->list, size);
    return stored;
}

/* ---- Terms ---- */

static Test backward_test(const Meet *meet) { return (Test){.carries = meet->format.carries}; }

/* A set must leave the pieces that every path needs, and hold those that no path can place. */
static Test forward_test(const Meet *meet, uint32_t profile) {
    Future future = meet->layers[meet->layer].futures[profile];
    Set overdue = meet->format.needed & ~future.some;
    return (Test){0, meet->format.carries, future.all | overdue, overdue};
}

static int forward_terms(const Meet *meet, uint32_t profile, Term *terms) {
    int count = 0;
    for (const Link *link = meet->layers[meet->layer].chains[profile]; link; link = link->next)
        terms[count++] = (Term){(const Entry *)link + link->list, meet->options + link->option};
    return count;
}

static int backward_terms(const Meet *meet, const Chunk *chunk, int profile, Term *terms) {
    const Layer *layer = &meet->layers[meet->layer];
    const ScanOption *options = options_from(meet, chunk, profile);
    int count = 0;
    for (int e = chunk->start[profile]; e < chunk->start[profile + 1]; e++) {
        const ScanOption *option = options + option_of(meet, chunk->edges[e]);
        terms[count] = (Term){layer[option->size].lists[target_of(meet, chunk->edges[e])], option};
        count += terms[count].plane && option->weight;
    }
    return count;
}

/* Lists lie all over memory. These two ask for a chunk's together, so that the waits overlap. */
static void prefetch_forward(const Meet *meet, uint32_t number) {
    const Link *links[CHUNK];
    int count = 0;
    for (uint32_t i = 0; i < CHUNK; i++) {
        links[count] = meet->layers[meet->layer].chains[number * CHUNK + i];
        __builtin_prefetch(links[count]);
        count += links[count] != NULL;
    }
    while (count) {
        int longer = 0;
        for (int i = 0; i < count; i++) {
            __builtin_prefetch((const Entry *)links[i] + links[i]->list);
            links[longer] = links[i]->next;
            __builtin_prefetch(links[longer]);
            longer += links[longer] != NULL;
        }
        count = longer;
    }
}

static void prefetch_backward(Worker *worker, const Chunk *chunk) {
    for (int i = 0; i < CHUNK; i++) {
        int count = backward_terms(worker->meet, chunk, i, worker->terms);
        while (count--) __builtin_prefetch(worker->terms[count].plane);
    }
}

/* ---- Steps ---- */

void sum_forward(Worker *worker, uint32_t number) {
    Meet *meet = worker->meet;
    Layer *layer = &meet->layers[meet->layer];
    const Chunk *chunk = layer->chunks[number];
    prefetch_forward(meet, number);
    for (int i = 0; i < CHUNK; i++) {
        uint32_t profile = number * CHUNK + (uint32_t)i;
        int terms = forward_terms(meet, profile, worker->terms), links = 0;
        if (!terms || layer->futures[profile].all & DEAD) continue;
        const ScanOption *options = options_from(meet, chunk, i);
        for (int e = chunk->start[i]; e < chunk->start[i + 1]; e++) {
            uint32_t edge = worker->edges[links] = chunk->edges[e];
            const ScanOption *option = options + option_of(meet, edge);
            Set needed = layer[option->size].futures[target_of(meet, edge)].all;
            __builtin_prefetch(&layer[option->size].chains[target_of(meet, edge)], 1);
            links += option->weight && !(needed & (option->uses | DEAD));
        }
        Link *link = store_sum(worker, terms, forward_test(meet, profile), links);
        for (int n = 0; link && n < links; n++, link++) {
            const ScanOption *option = options + option_of(meet, worker->edges[n]);
            link->option = (uint32_t)(option - meet->options);
            link->list = (uint32_t)((size_t)(links - n) * sizeof(Link) / sizeof(Entry));
            link->next = atomic_exchange_explicit(
                &layer[option->size].chains[target_of(meet, worker->edges[n])], link,
                memory_order_relaxed);
        }
    }
}

/* The last profile's sets are the uses that a solution may leave over, as if it had made them. */
static void add_slack(Worker *worker, int index, Set set, int area) {
    const SetFormat *format = &worker->meet->format;
    if (index < format->slack_count) {
        Slack slack = format->slacks[index];
        for (int n = 0; n <= slack.spare && area <= format->most_spare_area;
             n++, area += slack.area)
            add_slack(worker, index + 1, set + ((Set)n << slack.shift), area);
    } else if (area >= format->least_spare_area && area <= format->most_spare_area) {
        worker->sums[set] = 1;
        worker->summed[worker->summed_count++] = set;
    }
}

void sum_backward(Worker *worker, uint32_t number) {
    const Meet *meet = worker->meet;
    const Layer *layer = &meet->layers[meet->layer];
    const Chunk *chunk = layer->chunks[number];
    prefetch_backward(worker, chunk);
    for (int i = 0; i < CHUNK; i++) {
        uint32_t profile = number * CHUNK + (uint32_t)i;
        int terms = backward_terms(meet, chunk, i, worker->terms);
        if (meet->layer == meet->cells && profile < layer->count && layer->profiles[profile].key)
            add_slack(worker, 0, meet->format.empty, 0);
        else if (!terms) continue;
        layer->lists[profile] = store_sum(worker, terms, backward_test(meet), 0);
    }
}

/* The lists at the cut would be the longest of all, and are never stored. */
void join(Worker *worker, uint32_t number) {
    const Meet *meet = worker->meet;
    const Layer *layer = &meet->layers[meet->layer];
    const Chunk *chunk = layer->chunks[number];
    prefetch_forward(meet, number);
    if (!layer->lists) prefetch_backward(worker, chunk);
    for (int i = 0; i < CHUNK; i++) {
        uint32_t profile = number * CHUNK + (uint32_t)i;
        if (layer->futures[profile].all & DEAD) continue;
        int terms = forward_terms(meet, profile, worker->terms);
        for (int place = 0; terms; place++) {
            Term *others = worker->other_terms;
            int count;
            if (layer->lists) {
                *others = (Term){layer->lists[profile], meet->options + meet->option_count};
                count = others->plane != NULL;
            } else count = backward_terms(meet, chunk, i, others);
            if (!count) break;
            terms = read_planes(worker, worker->terms, terms, forward_test(meet, profile),
                                add_to_sums, 0);
            for (int both = place; count && worker->summed_count; both++)
                count =
                    read_planes(worker, others, count, backward_test(meet), multiply_by_sums, both);
            clear_sums(worker);
        }
    }
}
