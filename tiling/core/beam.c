/* The levels of the beam search; beam.h explains it. */
#include "beam.h"

enum {
    ROOT_WIDTH = 2048, /* most options of a scarce piece may be dead ends */
    SHUT_IN = FULLY_OPEN * 2 / 5,
    CHILDREN_PER_STATE = 3, /* kept for each place in a level, as some are repeats or dead ends */
    SCARCE_SHARE = 16,      /* a quota is scarce with this many times fewer options than a cell */
    WORK_PER_STATE = 200,   /* in nanoseconds, as is the next */
    WORK_PER_ENTRY = 4,
};

/* The finaliser of SplitMix64. */
static uint64_t mix(uint64_t word) {
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9u;
    word = (word ^ word >> 27) * 0x94D049BB133111EBu;
    return word ^ word >> 31;
}

/* Let a buffer hold at least `wanted` bytes; null if it cannot, and then it is gone. */
static void *grown(void *buffer, size_t *size, size_t wanted) {
    if (buffer && wanted <= *size) return buffer;
    void *larger_buffer = realloc(buffer, *size = wanted + wanted / 4 + 1);
    if (!larger_buffer) free(buffer);
    return larger_buffer;
}

#define RESERVE(name, bytes) (beam->name = grown(beam->name, &beam->name##_size, bytes))
#define SWAP(type, a, b)                                                                           \
    do {                                                                                           \
        type swapped = (a);                                                                        \
        (a) = (b), (b) = swapped;                                                                  \
    } while (0)

/* How many more uses of an item a state needs. */
static int still_needed(const Cover *cover, const State *state, int item) {
    if (item < cover->cells) return openness_of(cover, state)[item] != COVERED;
    Bounds bounds = cover->bounds[item];
    return larger(0, bounds.least - (bounds.most - state->rooms[item - cover->cells]));
}

/* Whether an item must be used, and is not a cell on the board. */
static bool is_piece(const Beam *beam, int item) {
    bool on_board = item < beam->cover->cells && beam->links.openness[item] != UNPLACED;
    return !on_board && beam->cover->bounds[item].least;
}

int beam_options(const Beam *beam, int item) {
    return beam->holders.start[item + 1] - beam->holders.start[item];
}

int64_t beam_mean_perimeter(const Beam *beam, int item) {
    const Cover *cover = beam->cover;
    int64_t total = 0;
    int first = beam->holders.start[item], end = beam->holders.start[item + 1];
    for (const int *option = beam->holders.options + first; option < beam->holders.options + end;
         option++) {
        total -= 2 * (int64_t)beam->links.inner[*option];
        for (int e = cover->start[*option]; e < cover->start[*option + 1]; e++) {
            int cell = cover->entries[e].item;
            if (cell < cover->cells && !is_piece(beam, cell)) total += FULLY_OPEN;
        }
    }
    return total / larger(end - first, 1);
}

/* ---- The best children ---- */

static bool is_worse(Child a, Child b) {
    if (a.score != b.score) return a.score < b.score;
    return a.choice.parent != b.choice.parent ? a.choice.parent > b.choice.parent
                                              : a.choice.option > b.choice.option;
}

static void replace_worst(Child *heap, int count, Child child) {
    int at = 0;
    for (int below; (below = 2 * at + 1) < count; at = below) {
        below += below + 1 < count && is_worse(heap[below + 1], heap[below]);
        if (!is_worse(heap[below], child)) break;
        heap[at] = heap[below];
    }
    heap[at] = child;
}

static void offer(Beam *beam, Child child) {
    Child *heap = beam->children;
    if (beam->child_count < beam->most_children) {
        int at = beam->child_count++;
        for (; at && is_worse(child, heap[(at - 1) / 2]); at = (at - 1) / 2)
            heap[at] = heap[(at - 1) / 2];
        heap[at] = child;
    } else if (is_worse(heap[0], child)) {
        replace_worst(heap, beam->child_count, child);
    }
}

static void sort_best_first(Child *heap, int count) {
    while (count-- > 1) {
        Child worst = heap[0];
        replace_worst(heap, count, heap[count]);
        heap[count] = worst;
    }
}

/* ---- One state ---- */

