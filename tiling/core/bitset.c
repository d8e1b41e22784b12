/* The bitset engine's depth-first search, its threads, and samples of its tree.
 *
 * Every thread walks the same top of the tree, and numbers the subtrees below it in the same order.
 * It enters only those whose numbers it has drawn from a shared counter. */
#include "bitset.h"

/* ---- Memory ---- */

/* The next `count` words of a buffer. Whole blocks keep what follows aligned. */
static void *carve(SetWord **next, int count) {
    SetWord *start = *next;
    *next += padded(count);
    return start;
}

bool matrix_reserve(Matrix *matrix, const Encoding *encoding, int options, int items) {
    int words = larger(1, words_for(options)), stride = (words + LINE_WORDS - 1) & -LINE_WORDS;
    int sets = padded(items) + encoding->demands;
    int total = (sets + SPARE_SETS + 1 + padded(items)) * stride + padded(options + BLOCK_WORDS) +
                padded(items + 1) + padded(encoding->singles);
    if (!buffer_reserve(&matrix->buffer, (size_t)total * sizeof(SetWord))) return false;
    SetWord *next = matrix->buffer.start;
    matrix->options = options;
    matrix->words = words;
    matrix->stride = stride;
    matrix->items = items;
    matrix->by_item = carve(&next, (sets + SPARE_SETS) * stride);
    matrix->all = carve(&next, stride);
    matrix->by_word = carve(&next, padded(items) * stride);
    matrix->sources = carve(&next, options + BLOCK_WORDS);
    matrix->singles = carve(&next, items + 1);
    matrix->offsets = carve(&next, encoding->singles);
    for (int w = 0; w < stride; w++) {
        int bits = larger(0, smaller(options - w * SET_WORD_BITS, SET_WORD_BITS));
        matrix->all[w] = (SetWord)(((uint64_t)1 << bits) - 1);
        matrix->by_item[sets * stride + w] = 0;
    }
    return true;
}

bool frame_reserve(NodeFrame *frame, const Encoding *encoding, const Matrix *matrix, int nodes) {
    const int node_words = sizeof(Node) / sizeof(SetWord);
    size_t each = (size_t)(matrix->stride + node_words + 1 + encoding->quotas);
    if (!buffer_reserve(&frame->buffer, (size_t)padded(nodes) * each * sizeof(SetWord)))
        return false;
    SetWord *next = frame->buffer.start;
    frame->live = carve(&next, nodes * matrix->stride);
    frame->nodes = carve(&next, nodes * node_words);
    frame->order = carve(&next, nodes);
    frame->rooms = carve(&next, nodes * encoding->quotas);
    return true;
}

/* ---- From a cover to the first matrix ---- */

/* The demand that an entry makes; `first_demand` of the next quota if there is none yet. */
static int demand_of(const Encoding *encoding, Entry entry) {
    int quota = encoding->numbers[entry.item], d = encoding->first_demand[quota];
    while (d < encoding->first_demand[quota + 1] && encoding->demand[d].amount != entry.amount) d++;
    return d;
}

void matrix_fill(Matrix *matrix, const Encoding *encoding) {
    const Cover *cover = encoding->cover;
    const int items = padded(matrix->items), width = encoding->width, *offsets = matrix->offsets;
    memset(matrix->by_item, 0,
           (size_t)((items + encoding->demands) * matrix->stride) * sizeof(SetWord));
    for (int o = 0, options = matrix->options; o < options; o++) {
        const int option = matrix->sources[o];
        const uint16_t *singles = encoding->singles_of + option * (width + 1);
        SetWord *words = matrix->by_item + o / SET_WORD_BITS, bit = 1u << o % SET_WORD_BITS;
        for (int s = 1; s <= width; s++) words[offsets[singles[s]]] |= bit;
        if (!encoding->quotas) continue;
        for (int e = cover->start[option]; e < cover->start[option + 1]; e++)
            if (!is_single(cover, cover->entries[e].item))
                words[(items + demand_of(encoding, cover->entries[e])) * matrix->stride] |= bit;
    }
}

