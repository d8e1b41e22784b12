/* Thinning turns the sweep into an estimator. Each state is kept by lot, and a survivor's weight is
 * divided by its chance, so every sum stays unbiased whatever the chances are. They only decide the
 * variance, which is least when they follow the work that a state leads to. */
#include "sweep.h"

/* Fitted on flat and solid puzzles, where they cut a probe's error to between a half and a fifth.
 */
static const double COVERED_PENALTY = 0.6, SCARCITY_PENALTY = 0.7;

static double higher(double a, double b) { return a > b ? a : b; }

static void count_options(Sweep *sweep, int first, int end, int change) {
    const Layout *layout = &sweep->layout;
    for (int option = first; option < end; option++)
        for (int t = 0; t < TAIL; t++) {
            int test = layout->tails[option][t] - layout->cells;
            if (test >= 0 && test < layout->tests)
                sweep->options_left[layout->test[test].quota] += change;
        }
}

bool thinning_init(Sweep *sweep) {
    const Layout *layout = &sweep->layout;
    if (!OWN(sweep, sweep->level_stats, layout->cells + 1) ||
        !OWN(sweep, sweep->bonuses, layout->quotas) ||
        !OWN(sweep, sweep->options_left, layout->quotas))
        return false;
    for (int level = 0; level <= layout->cells; level++)
        sweep->level_stats[level] = (LevelStats){-INFINITY, -INFINITY, 0};
    count_options(sweep, 0, layout->options, 1);
    return true;
}

/* For each piece that is used once: what a state loses by still needing it, if its options run out.
 */
static void rate_scarcity(Sweep *sweep) {
    const Layout *layout = &sweep->layout;
    int passed = larger(sweep->rated_options, layout->levels[sweep->level].first_option);
    count_options(sweep, sweep->rated_options, passed, -1);
    sweep->rated_options = passed;
    double mean = 0;
    int needed = 0;
    for (int quota = 0; quota < layout->globals; quota++) {
        bool single = layout->bounds[quota].least == 1 && layout->bounds[quota].most == 1;
        sweep->bonuses[quota] =
            single ? SCARCITY_PENALTY * log2(1.0 + sweep->options_left[quota]) : 0;
        mean += sweep->bonuses[quota];
        needed += single;
    }
    for (int quota = 0; quota < layout->globals; quota++)
        if (layout->bounds[quota].least == 1 && layout->bounds[quota].most == 1)
            sweep->bonuses[quota] -= mean / needed;
}

/* A state that has covered more cells ahead has less left to do. */
static double log_importance(const Sweep *sweep, const Word *record, double per_covered_cell) {
    const Layout *layout = &sweep->layout;
    double importance =
        as_double(record[layout->key_words + (sweep->settings.by_states ? LOG_STATES : LOG_PATHS)]);
    for (int w = 0; w < layout->key_words; w++)
        importance -= per_covered_cell * count_bits(record[w] & ~layout->quota_bits[w]);
    for (int quota = 0; quota < layout->globals; quota++) {
        Field field = layout->fields[quota];
        importance += sweep->bonuses[quota] * (int)(record[field.word] >> field.shift & 1);
    }
    return importance;
}

static size_t resample(Worker *worker, Word *records, size_t count, double *scratch) {
    Sweep *sweep = worker->sweep;
    size_t width = (size_t)sweep->record_words, kept = 0;
    double *logs = scratch, *sizes = scratch + count, highest = -INFINITY, total = 0;
    double growth = sweep->level ? sweep->log_most_states / sweep->level : 0;
    rate_scarcity(sweep);
    for (size_t r = 0; r < count; r++) {
        logs[r] =
            log_importance(sweep, records + r * width, COVERED_PENALTY * -higher(-1, -growth));
        highest = higher(highest, logs[r]);
    }
    for (size_t r = 0; r < count; r++) total += sizes[r] = exp2(logs[r] - highest);
    double threshold = total / sweep->settings.beam, log_threshold = highest + log2(threshold);
    double credit = random_share(&worker->random) * threshold;
    for (size_t r = 0; r < count; r++) {
        if ((credit += sizes[r] < threshold ? sizes[r] : threshold) < threshold) continue;
        credit -= threshold;
        Word *record = memmove(records + kept++ * width, records + r * width, width * sizeof(Word));
        for (int w = sweep->layout.key_words; w < sweep->layout.key_words + ESTIMATES; w++)
            record[w] = as_word(as_double(record[w]) + higher(0, log_threshold - logs[r]));
    }
    return kept;
}