static int tightest_cell(const Beam *beam, const State *state) {
    const Cover *cover = beam->cover;
    const Openness *openness = openness_of(cover, state);
    Openness least = COVERED, *keys = beam->keys;
    for (int cell = 0; cell < cover->cells; cell++) {
        Openness own = openness[cell], slope = beam->links.slopes[cell];
        keys[cell] = (Openness)(own + (own < SHUT_IN || own == COVERED ? 0 : slope));
        least = keys[cell] < least ? keys[cell] : least;
    }
    int tightest = 0;
    while (keys[tightest] != least) tightest++;
    return tightest;
}

static int branching_item(const Beam *beam, const State *state) {
    for (int s = 0; s < beam->scarce_count; s++)
        if (still_needed(beam->cover, state, beam->scarce[s])) return beam->scarce[s];
    return tightest_cell(beam, state);
}

/* Offers the option's child, unless it would break a quota or leave too few cells for one. */
static bool try_option(Beam *beam, const State *state, Choice choice) {
    const Cover *cover = beam->cover;
    const Openness *openness = openness_of(cover, state);
    int64_t score = state->score + beam->links.inner[choice.option], spare = state->spare;
    int empty = state->empty, lacking = state->lacking;
    for (int e = cover->start[choice.option]; e < cover->start[choice.option + 1]; e++) {
        Entry entry = cover->entries[e];
        if (entry.item < cover->cells) {
            score += beam->rewards[entry.item];
            if (openness[entry.item] != UNPLACED) score += FULLY_OPEN / 2 - openness[entry.item];
            empty--;
            continue;
        }
        if (entry.amount > state->rooms[entry.item - cover->cells]) return false;
        int met = smaller(entry.amount, still_needed(cover, state, entry.item));
        score += (int64_t)met * beam->rewards[entry.item];
        spare += (int64_t)met * beam->areas[entry.item];
        lacking -= met;
    }
    beam->work += WORK_PER_ENTRY * (uint64_t)(state->empty - empty + 2);
    if (spare < (int64_t)CELL * (state->empty - empty) || (!empty && lacking)) return false;
    if (!empty) beam->last_choice = choice;
    score +=
        (int64_t)((mix(beam->seed + (uint64_t)choice.option) >> 32) * (uint64_t)beam->noise >> 32);
    offer(beam, (Child){score, choice});
    return true;
}

/* Returns how many children it has, or -1 when the machine has no more memory. */
static int expand(Beam *beam, const State *state, int number) {
    int item = branching_item(beam, state), children = 0;
    int words = find_fitting(&beam->fits, state, item);
    const int *options = beam->holders.options + beam->holders.start[item];
    int count = 0, *fitting = beam->fitting;
    for (int w = 0; w < words; w++)
        for (uint64_t bits = beam->fits.fitting[w]; bits; bits &= bits - 1)
            fitting[count++] = options[64 * w + __builtin_ctzll(bits)];
    /* These options lie far apart in memory. */
    for (int f = 0; f < count; f++) {
        const Entry *entries = beam->cover->entries + beam->cover->start[fitting[f]];
        __builtin_prefetch(entries);
        __builtin_prefetch(beam->cover->entries + beam->cover->start[fitting[f] + 1] - 1);
        __builtin_prefetch(beam->links.inner + fitting[f]);
    }
    for (int f = 0; f < count; f++)
        children += try_option(beam, state, (Choice){number, fitting[f]});
    beam->work += WORK_PER_STATE + (uint64_t)beam->cover->items / 3;
    return words < 0 ? -1 : children;
}

static void put_down(const Beam *beam, State *state, int option) {
    const Cover *cover = beam->cover;
    const Links *links = &beam->links;
    Openness *openness = openness_of(cover, state);
    for (int e = cover->start[option]; e < cover->start[option + 1]; e++) {
        Entry entry = cover->entries[e];
        if (entry.item >= cover->cells) {
            int met = smaller(entry.amount, still_needed(cover, state, entry.item));
            state->lacking -= met;
            state->spare += (int64_t)met * beam->areas[entry.item];
            state->rooms[entry.item - cover->cells] -= entry.amount;
            continue;
        }
        openness[entry.item] = COVERED;
        state->empty--;
        state->spare -= CELL;
        for (int l = links->start[entry.item]; l < links->start[entry.item + 1]; l++) {
            Openness *other = &openness[links->links[l].cell];
            *other = (Openness)(*other - (*other == COVERED ? 0 : links->links[l].strength));
        }
    }
}

