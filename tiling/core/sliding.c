/* Breadth-first search over the positions of sliding blocks; the twin of sliding/search.py.
 *
 * The tray is one row-major array with a wall all round, so a step is an addition. A piece lies
 * at the spot of its first cell. A position lists the spots kind by kind, ascending within a
 * kind, so that pieces of one kind are interchangeable.
 *
 * No parents are stored. Every move can be undone, so the parent of a position is its neighbour
 * that was reached first. */
#include "sliding_positions.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t first, end; /* the places of its kind in a position */
    size_t size;
    const Spot *offsets; /* of its cells from its spot */
} Block;

typedef struct {
    size_t pieces, spots, goals, stride;
    bool whole_moves;
    Block *blocks;
    const Spot *goal;       /* pairs: a piece of the wanted kind, and the wanted spot */
    uint8_t *taken;         /* per spot: a wall or a piece */
    uint8_t *queued;        /* per spot: in `reach` */
    Spot *reach;            /* where the lifted piece can go; its own spot first */
    Spot *position, *moved; /* the one being expanded, and one of its neighbours */
    Positions seen;
    size_t parent;
    SlidingStatus status;
    Monitor monitor;
} Search;

/* Told of each neighbour in `moved`; returns false to hear of no more. */
typedef bool Visitor(Search *search);

static void paint(Search *search, size_t piece, uint8_t value) {
    const Block block = search->blocks[piece];
    uint8_t *cells = search->taken + search->position[piece];
    for (size_t cell = 0; cell < block.size; cell++) cells[block.offsets[cell]] = value;
}

static bool fits(const Search *search, const Block *block, size_t spot) {
    uint8_t clash = search->queued[spot];
    for (size_t cell = 0; cell < block->size; cell++)
        clash |= search->taken[spot + block->offsets[cell]];
    return !clash;
}

/* Fills `reach` with the spots one move away, and returns its length. */
static size_t find_reach(Search *search, size_t piece) {
    const Block *block = &search->blocks[piece];
    size_t length = 1;
    search->reach[0] = search->position[piece];
    search->queued[search->reach[0]] = 1;
    paint(search, piece, 0);
    for (size_t next = 0; next < (search->whole_moves ? length : 1); next++) {
        size_t from = search->reach[next];
        const size_t around[] = {from - search->stride, from - 1, from + 1, from + search->stride};
        for (size_t way = 0; way < 4; way++)
            if (fits(search, block, around[way])) {
                search->queued[around[way]] = 1;
                search->reach[length++] = (Spot)around[way];
            }
    }
    paint(search, piece, 1);
    for (size_t next = 0; next < length; next++) search->queued[search->reach[next]] = 0;
    return length;
}

static void move_piece(Search *search, size_t piece, Spot spot) {
    const Block *block = &search->blocks[piece];
    Spot *moved = memcpy(search->moved, search->position, search->pieces * sizeof(Spot));
    for (; piece > block->first && moved[piece - 1] > spot; piece--)
        moved[piece] = moved[piece - 1];
    for (; piece + 1 < block->end && moved[piece + 1] < spot; piece++)
        moved[piece] = moved[piece + 1];
    moved[piece] = spot;
}

static void visit_neighbours(Search *search, size_t number, Visitor *visit) {
    positions_get(&search->seen, number, search->position);
    for (size_t piece = 0; piece < search->pieces; piece++) paint(search, piece, 1);
    bool wanted = true;
    for (size_t piece = 0; wanted && piece < search->pieces; piece++) {
        size_t length = find_reach(search, piece);
        for (size_t next = 1; wanted && next < length; next++) {
            move_piece(search, piece, search->reach[next]);
            wanted = visit(search);
        }
        size_t work = length * search->blocks[piece].size + (length - 1) * (search->pieces + 8);
        if (monitor_due(&search->monitor, (int64_t)work))
            wanted &= monitor_tick(&search->monitor, search->seen.count);
    }
    for (size_t piece = 0; piece < search->pieces; piece++) paint(search, piece, 0);
}

static bool at_goal(const Search *search, const Spot *position) {
    for (size_t goal = 0; goal < search->goals; goal++) {
        const Block *block = &search->blocks[search->goal[2 * goal]];
        size_t piece = block->first;
        while (piece < block->end && position[piece] != search->goal[2 * goal + 1]) piece++;
        if (piece == block->end) return false;
    }
    return search->goals > 0;
}

static bool enqueue(Search *search) {
    Addition addition = positions_add(&search->seen, search->moved);
    if (addition == NO_ROOM) search->status = FULL;
    else if (addition == ADDED && at_goal(search, search->moved)) search->status = FOUND;
    return search->status == SEARCHING;
}

static bool keep_earliest(Search *search) {
    size_t number = positions_find(&search->seen, search->moved);
    if (number < search->parent) search->parent = number;
    return true;
}

static bool running(const Search *search) {
    return search->status == SEARCHING && !search->monitor.stopped;
}

/* Returns how many of the positions seen are starts. */
static size_t explore(Search *search, const Spot *starts, size_t count) {
    for (size_t start = 0; start < count && running(search); start++) {
        memcpy(search->moved, starts + start * search->pieces, search->pieces * sizeof(Spot));
        enqueue(search);
    }
    size_t roots = search->seen.count;
    for (size_t next = 0; next < search->seen.count && running(search); next++)
        visit_neighbours(search, next, enqueue);
    if (running(search)) search->status = EXHAUSTED;
    return roots;
}

/* The positions from the last one seen back to a start. False when memory runs out. */
static bool trace_back(Search *search, size_t roots, SlidingReport *report) {
    for (search->parent = search->seen.count - 1; !search->monitor.stopped;) {
        size_t used = report->path_length * search->pieces;
        Spot *path = realloc(report->path, (used + search->pieces) * sizeof(Spot));
        if (!path) return false;
        report->path = path, report->path_length++;
        positions_get(&search->seen, search->parent, path + used);
        if (search->parent < roots) break;
        visit_neighbours(search, search->parent, keep_earliest);
    }
    return true;
}

static void read_kinds(Search *search, const Spot *kinds) {
    for (size_t first = 0; first < search->pieces; first += kinds[0], kinds += 2 + kinds[1])
        for (size_t piece = first; piece < first + kinds[0]; piece++)
            search->blocks[piece] = (Block){first, first + kinds[0], kinds[1], kinds + 2};
}

SlidingReport explore_blocks(Reporter reporter, const uint8_t *walls, size_t spots, size_t stride,
                             size_t pieces, const uint16_t *kinds, const uint16_t *goal,
                             size_t goals, const uint16_t *starts, size_t start_count,
                             bool whole_moves, uint64_t memory) {
    SlidingReport report = {.status = NO_MEMORY};
    Search *search = NEW(Search);
    if (!search) return report;
    *search = (Search){pieces, spots, goals, stride, whole_moves, .goal = goal};
    search->status = SEARCHING, search->monitor = (Monitor){reporter, 1 << 22, 1 << 22, false};
    if (OWN(search, search->blocks, pieces) && OWN(search, search->taken, spots) &&
        OWN(search, search->queued, spots) && OWN(search, search->reach, spots) &&
        OWN(search, search->position, pieces) && OWN(search, search->moved, pieces)) {
        memcpy(search->taken, walls, spots);
        read_kinds(search, kinds);
        search->seen = positions_new(pieces, spots, memory, &search->monitor);
        size_t roots = explore(search, starts, start_count);
        report.positions = search->seen.count;
        if (search->status == FULL || !report.positions || trace_back(search, roots, &report))
            report.status = search->status;
    }
    positions_free(&search->seen);
    return owner_free(search), report;
}
