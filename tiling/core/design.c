/* From a box and one of its boards to a table of columns. */

#include "design.h"

#include <stdlib.h>
#include <string.h>

enum { PIECE, SIZE, CELLS }; /* the fields of a packed option */

BitBox *box_new(const int32_t *packed, size_t length, int cells, int pieces) {
    BitBox *box = malloc(sizeof *box);
    if (!box) return NULL;
    *box = (BitBox){
        .cells = cells,
        .pieces = pieces,
        .packed = calloc(length + 1, sizeof(int32_t)),
        .starts = calloc(length / (CELLS + 1) + 1, sizeof(int32_t)),
        .first_option = calloc((size_t)cells + 1, sizeof(int32_t)),
    };
    if (!box->packed || !box->starts || !box->first_option) return box_free(box), NULL;
    memcpy(box->packed, packed, length * sizeof(int32_t));
    int32_t count = 0;
    int cell = 0;
    for (size_t at = 0; at < length; at += CELLS + (size_t)packed[at + SIZE]) {
        while (cell <= packed[at + CELLS]) box->first_option[cell++] = count;
        box->starts[count++] = (int32_t)at;
        if (packed[at + SIZE] > box->largest) box->largest = packed[at + SIZE];
    }
    while (cell <= cells) box->first_option[cell++] = count;
    return box;
}

void box_free(BitBox *box) {
    free(box->packed);
    free(box->starts);
    free(box->first_option);
    free(box);
}

/* Gives each cell its item, or -1. Returns how many options start on the board. */
static size_t number_cells(Table *table, const BitBox *box, const uint8_t *board,
                           int32_t *item_of) {
    size_t starting = 0;
    for (int cell = 0; cell < box->cells; cell++) {
        bool present = board[cell / 8] >> cell % 8 & 1;
        item_of[cell] = present ? table->area++ : -1;
        if (present) starting += (size_t)(box->first_option[cell + 1] - box->first_option[cell]);
    }
    table->items = table->area + box->pieces;
    return starting;
}

/* Every option is written, and kept if it fits: a branch here would be a coin toss. */
static void find_options(Table *table, const BitBox *box, const int32_t *item_of,
                         const int32_t *most) {
    int32_t *items = table->option_items;
    for (int cell = 0; cell < box->cells; cell++) {
        if (item_of[cell] < 0) continue;
        for (int32_t n = box->first_option[cell]; n < box->first_option[cell + 1]; n++) {
            const int32_t *option = box->packed + box->starts[n];
            int32_t size = option[SIZE], signs = most[option[PIECE]] - 1;
            for (int i = 0; i < size; i++) signs |= items[i] = item_of[option[CELLS + i]];
            items[size] = table->area + option[PIECE];
            table->options[table->count] = (Option){items, size, n};
            table->count += signs >= 0;
            items += signs >= 0 ? size + 1 : 0;
        }
    }
}

static bool fill_columns(Table *table) {
    size_t stride = (size_t)table->items + 1, words = table->words = (table->count + 63) / 64;
    table->rows = calloc(words * stride + 1, sizeof(uint64_t));
    table->live = malloc((words * ((size_t)table->area + 3) + 1) * sizeof(Word));
    if (!table->rows || !table->live) return false;
    for (size_t w = 0; w < words; w++) {
        table->live[w] = (Word){0, table->rows + w * stride};
        table->rows[w * stride + stride - 1] = w * 64;
    }
    for (size_t n = 0; n < table->count; n++) {
        Option option = table->options[n];
        uint64_t *row = table->rows + n / 64 * stride, bit = UINT64_C(1) << n % 64;
        table->live[n / 64].bits |= bit;
        for (int i = 0; i <= option.size; i++) row[option.items[i]] |= bit;
    }
    return true;
}

static bool table_init(Table *table, const BitBox *box, const uint8_t *board, const int32_t *least,
                       const int32_t *most) {
    *table = (Table){0};
    int32_t *item_of = malloc((size_t)box->cells * sizeof(int32_t));
    if (!item_of) return false;
    size_t room = number_cells(table, box, board, item_of) + 1;
    table->options = malloc(room * sizeof(Option));
    table->option_items = malloc(room * ((size_t)box->largest + 1) * sizeof(int32_t));
    table->least = malloc((size_t)table->items * sizeof(int32_t));
    table->most = malloc((size_t)table->items * sizeof(int32_t));
    bool allocated = table->options && table->option_items && table->least && table->most;
    if (allocated) {
        for (int item = 0; item < table->items; item++) {
            table->least[item] = item < table->area ? 1 : least[item - table->area];
            table->most[item] = item < table->area ? 1 : most[item - table->area];
        }
        find_options(table, box, item_of, most);
    }
    free(item_of);
    if (!allocated || !fill_columns(table)) return false;
    drop_blockers(table);
    return true;
}

static void table_free(Table *table) {
    free(table->least);
    free(table->most);
    free(table->options);
    free(table->live);
    free(table->rows);
    free(table->option_items);
}

bool box_count(const BitBox *box, const uint8_t *board, const int32_t *least, const int32_t *most,
               QuickCount *counted) {
    Table table;
    bool answered = table_init(&table, box, board, least, most) && count_solutions(&table, counted);
    table_free(&table);
    return answered;
}

bool box_estimate(const BitBox *box, const uint8_t *board, const int32_t *least,
                  const int32_t *most, double *bits, size_t *options) {
    Table table;
    bool answered = table_init(&table, box, board, least, most) && estimate_solutions(&table, bits);
    *options = table.count;
    table_free(&table);
    return answered;
}