static uint64_t hash_of(const Cover *cover, int option) {
    uint64_t hash = 0;
    for (const Entry *entry = cover->entries + cover->start[option];
         entry < cover->entries + cover->start[option + 1]; entry++)
        hash += mix((uint64_t)entry->item + 1) * (uint64_t)entry->amount;
    return hash;
}

/* ---- One level ---- */

static bool is_new(uint64_t *seen, size_t slots, uint64_t hash) {
    size_t slot = (size_t)((hash >> 32) * slots >> 32);
    for (; seen[slot]; slot = slot + 1 < slots ? slot + 1 : 0)
        if (seen[slot] == hash) return false;
    seen[slot] = hash;
    return true;
}

static bool begin_children(Beam *beam, int width) {
    beam->child_count = 0;
    beam->most_children = CHILDREN_PER_STATE * width;
    return RESERVE(children, (size_t)beam->most_children * sizeof(Child));
}

static int make_level(Beam *beam, int width) {
    int offered = beam->child_count, first_parent = beam->choice_count - beam->count, count = 0;
    size_t most = (size_t)smaller(width, offered), slots = 2 * (size_t)offered + 1;
    SWAP(Child *, beam->children, beam->chosen);
    SWAP(size_t, beam->children_size, beam->chosen_size);
    if (!begin_children(beam, width) || !RESERVE(next_states, most * beam->state_size) ||
        !RESERVE(choices, ((size_t)beam->choice_count + most) * sizeof(Choice)) ||
        !RESERVE(seen, slots * sizeof(uint64_t)))
        return -1;
    memset(beam->seen, 0, slots * sizeof(uint64_t));
    sort_best_first(beam->chosen, offered);
    for (int c = 0; c < offered && count < width && beam->last_choice.option < 0; c++) {
        Child child = beam->chosen[c];
        const State *parent = state_at(beam, beam->states, child.choice.parent - first_parent);
        uint64_t hash = parent->hash + hash_of(beam->cover, child.choice.option);
        if (!is_new(beam->seen, slots, hash)) continue;
        State *state = memcpy(state_at(beam, beam->next_states, count), parent, beam->state_size);
        state->score = child.score;
        state->hash = hash;
        put_down(beam, state, child.choice.option);
        int children = expand(beam, state, beam->choice_count);
        if (children < 0) return -1;
        if (children) beam->choices[beam->choice_count++] = child.choice, count++;
    }
    if (count) {
        SWAP(char *, beam->states, beam->next_states);
        SWAP(size_t, beam->states_size, beam->next_states_size);
        beam->count = count;
    }
    return count;
}

BeamReport beam_advance(Beam *beam, int width) {
    int states = make_level(beam, width);
    int empty = states < 0 ? 0 : state_at(beam, beam->states, 0)->empty;
    return (BeamReport){states, empty, beam->work + beam->fits.work};
}

int beam_solution(const Beam *beam, int *options) {
    int count = 0;
    for (Choice last = beam->last_choice; last.option >= 0; last = beam->choices[last.parent])
        options[count++] = last.option;
    return count;
}

double beam_left_over(const Beam *beam, int item) {
    int64_t total = 0;
    for (int s = 0; s < beam->count; s++)
        total += still_needed(beam->cover, state_at(beam, beam->states, s), item);
    return (double)total / beam->count;
}

static State *clear(const Beam *beam, State *state) {
    const Cover *cover = beam->cover;
    *state = (State){.spare = (int64_t)CELL * cover->cells, .empty = cover->cells};
    for (int item = cover->cells; item < cover->items; item++) {
        state->rooms[item - cover->cells] = cover->bounds[item].most;
        state->lacking += cover->bounds[item].least;
        state->spare -= (int64_t)cover->bounds[item].least * beam->areas[item];
    }
    memcpy(openness_of(cover, state), beam->links.openness,
           (size_t)cover->cells * sizeof(Openness));
    return state;
}

