/* Counts a board's solutions, branching on the first item with the fewest candidates. */

#include "design.h"

#include <stdlib.h>
#include <string.h>

#include "processor.h"

typedef struct {
    Table *table;
    QuickCount *counted;
    int32_t *path;
    int32_t *open; /* at each depth, the items that are not used up */
    size_t room;   /* in the count's list */
    bool stopped, failed;
} Search;

/* Returns -1 if some item has no candidate. */
static inline __attribute__((always_inline)) int scan_items(const Table *table, const int32_t *open,
                                                            const Word *live, const Word *end) {
    int chosen = -1, fewest = INT32_MAX;
    for (; *open >= 0; open++) {
        /* Branching on a piece with copies to come would meet a solution once for each copy. */
        if (table->least[*open] != 1 || table->most[*open] != 1) continue;
        int candidates = 0;
        for (const Word *word = live; word < end; word++)
            candidates += __builtin_popcountll(word->bits & word->row[*open]);
        if (!candidates) return -1;
        chosen = candidates < fewest ? *open : chosen;
        fewest = candidates < fewest ? candidates : fewest;
    }
    return chosen;
}

#ifdef HAS_X86_KERNELS
__attribute__((target("popcnt"))) static int
scan_with_popcnt(const Table *table, const int32_t *open, const Word *live, const Word *end) {
    return scan_items(table, open, live, end);
}
#endif

static int choose_item(const Table *table, const int32_t *open, const Word *live, const Word *end) {
#ifdef HAS_X86_KERNELS
    if (processor_has(POPCNT)) return scan_with_popcnt(table, open, live, end);
#endif
    return scan_items(table, open, live, end);
}

static bool list_path(Search *search, size_t length) {
    QuickCount *counted = search->counted;
    if (counted->length + length > search->room) {
        search->room = 2 * (counted->length + length);
        int32_t *grown = realloc(counted->listed, search->room * sizeof(int32_t));
        if (!grown) return false;
        counted->listed = grown;
    }
    memcpy(counted->listed + counted->length, search->path, length * sizeof(int32_t));
    counted->length += length;
    return true;
}

static void record(Search *search, size_t depth) {
    QuickCount *counted = search->counted;
    for (int item = search->table->area; item < search->table->items; item++)
        if (search->table->least[item] > 0) return;
    search->path[depth] = -1;
    search->failed = counted->found < counted->keep && !list_path(search, depth + 1);
    search->stopped = ++counted->found >= counted->limit || search->failed;
}

static void change_uses(Table *table, const Option *option, int change) {
    for (int i = 0; i <= option->size; i++) {
        table->least[option->items[i]] += change;
        table->most[option->items[i]] += change;
    }
}

/* Writes from `end` on what stays live beside `option`, and returns where that ends. */
static Word *survivors(const Table *table, const Option *option, const Word *live, Word *end) {
    int closing = used_up(table, option);
    Word *kept = end;
    for (; live < end; live++) {
        *kept = (Word){live->bits & ~using_any(live->row, option->items, closing), live->row};
        kept += kept->bits != 0;
    }
    return kept;
}

static void list_open_items(const Table *table, const int32_t *before, int32_t *open) {
    for (; *before >= 0; before++) {
        *open = *before;
        open += table->most[*before] > 0;
    }
    *open = -1;
}

static void descend(Search *search, const Word *live, Word *end, size_t depth, int cells_left) {
    Table *table = search->table;
    if (++search->counted->steps >= search->counted->most_steps) {
        search->stopped = true;
        return;
    }
    if (!cells_left) {
        record(search, depth);
        return;
    }
    size_t stride = (size_t)table->items + 1;
    int32_t *open = search->open + (depth + 1) * stride;
    list_open_items(table, open - stride, open);
    int item = choose_item(table, open, live, end);
    for (const Word *word = live; item >= 0 && word < end; word++) {
        for (uint64_t bits = word->bits & word->row[item]; bits; bits &= bits - 1) {
            const Option *option = &table->options[option_at(table, word->row, bits)];
            Word *next_end = survivors(table, option, live, end);
            search->path[depth] = option->number;
            change_uses(table, option, -1);
            descend(search, end, next_end, depth + 1, cells_left - option->size);
            change_uses(table, option, 1);
            if (search->stopped) return;
        }
    }
}

bool count_solutions(Table *table, QuickCount *counted) {
    size_t depths = (size_t)table->area + 1;
    Search search = {.table = table, .counted = counted};
    if (!OWN(table, search.path, depths) ||
        !OWN(table, search.open, depths * ((size_t)table->items + 1)))
        return false;
    for (int item = 0; item < table->items; item++) search.open[item] = item;
    search.open[table->items] = -1;
    descend(&search, table->live, table->live + table->words, 0, table->area);
    return !search.failed;
}
