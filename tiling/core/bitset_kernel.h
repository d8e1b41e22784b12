/* The bitset engine's inner loops. A file that includes this first defines EXPANDER, TARGET and
 * VECTOR_BYTES. Every instruction set visits the same nodes in the same order. */

typedef SetWord Vector __attribute__((vector_size(VECTOR_BYTES), may_alias));

enum { LANES = VECTOR_BYTES / sizeof(SetWord), LINE = LINE_WORDS / LANES };

enum {
    WIDEST_BATCH = 32,     /* words; in a wider matrix one node is work enough */
    WORTH_NARROWING = 300, /* live options; a smaller node's subtree does not repay the copying */
    NARROW_PERCENT = 70,   /* of its matrix's options, the most that a narrowed node has */
    WORTH_PRUNING = 400,   /* live options */
    TIGHT_SHARE = 20,      /* an item with over 1/20 of the live options seldom prunes any */
    TIGHTEST = 128,        /* nor does one with more options than this */
    FOLDED_VECTORS = 8,    /* as many as stay in registers */
};

#define INLINE static inline __attribute__((always_inline)) TARGET
#define UNROLLED(i, end) _Pragma("GCC unroll 8") for (int i = 0; i < (end); i++)
#define AT(words) (*(Vector *)(words))

INLINE uint64_t two_words(const SetWord *words) {
    uint64_t both;
    memcpy(&both, words, sizeof both);
    return both;
}

/* ---- What differs between instruction sets ---- */

#if VECTOR_BYTES == 32

INLINE int ones(uint64_t bits) { return __builtin_popcountll(bits); }
INLINE Vector lower(Vector a, Vector b) { return (Vector)_mm256_min_epu32((__m256i)a, (__m256i)b); }

/* Each lane's number of ones, shifted up by BITSET_ITEM_BITS. */
INLINE Vector shifted_ones(Vector v) {
    __m256i table = _mm256_set_epi64x(0x0403030203020201, 0x0302020102010100, 0x0403030203020201,
                                      0x0302020102010100);
    __m256i bytes = _mm256_add_epi8(_mm256_shuffle_epi8(table, (__m256i)(v & 0x0F0F0F0F)),
                                    _mm256_shuffle_epi8(table, (__m256i)(v >> 4 & 0x0F0F0F0F)));
    return (Vector)_mm256_madd_epi16(_mm256_maddubs_epi16(bytes, _mm256_set1_epi8(1)),
                                     _mm256_set1_epi16(1 << BITSET_ITEM_BITS));
}

INLINE Vector swapped_halves(Vector v) {
    return (Vector)_mm256_permute4x64_epi64((__m256i)v, 0x4E);
}
INLINE Vector swapped_pairs(Vector v) { return (Vector)_mm256_shuffle_epi32((__m256i)v, 0x4E); }
INLINE Vector swapped_lanes(Vector v) { return (Vector)_mm256_shuffle_epi32((__m256i)v, 0xB1); }

INLINE SetWord lowest_lane(Vector v) {
    v = lower(v, swapped_halves(v));
    v = lower(v, swapped_pairs(v));
    return lower(v, swapped_lanes(v))[0];
}

INLINE SetWord lane_sum(Vector v) {
    v += swapped_halves(v);
    v += swapped_pairs(v);
    return (v + swapped_lanes(v))[0];
}

/* Transposes eight words of eight sets. */
INLINE void transpose_block(const SetWord *from, int from_stride, SetWord *to, int to_stride) {
    __m256i row[8], pair[8], quad[8];
    UNROLLED (r, 8) row[r] = (__m256i)AT(from + r * from_stride);
    UNROLLED (r, 4) {
        pair[2 * r] = _mm256_unpacklo_epi32(row[2 * r], row[2 * r + 1]);
        pair[2 * r + 1] = _mm256_unpackhi_epi32(row[2 * r], row[2 * r + 1]);
    }
    UNROLLED (r, 4) {
        int first = r / 2 * 4 + r % 2;
        quad[2 * r] = _mm256_unpacklo_epi64(pair[first], pair[first + 2]);
        quad[2 * r + 1] = _mm256_unpackhi_epi64(pair[first], pair[first + 2]);
    }
    UNROLLED (r, 4) {
        AT(to + r * to_stride) = (Vector)_mm256_permute2x128_si256(quad[r], quad[r + 4], 0x20);
        AT(to + (r + 4) * to_stride) =
            (Vector)_mm256_permute2x128_si256(quad[r], quad[r + 4], 0x31);
    }
}