bool beam_restart(Beam *beam, const int *rewards, uint64_t seed, int noise) {
    const Cover *cover = beam->cover;
    memcpy(beam->rewards, rewards, (size_t)cover->items * sizeof *rewards);
    beam->seed = mix(seed);
    beam->noise = noise;
    if (!begin_children(beam, ROOT_WIDTH) || !RESERVE(states, beam->state_size) ||
        !RESERVE(choices, sizeof(Choice)))
        return false;
    beam->choices[0] = beam->last_choice = (Choice){0, -1};
    beam->count = beam->choice_count = 1;
    const State *root = clear(beam, state_at(beam, beam->states, 0));
    return !cover->cells || expand(beam, root, 0) >= 0;
}

/* ---- Setting up ---- */

static bool find_holders(Beam *beam, const Cover *cover) {
    Holders *holders = &beam->holders;
    int entries = cover->start[cover->options];
    if (!OWN(beam, holders->start, cover->items + 1) || !OWN(beam, holders->options, entries))
        return false;
    for (int e = 0; e < entries; e++) holders->start[cover->entries[e].item]++;
    for (int item = 0; item < cover->items; item++)
        holders->start[item + 1] += holders->start[item];
    for (int option = cover->options; option--;)
        for (int e = cover->start[option]; e < cover->start[option + 1]; e++)
            holders->options[--holders->start[cover->entries[e].item]] = option;
    return true;
}

/* An option's cells are shared out evenly among the uses that it makes of quotas. */
static void find_areas(Beam *beam) {
    const Cover *cover = beam->cover;
    for (int option = 0; option < cover->options; option++) {
        int64_t cells = 0, uses = 0;
        for (int e = cover->start[option]; e < cover->start[option + 1]; e++)
            *(cover->entries[e].item < cover->cells ? &cells : &uses) += cover->entries[e].amount;
        int area = (int)(uses ? cells * CELL / uses : 0);
        for (int e = cover->start[option]; e < cover->start[option + 1]; e++) {
            int item = cover->entries[e].item;
            bool first = beam->holders.options[beam->holders.start[item]] == option;
            beam->areas[item] = first ? area : smaller(area, beam->areas[item]);
        }
    }
}

static bool shuts_in_a_cell(Beam *beam, int option) {
    State *state = clear(beam, state_at(beam, beam->states, 0));
    put_down(beam, state, option);
    if (!state->empty) return false;
    int words = find_fitting(&beam->fits, state, tightest_cell(beam, state));
    while (words > 0 && !beam->fits.fitting[words - 1]) words--;
    return !words;
}

/* Such as the heptomino with a hole, which is of use only round a hole in the board. */
static bool is_scarce(Beam *beam, int item) {
    const int *start = beam->holders.start;
    int count = start[item + 1] - start[item];
    if (count < start[beam->cover->cells] / larger(beam->cover->cells, 1) / SCARCE_SHARE)
        return true;
    for (int sample = 0; sample < SCARCE_SHARE && count; sample++) {
        int holder = start[item] + (int)(mix((uint64_t)sample + 1) % (uint64_t)count);
        if (!shuts_in_a_cell(beam, beam->holders.options[holder])) return false;
    }
    return true;
}

Beam *beam_new(const Cover *cover, Graph graph, size_t table_memory) {
    Beam *beam = NEW(Beam);
    if (!beam) return NULL;
    beam->cover = cover;
    beam->last_choice.option = -1;
    size_t size = sizeof(State) + (size_t)(cover->items - cover->cells) * sizeof(int) +
                  (size_t)cover->cells * sizeof(Openness);
    beam->state_size = (size + 7) / 8 * 8;
    if (!find_holders(beam, cover) || !links_init(beam, graph) || !fits_init(beam, table_memory) ||
        !OWN(beam, beam->areas, cover->items) || !OWN(beam, beam->rewards, cover->items) ||
        !OWN(beam, beam->scarce, cover->items) || !OWN(beam, beam->fitting, cover->options) ||
        !OWN(beam, beam->keys, cover->cells) || !RESERVE(states, beam->state_size))
        return beam_free(beam), NULL;
    find_areas(beam);
    for (int item = 0; item < cover->items; item++)
        if (is_piece(beam, item) && is_scarce(beam, item))
            beam->scarce[beam->scarce_count++] = item;
    return beam;
}

void beam_free(Beam *beam) {
    drop_tables(&beam->fits);
    free(beam->states), free(beam->next_states), free(beam->children), free(beam->chosen);
    free(beam->seen), free(beam->choices), owner_free(beam);
}
