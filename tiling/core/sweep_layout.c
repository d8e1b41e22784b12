/* Keys and options in the form that the kernel reads.
 *
 * A key holds the window in its lowest bits, then one bit that is always 0, then each quota's room
 * in order, none of them across two words. Checkpoints store keys, so this is part of their format.
 */
#include "sweep.h"

/* An option as a list of slots: its cells in scan order, then its tests. */
typedef struct {
    int source, bundle;
    int *slots, length, cells;
} Draft;

typedef struct {
    Draft *drafts;
    int *slots, *position, *by_level, *level_start, *table;
} Scratch;

static int head_length(const Draft *draft) { return larger(1, draft->length - TAIL); }

/* Numbers a test for each amount up to the largest that an option takes from each quota. */
static void list_tests(Layout *layout, const Cover *cover, int *largest) {
    for (int e = 0; e < cover->start[cover->options]; e++) {
        int quota = cover->entries[e].item - cover->cells;
        if (quota >= 0) largest[quota] = larger(largest[quota], cover->entries[e].amount);
    }
    for (int quota = 0; quota < layout->quotas; quota++)
        layout->first_test[quota + 1] = layout->first_test[quota] + largest[quota];
    layout->tests = layout->first_test[layout->quotas];
}

static void draft_options(Layout *layout, const Cover *cover, const uint8_t *weights, Scratch *s) {
    for (int option = 0; option < cover->options; option++) {
        if (!weights[option] || !within_bounds(cover, option)) continue;
        Draft draft = {.source = option, .slots = s->slots + cover->start[option]};
        for (int e = cover->start[option]; e < cover->start[option + 1]; e++) {
            Entry entry = cover->entries[e];
            int quota = entry.item - cover->cells, i = draft.length++;
            int slot = quota < 0 ? s->position[entry.item]
                                 : cover->cells + layout->first_test[quota] + entry.amount - 1;
            if (quota < 0) draft.cells++;
            else layout->test[slot - cover->cells] = (Test){quota, entry.amount};
            for (; i > 0 && draft.slots[i - 1] > slot; i--) draft.slots[i] = draft.slots[i - 1];
            draft.slots[i] = slot;
        }
        layout->window = larger(layout->window, draft.slots[draft.cells - 1] - draft.slots[0] + 1);
        s->level_start[draft.slots[0] + 2]++;
        s->drafts[layout->options++] = draft;
    }
    for (int level = 0; level < cover->cells; level++)
        s->level_start[level + 2] += s->level_start[level + 1];
    for (int d = 0; d < layout->options; d++)
        s->by_level[s->level_start[s->drafts[d].slots[0] + 1]++] = d;
}

static void place_fields(Layout *layout) {
    int next = layout->window + 1;
    for (int quota = 0; quota < layout->quotas; quota++) {
        int bits = 1;
        while (layout->bounds[quota].most >> bits) bits++;
        if (next % 64 + bits > 64) next += 64 - next % 64;
        layout->fields[quota] = (Field){next / 64, next % 64, bits};
        next += bits;
    }
    layout->key_words = (next + 63) / 64;
}

static bool has_head(const Layout *layout, const Bundle *bundle, const Draft *draft) {
    if (bundle->head_length != head_length(draft)) return false;
    for (int i = 0; i < bundle->head_length; i++)
        if (layout->heads[bundle->head + i] != draft->slots[i]) return false;
    return true;
}

/* Puts each option in a bundle, and leaves each bundle's size in its `end_option`. */
static int form_bundles(Layout *layout, Scratch *s, uint32_t table_mask) {
    int bundles = 0, head = 0;
    for (int level = 0; level < layout->cells; level++) {
        int first = layout->levels[level].first_bundle = bundles;
        for (int i = s->level_start[level]; i < s->level_start[level + 1]; i++) {
            Draft *draft = &s->drafts[s->by_level[i]];
            uint32_t hash = 0;
            for (int h = 0; h < head_length(draft); h++)
                hash = (hash + (uint32_t)draft->slots[h]) * 0x9E3779B1u;
            /* The table holds bundle + 1; a bundle of an earlier level counts as a vacancy. */
            int *place = &s->table[(hash >>= 8) & table_mask];
            while (*place > first && !has_head(layout, &layout->bundles[*place - 1], draft))
                place = &s->table[++hash & table_mask];
            if (*place <= first) {
                layout->bundles[bundles] =
                    (Bundle){.head = head, .head_length = head_length(draft)};
                for (int h = 0; h < head_length(draft); h++)
                    layout->heads[head++] = draft->slots[h];
                *place = ++bundles;
            }
            layout->bundles[draft->bundle = *place - 1].end_option++;
        }
    }
    return layout->levels[layout->cells].first_bundle = bundles;
}

static void write_option(Layout *layout, const Draft *draft) {
    int option = layout->bundles[draft->bundle].end_option++, level = draft->slots[0];
    layout->sources[option] = draft->source;
    for (int t = 0, i = head_length(draft); t < TAIL; t++, i++)
        layout->tails[option][t] =
            i < draft->length ? draft->slots[i] : layout->cells + layout->tests;
    Word *change = layout->changes + (size_t)option * (size_t)layout->key_words;
    for (int i = 0; i < draft->cells; i++) {
        unsigned bit = (unsigned)(draft->slots[i] - level);
        change[bit / 64] += (Word)1 << bit % 64;
    }
    for (int i = draft->cells; i < draft->length; i++) {
        Test test = layout->test[draft->slots[i] - layout->cells];
        Field field = layout->fields[test.quota];
        change[field.word] -= (Word)test.amount << field.shift;
        layout->last_level[test.quota] = larger(layout->last_level[test.quota], level);
    }
    layout->ends_in_cell |= draft->cells == draft->length && draft->length > TAIL;
}

