/* The links between nearby cells, and the slope that fills the board from one end. */
#include "beam.h"

/* A link's strength: for a neighbour, and for each path of two steps. */
enum { NEIGHBOUR = 7, TWO_STEPS = 2 };
enum { MOST_NEIGHBOURS = 12 }; /* of a cell that two steps may pass through */
/* The slope rises by this much with each link towards the far end of the board. */
static const double RISE = 12;

static int degree(Graph graph, int cell) { return graph.start[cell + 1] - graph.start[cell]; }

/* `strengths` is all zeros, before and after. */
static void link_cells(Links *links, int cells, Graph graph, int *strengths) {
    int count = 0, most = 1;
    for (int cell = 0; cell < cells; links->start[++cell] = count) {
        int first = count, total = 0;
        for (int n = graph.start[cell]; n < graph.start[cell + 1]; n++) {
            int near = graph.cells[n],
                steps = degree(graph, near) > MOST_NEIGHBOURS ? 0 : degree(graph, near);
            for (int step = -1; step < steps; step++) {
                int other = step < 0 ? near : graph.cells[graph.start[near] + step];
                if (other == cell) continue;
                if (!strengths[other]) links->links[count++].cell = other;
                strengths[other] += step < 0 ? NEIGHBOUR : TWO_STEPS;
            }
        }
        for (Link *link = links->links + first; link < links->links + count; link++) {
            total += link->strength = strengths[link->cell];
            strengths[link->cell] = 0;
        }
        most = larger(most, total);
    }
    for (int cell = 0; cell < cells; cell++) {
        int openness = 0;
        for (int l = links->start[cell]; l < links->start[cell + 1]; l++)
            openness += links->links[l].strength = links->links[l].strength * FULLY_OPEN / most;
        links->openness[cell] = (Openness)(degree(graph, cell) ? openness : UNPLACED);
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

bool links_init(Beam *beam, Graph graph) {
    Links *links = &beam->links;
    int cells = beam->cover->cells, *zeros, *queue;
    if (!OWN(beam, links->start, cells + 1) || !OWN(beam, links->openness, cells) ||
        !OWN(beam, links->slopes, cells) || !OWN(beam, links->inner, beam->cover->options) ||
        !OWN(beam, links->links, (size_t)graph.start[cells] * MOST_NEIGHBOURS) ||
        !OWN(beam, zeros, beam->cover->items) || !OWN(beam, queue, cells))
        return false;
    link_cells(links, cells, graph, zeros);
    sum_inner_links(links, beam->cover, &beam->holders, zeros);
    add_slopes(links, cells, zeros, queue);
    return true;
}