/* Copies the numbers of the live options, and up to eight more. */
INLINE void pack_sources(int *to, const Matrix *wide, const SetWord *live) {
    const uint8_t *bytes = (const uint8_t *)live;
    const __m256i *from = (const __m256i *)wide->sources;
    for (int b = 0, end = (wide->options + 7) / 8; b < end; b++) {
        uint64_t places =
            _pext_u64(0x0706050403020100, _pdep_u64(bytes[b], 0x0101010101010101) * 255);
        __m256i lanes = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((long long)places));
        int count = ones(bytes[b]);
        _mm256_storeu_si256((__m256i *)to, _mm256_permutevar8x32_epi32(from[b], lanes));
        to += count;
    }
}

/* Fills `by_item` with the live bits of the sets that start at `offsets` in the wide matrix. */
INLINE void pack_sets(Matrix *narrow, const Encoding *encoding, const Matrix *wide,
                      const SetWord *live, const int *offsets) {
    const int sets = padded(narrow->items) + encoding->demands, stride = narrow->stride;
    const int words = wide->words, used = encoding->demands ? sets : narrow->items;
    SetWord *by_item = narrow->by_item;
    memset(by_item, 0, (size_t)(sets * stride) * sizeof(SetWord));
    for (int s = 0; s < used; s += SPARE_SETS) {
        const SetWord *from[SPARE_SETS];
        uint64_t last[SPARE_SETS] = {0}; /* the unfinished word of each set */
        UNROLLED (t, SPARE_SETS) from[t] = wide->by_item + offsets[s + t];
        SetWord *to = by_item + s * stride;
        unsigned filled = 0;
        for (int w = 0; w < words; w += 2) {
            const uint64_t mask = two_words(live + w);
            const unsigned shift = filled % 64, count = (unsigned)ones(mask);
            if (!count) continue;
            UNROLLED (t, SPARE_SETS) {
                uint64_t bits = _pext_u64(two_words(from[t] + w), mask);
                last[t] |= bits << shift;
                memcpy(to + t * stride, &last[t], sizeof *last);
                if (shift + count >= 64) last[t] = bits >> 1 >> (63 - shift);
            }
            if (shift + count >= 64) to += 2;
            filled += count;
        }
        if (filled % 64)
            UNROLLED (t, SPARE_SETS) memcpy(to + t * stride, &last[t], sizeof *last);
    }
}

#else

INLINE int ones(uint64_t bits) { return count_bits(bits); }
INLINE SetWord lane_sum(Vector v) { return v[0] + v[1] + v[2] + v[3]; }

INLINE Vector lower(Vector a, Vector b) { return b ^ ((a ^ b) & (Vector)(a < b)); }

INLINE Vector shifted_ones(Vector v) {
    v -= v >> 1 & 0x55555555;
    v = (v & 0x33333333) + (v >> 2 & 0x33333333);
    v = (v + (v >> 4)) & 0x0F0F0F0F;
    v += v >> 8;
    return ((v + (v >> 16)) & 0x3F) << BITSET_ITEM_BITS;
}

INLINE SetWord lowest_lane(Vector v) {
    v = lower(v, (Vector){v[2], v[3], v[0], v[1]});
    return v[0] < v[1] ? v[0] : v[1];
}

INLINE void transpose_block(const SetWord *from, int from_stride, SetWord *to, int to_stride) {
    UNROLLED (r, 8)
        UNROLLED (w, 8) to[w * to_stride + r] = from[r * from_stride + w];
}

#endif

/* ---- Sets ---- */

INLINE int size_of(const SetWord *set, int words) {
    int size = 0;
    for (int w = 0; w < words; w += 2) size += ones(two_words(set + w));
    return size;
}