static double log_total(const Word *first, size_t width, size_t count) {
    double highest = -INFINITY, total = 0;
    for (size_t r = 0; r < count; r++) highest = higher(highest, as_double(first[r * width]));
    for (size_t r = 0; r < count; r++) total += exp2(as_double(first[r * width]) - highest);
    return count ? highest + log2(total) : -INFINITY;
}

size_t thin(Worker *worker, size_t count) {
    Sweep *sweep = worker->sweep;
    size_t width = (size_t)sweep->record_words;
    Word *records = worker->table + width, *values = records + sweep->layout.key_words;
    if (count > (size_t)sweep->settings.beam) {
        double *scratch = malloc(2 * count * sizeof *scratch);
        if (!scratch) return !(sweep->failed = true);
        sweep->thinned = true;
        count = resample(worker, records, count, scratch);
        free(scratch);
    }
    LevelStats *stats = &sweep->level_stats[sweep->level];
    stats->log_paths = log_sum(stats->log_paths, log_total(values + LOG_PATHS, width, count));
    stats->log_states = log_sum(stats->log_states, log_total(values + LOG_STATES, width, count));
    sweep->log_most_states = higher(sweep->log_most_states, stats->log_states);
    return count;
}

SweepForecast sweep_forecast(const Sweep *sweep, SweepCosts per, double *log_costs) {
    const Layout *layout = &sweep->layout;
    SweepForecast forecast = {
        -INFINITY, -INFINITY, -INFINITY, per.option_set_up * layout->options, 0, sweep->thinned};
    double log_cost = -INFINITY, log_quota_states = 0;
    for (int quota = 0; quota < layout->globals; quota++)
        log_quota_states += log2(layout->bounds[quota].most + 1.0);
    int last = layout->cells;
    while (last > 0 && sweep->level_stats[last].log_states == -INFINITY) last--;
    for (int level = 0; level < layout->cells; level++) {
        LevelStats stats = sweep->level_stats[level];
        /* A sample that dies out early does not show that the search ends there. */
        if (sweep->thinned && level >= last && level + layout->window < layout->cells)
            stats = (LevelStats){sweep->level_stats[last].log_states,
                                 sweep->level_stats[last].log_paths, 1};
        const Level *here = &layout->levels[level], *next = here + 1;
        int checked = layout->levels[next->horizon].first_option - next->first_option;
        double batch = per.batch * layout->key_words + per.option_checked * checked;
        double child = per.child * sqrt(layout->key_words) + batch / (double)BATCH;
        double log_each = log2(per.state * sqrt(layout->key_words) + stats.fanout * child);
        /* A thinned run misses most merges, but there are only so many different keys. */
        double log_keys = here->frontier + log_quota_states;
        for (int quota = here->first_live; quota < here->entered; quota++)
            if (layout->last_level[quota] >= level)
                log_keys += log2(layout->bounds[quota].most + 1.0);
        double log_states = fmin(stats.log_states, log_keys);
        log_costs[level] = log_cost = log_sum(log_cost, log_states + log_each);
        forecast.log_unmerged_cost =
            log_sum(forecast.log_unmerged_cost, stats.log_paths + log_each);
        forecast.log_most_states = fmax(forecast.log_most_states, log_states);
        forecast.log_most_paths = fmax(forecast.log_most_paths, stats.log_paths);
        if (sweep->level_stats[level].log_states > -INFINITY)
            forecast.probe_cost +=
                batch + per.level_set_up +
                2 * fmin(exp2(log_states), sweep->settings.beam) * exp2(log_each);
    }
    log_costs[layout->cells] = log_cost;
    forecast.last_level = last;
    return forecast;
}