static bool list_demands(Encoding *encoding) {
    const Cover *cover = encoding->cover;
    const int entries = cover->start[cover->options];
    if (!OWN(encoding, encoding->first_demand, encoding->quotas + 1) ||
        !OWN(encoding, encoding->demand, encoding->quotas ? entries : 0))
        return false;
    for (int item = cover->cells; item < cover->items; item++) {
        if (is_single(cover, item)) continue;
        int quota = encoding->numbers[item], *end = &encoding->first_demand[quota + 1];
        *end = encoding->demands;
        for (const Entry *entry = cover->entries; entry < cover->entries + entries; entry++)
            if (entry->item == item && demand_of(encoding, *entry) == *end)
                encoding->demand[(*end)++] = (Demand){quota, entry->amount};
        encoding->demands = *end;
    }
    return true;
}

static bool encoding_init(Encoding *encoding, const Cover *cover, const uint8_t *weights) {
    encoding->cover = cover;
    if (!OWN(encoding, encoding->weights, cover->options) ||
        !OWN(encoding, encoding->numbers, cover->items))
        return false;
    for (int item = 0; item < cover->items; item++)
        encoding->numbers[item] = is_single(cover, item) ? encoding->singles++ : encoding->quotas++;
    for (int option = 0; option < cover->options; option++) {
        int singles = 0;
        for (int e = cover->start[option]; e < cover->start[option + 1]; e++)
            singles += is_single(cover, cover->entries[e].item);
        encoding->width = larger(encoding->width, singles);
        encoding->weights[option] = within_bounds(cover, option) ? weights[option] : 0;
    }
    if (!OWN(encoding, encoding->singles_of, cover->options * (encoding->width + 1))) return false;
    for (int option = 0; option < cover->options; option++) {
        uint16_t *singles = encoding->singles_of + option * (encoding->width + 1);
        for (int e = cover->start[option]; e < cover->start[option + 1]; e++)
            if (is_single(cover, cover->entries[e].item))
                singles[++singles[0]] = (uint16_t)encoding->numbers[cover->entries[e].item];
        for (int s = singles[0]; s < encoding->width; s++) singles[s + 1] = singles[s];
    }
    return list_demands(encoding);
}

static bool root_init(Matrix *root, const Encoding *encoding) {
    int options = 0;
    for (int option = 0; option < encoding->cover->options; option++)
        options += encoding->weights[option] > 0;
    if (!matrix_reserve(root, encoding, options, encoding->singles)) return false;
    for (int option = 0, o = 0; o < options; option++)
        if (encoding->weights[option]) root->sources[o++] = option;
    for (int single = 0; single < encoding->singles; single++) {
        root->singles[single] = single;
        root->offsets[single] = single * root->stride;
    }
    matrix_fill(root, encoding);
    for (int item = 0, items = padded(root->items); item < items; item++)
        for (int w = 0; w < root->words; w++)
            root->by_word[w * items + item] = root->by_item[item * root->stride + w];
    return true;
}

/* Puts the root, and nothing else, in the first frame. */
static void rewind_to_root(Searcher *searcher) {
    const Encoding *encoding = &searcher->search->encoding;
    const Cover *cover = encoding->cover;
    NodeFrame *frame = searcher->frames;
    frame->matrix = &searcher->search->root;
    frame->count = 1;
    frame->next = frame->order[0] = 0;
    frame->nodes[0] = (Node){.open = encoding->singles};
    memcpy(frame->live, frame->matrix->all, (size_t)frame->matrix->stride * sizeof(SetWord));
    for (int item = cover->cells; item < cover->items; item++)
        if (!is_single(cover, item))
            frame->rooms[encoding->numbers[item]] = cover->bounds[item].most;
}

static bool searcher_init(Searcher *searcher, Bitset *search) {
    const Encoding *encoding = &search->encoding;
    size_t choices = (size_t)search->root.options + BATCH_CHOICES + 1;
    size_t scratch = (size_t)(2 * padded(encoding->singles) + encoding->demands + BLOCK_WORDS);
    searcher->search = search;
    searcher->claimed = search->next_subtree++;
    if (!OWN(search, searcher->frames, encoding->cover->cells + 1) ||
        !frame_reserve(searcher->frames, encoding, &search->root, 1) ||
        !buffer_reserve(&searcher->scratch, scratch * sizeof(int)) ||
        !buffer_reserve(&searcher->choices, choices * sizeof(Choices)))
        return false;
    rewind_to_root(searcher);
    return true;
}

