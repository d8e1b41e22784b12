/* Which options of an item fit a state. The item's table has a row of bits for each item that those
 * options name, and the rows of the covered cells and full quotas are struck out. */
#include "beam.h"

enum { WORK_PER_ENTRY = 6 }; /* of making a table */

bool fits_init(Beam *beam, size_t memory) {
    const Cover *cover = beam->cover;
    Fits *fits = &beam->fits;
    *fits = (Fits){.cover = cover, .holders = &beam->holders, .memory = memory};
    return OWN(beam, fits->tables, cover->items) && OWN(beam, fits->row_of, cover->items) &&
           OWN(beam, fits->fitting, cover->options / 64 + 1) &&
           OWN(beam, fits->live, cover->options / 64 + 1);
}

void drop_tables(Fits *fits) {
    for (int item = 0; fits->tables && item < fits->cover->items; item++) {
        free(fits->tables[item].rows);
        free(fits->tables[item].bits);
        fits->tables[item] = (Table){0};
    }
    fits->size = 0;
}

/* Rows are numbered from 1 in `row_of`. Returns the number of words that they need. */
static size_t lay_out_rows(Fits *fits, Table *table, const int *options, int count) {
    const Cover *cover = fits->cover;
    for (int h = 0; h < count; h++)
        for (int e = cover->start[options[h]]; e < cover->start[options[h] + 1]; e++) {
            int item = cover->entries[e].item;
            if (!fits->row_of[item]) {
                table->rows[table->count] = (Row){.item = item, .first = h / 64};
                fits->row_of[item] = ++table->count;
            }
            table->rows[fits->row_of[item] - 1].end = h / 64 + 1;
        }
    size_t words = 0;
    for (Row *row = table->rows; row < table->rows + table->count; row++) {
        row->offset = words;
        words += (size_t)(row->end - row->first);
    }
    return words;
}

static bool make_table(Fits *fits, Table *table, const int *options, int count) {
    const Cover *cover = fits->cover;
    int entries = 0;
    for (int h = 0; h < count; h++)
        entries += cover->start[options[h] + 1] - cover->start[options[h]];
    if (fits->size > fits->memory) drop_tables(fits);
    free(table->rows);
    table->count = 0;
    if (!ALLOCATE(table->rows, smaller(entries, cover->items))) return false;
    size_t words = lay_out_rows(fits, table, options, count);
    ALLOCATE(table->bits, words);
    for (int h = 0; table->bits && h < count; h++)
        for (int e = cover->start[options[h]]; e < cover->start[options[h] + 1]; e++) {
            const Row *row = &table->rows[fits->row_of[cover->entries[e].item] - 1];
            table->bits[row->offset + (size_t)(h / 64 - row->first)] |= (uint64_t)1 << h % 64;
        }
    for (int r = 0; r < table->count; r++) fits->row_of[table->rows[r].item] = 0;
    /* Not by sizeof: the work, and so the order of the turns, must be the same on every machine. */
    fits->size += 8 * words + 24 * (size_t)smaller(entries, cover->items);
    fits->work += WORK_PER_ENTRY * (uint64_t)entries;
    return table->bits;
}

static void strike(uint64_t *restrict fitting, const Table *table, const Row *row) {
    const uint64_t *restrict bits = table->bits + row->offset;
    for (int w = row->first, end = row->end; w < end; w++) fitting[w] &= ~*bits++;
}

static void strike_live_words(Fits *fits, int live, const Table *table, const Row *row) {
    const uint64_t *bits = table->bits + row->offset;
    for (const int *w = fits->live; w < fits->live + live; w++)
        if (*w >= row->first && *w < row->end) fits->fitting[*w] &= ~bits[*w - row->first];
}

int find_fitting(Fits *fits, const State *state, int item) {
    const Cover *cover = fits->cover;
    int first = fits->holders->start[item], count = fits->holders->start[item + 1] - first;
    Table *table = &fits->tables[item];
    if (!table->bits && !make_table(fits, table, fits->holders->options + first, count)) return -1;
    const Openness *openness = openness_of(cover, state);
    uint64_t *fitting = fits->fitting;
    int words = count / 64 + 1, live = 0, struck = 0;
    memset(fitting, 0xFF, (size_t)words * sizeof *fitting);
    fitting[words - 1] = ((uint64_t)1 << count % 64) - 1;
    const Row *end = table->rows + table->count;
    for (const Row *row = table->rows; row < end; row++)
        if (row->item >= cover->cells && state->rooms[row->item - cover->cells] <= 0)
            strike(fitting, table, row);
    /* Late in the search few pieces are left, and most words are empty by now. */
    for (int w = 0; w < words; w++) {
        fits->live[live] = w;
        live += fitting[w] != 0;
    }
    for (const Row *row = table->rows; row < end; row++) {
        if (row->item >= cover->cells || openness[row->item] != COVERED) continue;
        if (2 * live > row->end - row->first) strike(fitting, table, row);
        else strike_live_words(fits, live, table, row);
        struck += smaller(2 * live, row->end - row->first);
    }
    fits->work += (uint64_t)(4 * table->count + struck / 2);
    return words;
}
