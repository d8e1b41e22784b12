/* The shape of the board, as far as the cover shows it: cells that share many options are close. */
#include "beam.h"

enum {
    MOST_LINKS = 32,      /* from one cell */
    MOST_PAIRS = 1 << 27, /* of cells in one option, to look at; past that, options are sampled */
    PLACED_SHARE = 8,     /* a cell on the board shares 1 in this many options with some other */
};
/* Of a cell's strongest tie: what its others must reach, and what is taken off each, so that
 * neighbours stand out from cells that are only near. */
static const double WEAKEST_TIE = 0.3, DISCOUNT = 0.25;
/* The slope rises by this much with each link towards the far end of the board. */
static const double RISE = 12;

typedef struct {
    int cell;
    double strength;
} Tie;

static int strongest_first(const void *first, const void *second) {
    const Tie *a = first, *b = second;
    return a->strength != b->strength ? (a->strength < b->strength ? 1 : -1) : a->cell - b->cell;
}

static int holder_count(const Holders *holders, int item) {
    return holders->start[item + 1] - holders->start[item];
}

/* The cells that share options with this one, strongest first; -1 if it has no place on the board.
 * Near an edge there are fewer options. The fourth root takes out as much of that as makes an edge
 * look like covered cells; and square roots, unlike powers, round alike on every machine. */
static int find_ties(const Cover *cover, const Holders *holders, int cell, int stride, int *shared,
                     Tie *ties) {
    int count = 0, sampled = 0, most = 0;
    for (int h = holders->start[cell]; h < holders->start[cell + 1]; h += stride, sampled++) {
        int option = holders->options[h];
        for (int e = cover->start[option]; e < cover->start[option + 1]; e++) {
            int other = cover->entries[e].item;
            if (other < cover->cells && other != cell && !shared[other]++)
                ties[count++].cell = other;
        }
    }
    for (Tie *tie = ties; tie < ties + count; tie++) {
        double both = (double)holder_count(holders, cell) * holder_count(holders, tie->cell);
        tie->strength = shared[tie->cell] / sqrt(sqrt(both));
        most = larger(most, shared[tie->cell]);
        shared[tie->cell] = 0;
    }
    qsort(ties, (size_t)count, sizeof *ties, strongest_first);
    return count && most < sampled / PLACED_SHARE ? -1 : count;
}

static int sampling_stride(const Cover *cover) {
    int64_t pairs = 0;
    for (int option = 0; option < cover->options; option++) {
        int64_t size = cover->start[option + 1] - cover->start[option];
        pairs += size * size;
    }
    return (int)(pairs / MOST_PAIRS) + 1;
}

static const Tie *tie_to(const Tie *ties, int cell) {
    for (int t = 0; t < MOST_LINKS && ties[t].strength > 0; t++)
        if (ties[t].cell == cell) return &ties[t];
    return NULL;
}

/* Two cells are linked if each is among the other's strongest ties. */
static void link_cells(Links *links, int cells, const Tie *strongest) {
    double most = 0;
    for (int cell = 0; cell < cells; cell++) {
        double total = 0;
        for (int t = 0; t < MOST_LINKS; t++) total += strongest[cell * MOST_LINKS + t].strength;
        most = total > most ? total : most;
    }
    int count = 0;
    for (int cell = 0; cell < cells; cell++) {
        for (int t = 0; t < MOST_LINKS; t++) {
            const Tie *tie = &strongest[cell * MOST_LINKS + t];
            const Tie *back = tie_to(&strongest[tie->cell * MOST_LINKS], cell);
            if (tie->strength <= 0 || !back) continue;
            int strength = (int)((tie->strength + back->strength) / 2 / most * (double)FULLY_OPEN);
            links->links[count++] = (Link){tie->cell, strength};
            links->openness[cell] = (Openness)(links->openness[cell] + strength);
        }
        links->start[cell + 1] = count;
    }
}

/* Breadth first over the links, from one cell. `queue` gets the cells reached; returns how many. */
static int measure_distances(const Links *links, int from, int *distances, int *queue) {
    int count = 0;
    distances[queue[count++] = from] = 1;
    for (int q = 0; q < count; q++)
        for (int l = links->start[queue[q]]; l < links->start[queue[q] + 1]; l++)
            if (!distances[links->links[l].cell])
                distances[queue[count++] = links->links[l].cell] = distances[queue[q]] + 1;
    return count;
}

static void add_slopes(Links *links, int cells, int *distances, int *queue) {
    for (int cell = 0; cell < cells; cell++) {
        if (distances[cell] || links->openness[cell] == UNPLACED) continue;
        int count = measure_distances(links, cell, distances, queue), end = queue[count - 1];
        for (int q = 0; q < count; q++) distances[queue[q]] = 0;
        measure_distances(links, end, distances, queue);
        int farthest = distances[queue[count - 1]];
        double rise = fmin(RISE, (double)HIGHEST_SLOPE / farthest);
        for (int q = 0; q < count; q++)
            links->slopes[queue[q]] = (Openness)(rise * (farthest - distances[queue[q]]));
    }
}

/* `strengths` is all zeros, before and after. */
static void sum_inner_links(Links *links, const Cover *cover, const Holders *holders,
                            int *strengths) {
    for (int cell = 0; cell < cover->cells; cell++) {
        const Link *first = links->links + links->start[cell];
        const Link *end = links->links + links->start[cell + 1];
        for (const Link *link = first; link < end; link++)
            strengths[link->cell] = link->cell > cell ? link->strength : 0;
        for (int h = holders->start[cell]; h < holders->start[cell + 1]; h++) {
            int option = holders->options[h], sum = 0;
            for (int e = cover->start[option]; e < cover->start[option + 1]; e++)
                sum += strengths[cover->entries[e].item];
            links->inner[option] += sum;
        }
        for (const Link *link = first; link < end; link++) strengths[link->cell] = 0;
    }
}

bool links_init(Links *links, const Cover *cover, const Holders *holders) {
    int cells = cover->cells, *zeros = NULL, *queue = NULL;
    Tie *ties = NULL, *strongest = NULL;
    bool allocated = ALLOCATE(links->start, cells + 1) && ALLOCATE(links->openness, cells) &&
                     ALLOCATE(links->slopes, cells) && ALLOCATE(links->links, cells * MOST_LINKS) &&
                     ALLOCATE(links->inner, cover->options) && ALLOCATE(zeros, cover->items) &&
                     ALLOCATE(queue, cells) && ALLOCATE(ties, cells) &&
                     ALLOCATE(strongest, cells * MOST_LINKS);
    if (allocated) {
        for (int cell = 0, stride = sampling_stride(cover); cell < cells; cell++) {
            int count = find_ties(cover, holders, cell, stride, zeros, ties);
            if (count < 0) links->openness[cell] = UNPLACED;
            for (int t = 0; t < smaller(count, MOST_LINKS); t++) {
                if (ties[t].strength < WEAKEST_TIE * ties[0].strength) break;
                double strength = ties[t].strength - DISCOUNT * ties[0].strength;
                strongest[cell * MOST_LINKS + t] = (Tie){ties[t].cell, strength};
            }
        }
        link_cells(links, cells, strongest);
        sum_inner_links(links, cover, holders, zeros);
        add_slopes(links, cells, zeros, queue);
    }
    free(zeros);
    free(queue);
    free(ties);
    free(strongest);
    return allocated;
}

void links_free(Links *links) {
    free(links->start);
    free(links->links);
    free(links->openness);
    free(links->slopes);
    free(links->inner);
}