Bitset *bitset_new(const Cover *cover, const uint8_t *weights, InstructionSet instructions,
                   int threads, int shared_depth) {
    Bitset *search = NEW(Bitset);
    if (!search) return NULL;
    search->expand = portable_expander;
#ifdef HAS_X86_KERNELS
    /* AVX-512 would gain little on sets this short. */
    if (instructions >= ISA_AVX2) search->expand = avx2_expander;
#else
    (void)instructions;
#endif
    search->shared_depth = threads > 1 ? shared_depth : -1;
    bool ready = encoding_init(&search->encoding, cover, weights) &&
                 root_init(&search->root, &search->encoding) &&
                 OWN(search, search->searchers, threads);
    while (ready && search->threads < threads)
        ready = searcher_init(&search->searchers[search->threads++], search);
    return ready ? search : (bitset_free(search), NULL);
}

void bitset_free(Bitset *search) {
    Encoding *encoding = &search->encoding;
    for (int t = 0; t < search->threads; t++) {
        Searcher *searcher = &search->searchers[t];
        for (int depth = 0; searcher->frames && depth <= encoding->cover->cells; depth++) {
            aligned_free(searcher->frames[depth].buffer.start);
            aligned_free(searcher->frames[depth].narrowed.buffer.start);
        }
        aligned_free(searcher->choices.start);
        aligned_free(searcher->folds.start);
        aligned_free(searcher->scratch.start);
    }
    aligned_free(search->root.buffer.start);
    owner_free(search);
}

/* ---- The search ---- */

/* The weight of a node that has covered every single; 0 if it falls short of a quota. A `row`
   gets its options. */
static uint64_t solution_weight(const Searcher *searcher, int depth, int number, int *row) {
    const Encoding *encoding = &searcher->search->encoding;
    const Cover *cover = encoding->cover;
    const int *rooms = searcher->frames[depth].rooms + number * encoding->quotas;
    for (int item = cover->cells; encoding->quotas && item < cover->items; item++) {
        Bounds bounds = cover->bounds[item];
        if (!is_single(cover, item) && rooms[encoding->numbers[item]] > bounds.most - bounds.least)
            return 0;
    }
    for (int place = depth; row && place < cover->longest_solution; place++) row[place] = -1;
    uint64_t weight = 1;
    for (; depth; depth--) {
        const Node *node = &searcher->frames[depth].nodes[number];
        weight *= encoding->weights[node->option];
        if (row) row[depth - 1] = node->option;
        number = node->parent;
    }
    return weight;
}

static void record_solution(Searcher *searcher, int number) {
    Bitset *search = searcher->search;
    int *row = search->rows + search->row_count * search->encoding.cover->longest_solution;
    uint64_t weight =
        solution_weight(searcher, searcher->depth, number, search->row_capacity ? row : NULL);
    searcher->solutions += weight;
    searcher->work += 4 * (uint64_t)searcher->depth;
    if (weight && search->row_capacity && ++search->row_count == search->row_capacity)
        searcher->work_limit = 0;
}

/* Whether the next subtree is this thread's. It draws a number only once it needs one. */
static bool claims_subtree(Searcher *searcher) {
    if (searcher->claimed < searcher->seen) searcher->claimed = searcher->search->next_subtree++;
    return searcher->claimed == searcher->seen++;
}

static void *run_slice(void *argument) {
    Searcher *searcher = argument;
    const Bitset *search = searcher->search;
    while (searcher->depth >= 0 && searcher->work < searcher->work_limit &&
           !searcher->out_of_memory) {
        const int depth = searcher->depth;
        NodeFrame *frame = &searcher->frames[depth];
        if (frame->next == frame->count) {
            searcher->depth--;
            continue;
        }
        const int number = frame->order[frame->next];
        const bool solved = !frame->nodes[number].open, on_top = depth < search->shared_depth;
        if ((depth == search->shared_depth || (solved && on_top)) && !claims_subtree(searcher)) {
            frame->next++;
        } else if (solved) {
            frame->next++;
            record_solution(searcher, number);
        } else {
            uint64_t nodes = searcher->nodes;
            search->expand(searcher, depth, depth <= search->shared_depth ? 1 : frame->count);
            if (on_top && searcher != search->searchers) searcher->nodes = nodes;
            searcher->depth++;
        }
    }
    return NULL;
}