static void measure_levels(Layout *layout, Scratch *s) {
    int *reached = s->position, reach = 0, frontier = 0;
    memset(reached, 0, (size_t)layout->cells * sizeof *reached);
    for (int level = 0; level < layout->cells; level++) {
        layout->levels[level].reach = larger(reach, level);
        /* The farthest cells are seldom the ones that are shut in. */
        int distance = reach - level, checked = larger(smaller(distance, 8), distance * 7 / 10);
        layout->levels[level].horizon = level + larger(1, checked);
        layout->levels[level].frontier = frontier;
        layout->levels[level + 1].first_option = s->level_start[level + 1];
        layout->widest_level =
            larger(layout->widest_level, s->level_start[level + 1] - s->level_start[level]);
        for (int i = s->level_start[level]; i < s->level_start[level + 1]; i++) {
            const Draft *draft = &s->drafts[s->by_level[i]];
            reach = larger(reach, draft->slots[draft->cells - 1] + 1);
            for (int c = 0; c < draft->cells; c++) {
                frontier += !reached[draft->slots[c]];
                reached[draft->slots[c]] = 1;
            }
        }
        frontier -= reached[level];
    }
    layout->levels[layout->cells].reach = layout->levels[layout->cells].horizon = layout->cells;
}

static bool build(Layout *layout, const Cover *cover, const uint8_t *weights, const int *order,
                  Scratch *s) {
    int entries = cover->start[cover->options];
    if (!ALLOCATE(s->drafts, cover->options) || !ALLOCATE(s->slots, entries) ||
        !ALLOCATE(s->position, cover->cells) || !ALLOCATE(s->by_level, cover->options) ||
        !ALLOCATE(s->level_start, cover->cells + 2) || !ALLOCATE(layout->fields, layout->quotas) ||
        !ALLOCATE(layout->first_test, layout->quotas + 1) ||
        !ALLOCATE(layout->last_level, layout->quotas) ||
        !ALLOCATE(layout->levels, cover->cells + 1))
        return false;
    for (int level = 0; level < cover->cells; level++) s->position[order[level]] = level;
    list_tests(layout, cover, layout->last_level);
    memset(layout->last_level, -1, (size_t)layout->quotas * sizeof(int));
    if (!ALLOCATE(layout->test, layout->tests)) return false;
    draft_options(layout, cover, weights, s);
    place_fields(layout);
    measure_levels(layout, s);

    uint32_t table_size = 16;
    while (table_size < 2u * (uint32_t)layout->widest_level) table_size *= 2;
    if (!ALLOCATE(s->table, table_size) || !ALLOCATE(layout->bundles, layout->options) ||
        !ALLOCATE(layout->heads, entries) || !ALLOCATE(layout->tails, layout->options) ||
        !ALLOCATE(layout->sources, layout->options) ||
        !ALLOCATE(layout->first_trap, layout->options + 1) ||
        !ALLOCATE(layout->changes, (size_t)layout->options * (size_t)layout->key_words) ||
        !ALLOCATE(layout->root_key, layout->key_words) ||
        !ALLOCATE(layout->quota_bits, layout->key_words))
        return false;
    for (int g = 0, bundles = form_bundles(layout, s, table_size - 1), next = 0; g < bundles; g++) {
        int size = layout->bundles[g].end_option;
        layout->bundles[g].first_option = layout->bundles[g].end_option = next;
        next += size;
    }
    for (int d = 0; d < layout->options; d++) write_option(layout, &s->drafts[d]);
    for (int quota = 0; quota < layout->quotas; quota++) {
        Field field = layout->fields[quota];
        layout->root_key[field.word] |= (Word)layout->bounds[quota].most << field.shift;
        layout->quota_bits[field.word] |= (((Word)1 << field.bits) - 1) << field.shift;
    }
    return true;
}

bool layout_init(Layout *layout, const Cover *cover, const uint8_t *weights, const int *order) {
    *layout = (Layout){.cells = cover->cells, .quotas = cover->items - cover->cells, .window = 1};
    layout->bounds = cover->bounds + cover->cells;
    Scratch s = {0};
    bool built = build(layout, cover, weights, order, &s);
    void *scratch[] = {s.drafts, s.slots, s.position, s.by_level, s.level_start, s.table};
    for (size_t i = 0; i < sizeof scratch / sizeof *scratch; i++) free(scratch[i]);
    return built;
}

int uses_of(const Layout *layout, const Word *key, int quota) {
    Field field = layout->fields[quota];
    int room = (int)(key[field.word] >> field.shift & (((Word)1 << field.bits) - 1));
    return layout->bounds[quota].most - room;
}

bool meets_quotas(const Layout *layout, const Word *key) {
    for (int quota = 0; quota < layout->quotas; quota++)
        if (uses_of(layout, key, quota) < layout->bounds[quota].least) return false;
    return true;
}

bool key_is_valid(const Layout *layout, int level, const Word *key) {
    int reach = smaller(layout->window, layout->cells - level);
    for (int w = 0; w < layout->key_words; w++) {
        int bits = larger(0, reach - 64 * w);
        Word window = bits >= 64 ? ~(Word)0 : ((Word)1 << bits) - 1;
        if (key[w] & ~window & ~layout->quota_bits[w]) return false;
    }
    return !(key[0] & 1);
}

void layout_free(Layout *layout) {
    void *arrays[] = {layout->root_key,   layout->quota_bits, layout->fields,  layout->test,
                      layout->first_test, layout->last_level, layout->levels,  layout->bundles,
                      layout->heads,      layout->tails,      layout->changes, layout->sources,
                      layout->traps,      layout->first_trap};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) free(arrays[i]);
}
