/* From a box and one of its boards to a table of columns. */

#include "design.h"

#include <stdlib.h>
#include <string.h>

enum { PIECE, SIZE, CELLS }; /* the fields of a packed option */

BitBox *box_new(const int32_t *packed, size_t length, int cells, int pieces) {
    BitBox *box = NEW(BitBox);
    if (!box) return NULL;
    box->cells = cells, box->pieces = pieces;
    if (!OWN(box, box->packed, length) || !OWN(box, box->starts, length / (CELLS + 1)) ||
        !OWN(box, box->first_option, cells))
        return owner_free(box), NULL;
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
    if (!OWN(table, table->rows, words * stride) ||
        !OWN(table, table->live, words * ((size_t)table->area + 3)))
        return false;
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
    int32_t *item_of;
    if (!OWN(table, item_of, box->cells)) return false;
    size_t room = number_cells(table, box, board, item_of) + 1;
    if (!OWN(table, table->options, room) || !OWN(table, table->least, table->items) ||
        !OWN(table, table->option_items, room * ((size_t)box->largest + 1)) ||
        !OWN(table, table->most, table->items))
        return false;
    for (int item = 0; item < table->items; item++) {
        table->least[item] = item < table->area ? 1 : least[item - table->area];
        table->most[item] = item < table->area ? 1 : most[item - table->area];
    }
    find_options(table, box, item_of, most);
    return fill_columns(table) && (drop_blockers(table), true);
}

bool box_count(const BitBox *box, const uint8_t *board, const int32_t *least, const int32_t *most,
               QuickCount *counted) {
    Table *table = NEW(Table);
    if (!table) return false;
    bool answered = table_init(table, box, board, least, most) && count_solutions(table, counted);
    return owner_free(table), answered;
}

bool box_estimate(const BitBox *box, const uint8_t *board, const int32_t *least,
                  const int32_t *most, double *bits, size_t *options) {
    Table *table = NEW(Table);
    if (!table) return false;
    bool answered = table_init(table, box, board, least, most) && estimate_solutions(table, bits);
    *options = table->count;
    return owner_free(table), answered;
}
