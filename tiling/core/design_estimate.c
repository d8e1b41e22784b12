/* Estimates the logarithm of a board's number of solutions, without a search.
 *
 * Each live option gets a share: the chance that a random solution holds it. The shares of an
 * item's options must sum to the item's uses, so they are scaled to do so, item after item
 * (Sinkhorn's iteration). That tends to the shares of greatest entropy, and this entropy, with
 * Bethe's correction for options that exclude each other, is the estimate.
 *
 * It is far too high, but by much the same for all boards of one set of pieces, and its cost does
 * not grow with the count. That is enough to tell which of two boards has fewer solutions. */

#include "design.h"

#include <math.h>
#include <stdlib.h>

enum { SCALING_ROUNDS = 8 };

/* Lists each item's live options, from members[starts[item]] on. False if it needs more. */
static bool list_members(const Table *table, uint32_t *members, size_t *starts) {
    size_t length = starts[0] = 0;
    for (int item = 0; item < table->items; item++) {
        for (const Word *word = table->live; word < table->live + table->words; word++)
            for (uint64_t bits = word->bits & word->row[item]; bits; bits &= bits - 1)
                members[length++] = (uint32_t)option_at(table, word->row, bits);
        starts[item + 1] = length;
        if (length - starts[item] < (size_t)table->least[item]) return false;
    }
    return true;
}

/* Four sums at once, since an addition takes several cycles. */
static double total_share(const double *shares, const uint32_t *member, const uint32_t *end) {
    double sums[4] = {0};
    for (; end - member >= 4; member += 4)
        for (int i = 0; i < 4; i++) sums[i] += shares[member[i]];
    for (; member < end; member++) sums[0] += shares[*member];
    return sums[0] + sums[1] + sums[2] + sums[3];
}

/* Scales the shares, and returns the scaling's part of the entropy, in nats. */
static double balance(const Table *table, const uint32_t *members, const size_t *starts,
                      double *shares) {
    double nats = 0;
    for (int turn = 0; turn < SCALING_ROUNDS; turn++) {
        for (int item = table->items - 1; item >= 0; item--) {
            int uses = table->least[item];
            if (!uses || uses != table->most[item]) continue;
            const uint32_t *first = members + starts[item], *end = members + starts[item + 1];
            double total = total_share(shares, first, end);
            if (!(total > 0)) return -INFINITY; /* shares vanish only when the sums cannot be met */
            double factor = uses / total;
            if (turn > 0 && turn < SCALING_ROUNDS - 1)
                factor *= sqrt(factor); /* overshooting converges sooner */
            for (const uint32_t *member = first; member < end; member++) shares[*member] *= factor;
            nats -= uses * log(factor);
        }
    }
    return nats;
}

/* Bethe's term is (1 - p) log(1 - p) + p for each cell of an option; this series is close. */
static double exclusion(double share) {
    double p = share < 1 ? share : 1;
    return p * p * (1.0 / 2 + p * (1.0 / 6 + p * p / 3));
}

static double entropy(const Table *table, const uint32_t *members, const size_t *starts,
                      double *shares) {
    for (size_t n = 0; n < table->count; n++)
        shares[n] = (double)(table->live[n / 64].bits >> n % 64 & 1);
    double nats = balance(table, members, starts, shares);
    for (size_t n = 0; n < table->count; n++)
        nats += shares[n] + table->options[n].size * exclusion(shares[n]);
    return nats;
}

bool estimate_solutions(Table *table, double *bits) {
    size_t entries = 1;
    for (size_t n = 0; n < table->count; n++) entries += (size_t)table->options[n].size + 1;
    uint32_t *members;
    size_t *starts;
    double *shares;
    if (!OWN(table, members, entries) || !OWN(table, starts, table->items) ||
        !OWN(table, shares, table->count))
        return false;
    bool possible = list_members(table, members, starts);
    *bits = possible ? entropy(table, members, starts, shares) / log(2) : -INFINITY;
    return true;
}