/* One line of the set of options that share a single with an option. */
INLINE void find_clashes(const Matrix *matrix, const uint16_t *singles, int width, size_t line,
                         Vector clashes[LINE]) {
    const SetWord *sets = matrix->by_item + line;
    UNROLLED (v, LINE) clashes[v] = (Vector){0};
    UNROLLED (s, width) {
        const Vector *set = (const Vector *)(sets + (unsigned)matrix->offsets[singles[s + 1]]);
        UNROLLED (v, LINE) clashes[v] |= set[v];
    }
}

/* The live options of a set, as a queue of `Choices`. */
typedef struct {
    Choices *first, *end;
    int options;
} Queue;

INLINE void enqueue(Queue *queue, int parent, const SetWord *live, const SetWord *set, int words) {
    for (int w = 0; w < words; w += 2) {
        uint64_t options = two_words(set + w) & two_words(live + w);
        *queue->end = (Choices){options, w * SET_WORD_BITS, parent};
        queue->end += options != 0;
        queue->options += ones(options);
    }
}

/* Takes one option. The rest of its word goes to the back, so that no branch depends on them. */
INLINE int dequeue(Queue *queue, int *parent) {
    const Choices choices = *queue->first++;
    const uint64_t rest = choices.options & (choices.options - 1);
    *queue->end = (Choices){rest, choices.base, choices.parent};
    queue->end += rest != 0;
    *parent = choices.parent;
    return choices.base + __builtin_ctzll(choices.options);
}

/* ---- Pruning and narrowing ---- */

/* How many live options each item has, shifted up by BITSET_ITEM_BITS. */
INLINE void count_options(const Matrix *matrix, const SetWord *live, SetWord *counts) {
    const int items = padded(matrix->items), words = matrix->words;
    for (int item = 0; item < items; item += LANES) {
        const SetWord *by_word = matrix->by_word + item;
        Vector count = {0};
        for (int w = 0; w < words; w++) count += shifted_ones(AT(by_word + w * items) & live[w]);
        AT(counts + item) = count;
    }
}

/* The item to cover at a large node. Trees are smaller if a piece is preferred to a cell with
   somewhat fewer options. A count of 0 wraps around, and so comes last. */
INLINE int choose_item(const Encoding *encoding, const Matrix *matrix, const SetWord *counts) {
    enum { CELL_FACTOR = 8, PIECE_FACTOR = 5 };
    SetWord best = UINT32_MAX;
    for (int item = 0, cells = encoding->cover->cells; item < matrix->items; item++) {
        SetWord factor = matrix->singles[item] < cells ? CELL_FACTOR : PIECE_FACTOR;
        SetWord rank = counts[item] * factor - (1 << BITSET_ITEM_BITS) + (SetWord)item;
        best = rank < best ? rank : best;
    }
    return (int)(best % (1 << BITSET_ITEM_BITS));
}

/* Takes from `live` what clashes with all of an item's options, and is not one of them. */
INLINE void prune_by(Searcher *searcher, const Matrix *matrix, SetWord *live, const SetWord *set,
                     int width) {
    const uint16_t *singles_of = searcher->search->encoding.singles_of, *singles[TIGHTEST];
    Queue queue = {searcher->choices.start, searcher->choices.start, 0};
    enqueue(&queue, 0, live, set, matrix->words);
    for (int o = 0, parent; o < queue.options; o++)
        singles[o] = singles_of + matrix->sources[dequeue(&queue, &parent)] * (width + 1);
    for (size_t line = 0; line < (size_t)matrix->stride; line += LINE_WORDS) {
        Vector doomed[LINE], clashes[LINE], *kept = (Vector *)(live + line);
        UNROLLED (v, LINE) doomed[v] = kept[v] & ~AT(set + line + v * LANES);
        for (int o = 0; o < queue.options; o++) {
            find_clashes(matrix, singles[o], width, line, clashes);
            UNROLLED (v, LINE) doomed[v] &= clashes[v];
        }
        UNROLLED (v, LINE) kept[v] &= ~doomed[v];
    }
}