/* As if the subtrees of a frame were all of one size. */
static double fraction_done(const Bitset *search) {
    double least = 1;
    for (int t = 0; t < search->threads; t++) {
        const Searcher *searcher = &search->searchers[t];
        double fraction = 1;
        for (int depth = searcher->depth; depth >= 0; depth--) {
            const NodeFrame *frame = &searcher->frames[depth];
            if (frame->count) fraction = (frame->next - 1 + fraction) / frame->count;
        }
        least = fmin(least, fraction);
    }
    return least;
}

TreeReport bitset_advance(Bitset *search, uint64_t work, int *rows, int capacity) {
    Searcher *searchers = search->searchers;
    search->rows = rows, search->row_count = 0, search->row_capacity = capacity;
    for (int t = 0; t < search->threads; t++) searchers[t].work_limit = searchers[t].work + work;
    int started = 1;
    while (started < search->threads &&
           thread_start(&searchers[started].thread, run_slice, &searchers[started]))
        started++;
    run_slice(searchers);
    /* A thread that cannot be started has a subtree of its own all the same. */
    for (int t = started; t < search->threads; t++) run_slice(&searchers[t]);
    while (--started) thread_join(&searchers[started].thread);
    TreeReport report = {
        .rows = search->row_count, .fraction = fraction_done(search), .finished = true};
    for (const Searcher *each = searchers; each < searchers + search->threads; each++) {
        report.solutions += each->solutions, report.nodes += each->nodes;
        report.finished &= each->depth < 0, report.out_of_memory |= each->out_of_memory;
    }
    return report;
}

/* ---- Samples ---- */

/* A guess at the size of a node's subtree, up to a factor. */
static double importance(const NodeFrame *frame, int number) {
    const SetWord *live = frame->live + number * frame->matrix->stride;
    double size = SET_WORD_BITS; /* small nodes differ less than their sizes do */
    for (int w = 0; w < frame->matrix->words; w++) size += count_bits(live[w]);
    return size * size * size;
}

/* Knuth's estimator, with the walks shared out among the nodes of a frame by systematic sampling.
   The top of the tree is then visited once, and adds no variance. Each node of the frame stands
   for 2^log_scale. */
static void sample_frame(Searcher *searcher, int depth, int walks, double log_scale,
                         TreeEstimate *estimate) {
    NodeFrame *frame = &searcher->frames[depth];
    const int count = frame->count;
    if (!count || searcher->out_of_memory) return;
    searcher->search->log_nodes[depth] =
        log_sum(searcher->search->log_nodes[depth], log_scale + log2(count));
    double total = 0, due = random_share(&searcher->random);
    for (int n = 0; n < count; n++) total += importance(frame, frame->order[n]);
    for (int n = 0; n < count; n++) {
        const int number = frame->order[frame->next = n];
        const double share = walks * importance(frame, number) / total;
        const int taken = (int)(due += share);
        due -= taken;
        if (!frame->nodes[number].open) {
            double log_weight = log2((double)solution_weight(searcher, depth, number, NULL));
            estimate->log_solutions = log_sum(estimate->log_solutions, log_scale + log_weight);
        } else if (taken) {
            const double log_stands_for = log_scale - log2(fmin(share, 1));
            const uint64_t before = searcher->work;
            searcher->search->expand(searcher, depth, 1);
            double log_work = log2((double)(searcher->work - before));
            estimate->log_work = log_sum(estimate->log_work, log_stands_for + log_work);
            sample_frame(searcher, depth + 1, taken, log_stands_for, estimate);
        }
    }
}

TreeEstimate bitset_sample(Bitset *search, int walks, uint64_t seed, double *log_nodes) {
    Searcher *searcher = search->searchers;
    TreeEstimate estimate = {0, -INFINITY, searcher->work, false};
    searcher->random = seed;
    search->log_nodes = log_nodes;
    for (int depth = 0; depth <= search->encoding.cover->cells; depth++)
        log_nodes[depth] = -INFINITY;
    sample_frame(searcher, 0, walks, 0, &estimate);
    rewind_to_root(searcher);
    estimate.work = searcher->work - estimate.work;
    estimate.out_of_memory = searcher->out_of_memory;
    return estimate;
}