/* Prunes by each tight item of a node that has `size` live options. */
INLINE void prune_node(Searcher *searcher, const Matrix *wide, SetWord *live, int size, int width) {
    const int tight = smaller(TIGHTEST, size / TIGHT_SHARE);
    const Matrix matrix = *wide;
    SetWord *counts = searcher->scratch.start;
    count_options(&matrix, live, counts);
    int options = 0;
    for (int item = 0; item < matrix.items; item++) {
        int count = (int)(counts[item] >> BITSET_ITEM_BITS);
        if (!count || count > tight) continue;
        prune_by(searcher, &matrix, live, matrix.by_item + item * matrix.stride, width);
        options += count;
    }
    searcher->work +=
        (uint64_t)(matrix.items * matrix.words + options * (20 + width * matrix.stride / 4));
}

INLINE void fill_by_options(Matrix *narrow, const Encoding *encoding, const Matrix *wide,
                            const SetWord *live) {
    int *sources = narrow->sources;
    for (int w = 0; w < wide->words; w += 2)
        for (uint64_t rest = two_words(live + w); rest; rest &= rest - 1)
            *sources++ = wide->sources[w * SET_WORD_BITS + __builtin_ctzll(rest)];
    matrix_fill(narrow, encoding);
}

/* Makes the matrix of a node's live options and open items. Returns the item to cover next,
   or -1 if one has no option. */
static TARGET int narrow_node(Searcher *searcher, const Matrix *wide, const SetWord *live, int open,
                              Matrix *narrow) {
    const Encoding *encoding = &searcher->search->encoding;
    if (!matrix_reserve(narrow, encoding, size_of(live, wide->words), open))
        return searcher->out_of_memory = true, -1;
    searcher->work += (uint64_t)(300 + 3 * open * wide->words);
    const int wide_items = wide->items, wide_stride = wide->stride, stride = narrow->stride;
    SetWord *counts = searcher->scratch.start;
    int *offsets = (int *)counts + padded(wide_items), items = 0;
    count_options(wide, live, counts);
    for (int item = 0; item < wide_items; item++) {
        const SetWord count = counts[item];
        const int single = wide->singles[item];
        counts[items] = count;
        offsets[items] = item * wide_stride;
        narrow->singles[items] = single;
        narrow->offsets[single] = items * stride;
        items += count > 0;
    }
    if (items < open) return -1;
    /* The padding comes from the wide matrix's first spare set, which is empty. */
    for (int s = items; s < padded(open) + encoding->demands + BLOCK_WORDS; s++)
        offsets[s] = (padded(wide_items) + encoding->demands) * wide_stride;
    items = padded(open);
    for (int d = 0; d < encoding->demands; d++)
        offsets[items + d] = (padded(wide_items) + d) * wide_stride;
#if VECTOR_BYTES == 32
    if (processor_has(QUICK_PEXT)) {
        pack_sources(narrow->sources, wide, live);
        pack_sets(narrow, encoding, wide, live, offsets);
    } else
#endif
        fill_by_options(narrow, encoding, wide, live);
    for (int item = 0; item < items; item += BLOCK_WORDS)
        for (int w = 0; w < narrow->words; w += BLOCK_WORDS)
            transpose_block(narrow->by_item + item * stride + w, stride,
                            narrow->by_word + w * items + item, items);
    return choose_item(encoding, narrow, counts);
}

/* ---- From choices to children ---- */

/* Takes an option's demands from the rooms, and from `live` the options that no longer fit. */
static TARGET void use_quotas(const Encoding *encoding, const Matrix *matrix, int option,
                              int *rooms, SetWord *live) {
    const Cover *cover = encoding->cover;
    for (int e = cover->start[option]; e < cover->start[option + 1]; e++) {
        if (is_single(cover, cover->entries[e].item)) continue;
        int quota = encoding->numbers[cover->entries[e].item];
        rooms[quota] -= cover->entries[e].amount;
        for (int d = encoding->first_demand[quota]; d < encoding->first_demand[quota + 1]; d++) {
            if (encoding->demand[d].amount <= rooms[quota]) continue;
            const SetWord *set = matrix->by_item + (padded(matrix->items) + d) * matrix->stride;
            for (int w = 0; w < matrix->stride; w += LANES) AT(live + w) &= ~AT(set + w);
        }
    }
}

/* Folds `vectors` vectors of items. Each lane of the result is minus the number of its zeros. */
INLINE Vector fold(const SetWord *by_word, int items, const SetWord *live, int words, int vectors,
                   SetWord *folds) {
    Vector folded[FOLDED_VECTORS], zeros = {0};
    UNROLLED (v, vectors) folded[v] = AT(by_word + v * LANES) & live[0];
    for (int w = 1; w < words; w++) {
        by_word += items;
        UNROLLED (v, vectors) folded[v] |= AT(by_word + v * LANES) & live[w];
    }
    UNROLLED (v, vectors) {
        AT(folds + v * LANES) = folded[v];
        zeros += (Vector)(folded[v] == 0);
    }
    return zeros;
}

/* The item whose fold has the fewest ones, but has some. */
INLINE int tightest(const SetWord *folds, int items) {
    Vector best = ~(Vector){0}, numbers;
    /* With 1 taken from each count, a count of 0 wraps around and comes last. */
    UNROLLED (lane, LANES) numbers[lane] = (SetWord)(lane - (1 << BITSET_ITEM_BITS));
    for (int item = 0; item < items; item += LANES, numbers += LANES)
        best = lower(best, shifted_ones(AT(folds + item)) + numbers);
    return (int)(lowest_lane(best) % (1 << BITSET_ITEM_BITS));
}

/* Keeps the children that are not dead. `vectors` is the items' number of vectors if that is a
   constant of at most FOLDED_VECTORS, and otherwise 0. */
INLINE void test_children(Searcher *searcher, NodeFrame *below, int count, int vectors) {
    const int words = below->matrix->words, stride = below->matrix->stride;
    const int items = vectors ? vectors * LANES : padded(below->matrix->items);
    const SetWord *by_word = below->matrix->by_word;
    SetWord *folds = searcher->folds.start, *sets = below->live;
    Node *nodes = below->nodes;
    int kept = 0;
    for (int child = 0; child < count; child++) {
        const SetWord *live = sets + child * stride;
        SetWord *to = folds + kept * items;
        Vector zeros = {0};
        int item = 0;
        for (; !vectors && item + FOLDED_VECTORS * LANES <= items; item += FOLDED_VECTORS * LANES)
            zeros += fold(by_word + item, items, live, words, FOLDED_VECTORS, to + item);
        for (; !vectors && item < items; item += BLOCK_WORDS)
            zeros += fold(by_word + item, items, live, words, BLOCK_WORDS / LANES, to + item);
        if (vectors) zeros = fold(by_word, items, live, words, vectors, to);
        below->order[kept] = child;
        kept += (SetWord)items + lane_sum(zeros) == (SetWord)nodes[child].open;
    }
    for (int k = 0; k < kept; k++) nodes[below->order[k]].item = tightest(folds + k * items, items);
    below->count = kept;
}

INLINE void make_children(Searcher *searcher, NodeFrame *frame, Queue queue, int width) {
    const Encoding encoding = searcher->search->encoding;
    NodeFrame *below = frame + 1;
    const Matrix matrix = *below->matrix;
    const Node *parents = frame->nodes;
    /* The parent of a narrowed matrix has all its options. */
    const bool narrowed = below->matrix != frame->matrix;
    const SetWord *parent_sets = narrowed ? matrix.all : frame->live;
    const int count = queue.options, parent_stride = narrowed ? 0 : matrix.stride;
    Node *nodes = below->nodes;
    SetWord *live = below->live;
    for (int child = 0, parent; child < count; child++, live += matrix.stride) {
        const int option = matrix.sources[dequeue(&queue, &parent)];
        const uint16_t *singles = encoding.singles_of + option * (width + 1);
        const SetWord *from = parent_sets + parent * parent_stride;
        nodes[child] = (Node){parent, option, parents[parent].open - singles[0], 0};
        size_t line = 0;
        do {
            Vector clashes[LINE];
            find_clashes(&matrix, singles, width, line, clashes);
            UNROLLED (v, LINE)
                AT(live + line + v * LANES) = AT(from + line + v * LANES) & ~clashes[v];
        } while ((line += LINE_WORDS) < (size_t)matrix.stride);
    }
    for (int child = 0; encoding.quotas && child < count; child++) {
        int *rooms = below->rooms + child * encoding.quotas;
        memcpy(rooms, frame->rooms + nodes[child].parent * encoding.quotas,
               (size_t)encoding.quotas * sizeof(int));
        use_quotas(&searcher->search->encoding, below->matrix, nodes[child].option, rooms,
                   below->live + child * matrix.stride);
    }
}

/* Takes nodes from the frame, chooses the matrix of their children, and lists their choices. */
INLINE Queue list_moves(Searcher *searcher, NodeFrame *frame, int most, int width) {
    const Matrix *matrix = frame[1].matrix = frame->matrix;
    const int words = matrix->words, stride = matrix->stride;
    const int end = smaller(frame->count, frame->next + (words > WIDEST_BATCH ? 1 : most));
    Queue queue = {searcher->choices.start, searcher->choices.start, 0};
    for (; frame->next < end && queue.options < BATCH_CHOICES; frame->next++) {
        const int number = frame->order[frame->next], open = frame->nodes[number].open;
        SetWord *live = frame->live + number * stride;
        if (!open) break;
        int options = size_of(live, words), item = frame->nodes[number].item;
        const bool narrowing =
            options >= WORTH_NARROWING && 100 * options <= NARROW_PERCENT * matrix->options;
        if ((narrowing || options >= WORTH_PRUNING) && queue.options) break;
        if (options >= WORTH_PRUNING) prune_node(searcher, matrix, live, options, width);
        if (narrowing) {
            Matrix *narrow = &frame[1].narrowed;
            item = narrow_node(searcher, matrix, live, open, narrow);
            frame[1].matrix = narrow;
            if (item >= 0)
                enqueue(&queue, number, narrow->all, narrow->by_item + item * narrow->stride,
                        narrow->words);
            frame->next++;
            break;
        }
        if (options >= WORTH_PRUNING || frame == searcher->frames) {
            SetWord *counts = searcher->scratch.start;
            count_options(matrix, live, counts);
            item = choose_item(&searcher->search->encoding, matrix, counts);
        }
        enqueue(&queue, number, live, matrix->by_item + item * stride, words);
    }
    return queue;
}

INLINE void expand_as(Searcher *searcher, NodeFrame *frame, int most, int width) {
    NodeFrame *below = frame + 1;
    below->count = below->next = 0;
    const Queue queue = list_moves(searcher, frame, most, width);
    const int count = queue.options;
    if (!count) return;
    const Matrix *matrix = below->matrix;
    const int items = padded(matrix->items);
    if (!frame_reserve(below, &searcher->search->encoding, matrix, count) ||
        !buffer_reserve(&searcher->folds, (size_t)count * (size_t)items * sizeof(SetWord))) {
        searcher->out_of_memory = true;
        return;
    }
    make_children(searcher, frame, queue, width);
    searcher->nodes += (uint64_t)count;
    searcher->work += (uint64_t)count * (uint64_t)(80 + items / 4 * (matrix->words + 2));
}

TARGET void EXPANDER(Searcher *searcher, int depth, int most) {
    NodeFrame *frame = searcher->frames + depth;
    uint64_t before = searcher->nodes;
    int width = searcher->search->encoding.width; /* constant for pieces of five and six cells */
    if (width == 6) expand_as(searcher, frame, most, 6);
    else if (width == 7) expand_as(searcher, frame, most, 7);
    else expand_as(searcher, frame, most, width);
    int count = (int)(searcher->nodes - before);
    if (!count) return;
    switch (padded(frame[1].matrix->items) / LANES) {
    case 3:
        test_children(searcher, frame + 1, count, 3);
        break;
    case 4:
        test_children(searcher, frame + 1, count, 4);
        break;
    case 5:
        test_children(searcher, frame + 1, count, 5);
        break;
    case 6:
        test_children(searcher, frame + 1, count, 6);
        break;
    case 7:
        test_children(searcher, frame + 1, count, 7);
        break;
    case 8:
        test_children(searcher, frame + 1, count, 8);
        break;
    default:
        test_children(searcher, frame + 1, count, 0);
    }
}
