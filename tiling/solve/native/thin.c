/* Thinning turns the sweep into an estimator. A state is kept with a probability in step with its
 * weight, and a survivor's weight is divided by that probability, so every sum stays unbiased. */
#include "sweep.h"

size_t thin(Worker *worker, size_t count) {
    Sweep *sweep = worker->sweep;
    size_t width = (size_t)sweep->record_words, kept = 0;
    Word *values = worker->table + sweep->layout.key_words;
    double heaviest = -INFINITY, total = 0, states = 0, most_states = -INFINITY;
    for (size_t r = 0; r < count; r++) {
        heaviest = fmax(heaviest, as_double(values[r * width + LOG_PATHS]));
        most_states = fmax(most_states, as_double(values[r * width + LOG_STATES]));
    }
    for (size_t r = 0; r < count; r++) {
        total += exp2(as_double(values[r * width + LOG_PATHS]) - heaviest);
        states += exp2(as_double(values[r * width + LOG_STATES]) - most_states);
    }
    Survey *survey = &sweep->surveys[sweep->level];
    survey->log_paths = log_sum(survey->log_paths, heaviest + log2(total));
    survey->log_states = log_sum(survey->log_states, most_states + log2(states));
    if (count <= (size_t)sweep->settings.beam) return count;

    sweep->thinned = true;
    double log_threshold = heaviest + log2(total / sweep->settings.beam);
    double credit = random_share(&worker->random);
    for (size_t r = 0; r < count; r++) {
        Word *value = values + r * width;
        double log_chance = fmin(0, as_double(value[LOG_PATHS]) - log_threshold);
        if ((credit += exp2(log_chance)) < 1) continue;
        credit -= 1;
        value[LOG_PATHS] = as_word(as_double(value[LOG_PATHS]) - log_chance);
        value[LOG_STATES] = as_word(as_double(value[LOG_STATES]) - log_chance);
        memmove(worker->table + kept++ * width, worker->table + r * width, width * sizeof(Word));
    }
    return kept;
}

/* Rough costs in nanoseconds, measured with AVX-512. They only rank plans and size parts. */
static const double PER_STATE = 6, PER_CHILD = 3.5, PER_OPTION_CHECKED = 1.8, PER_BATCH = 250;

Forecast sweep_forecast(const Sweep *sweep, double *log_costs) {
    const Layout *layout = &sweep->layout;
    Forecast forecast = {-INFINITY, -INFINITY, -INFINITY, 25.0 * layout->options};
    double log_cost = -INFINITY, log_quota_states = 0;
    for (int quota = 0; quota < layout->quotas; quota++)
        log_quota_states += log2(layout->bounds[quota].most + 1.0);
    for (int level = 0; level < layout->cells; level++) {
        Survey survey = sweep->surveys[level];
        const Level *here = &layout->levels[level], *next = here + 1;
        int checked = layout->levels[next->horizon].first_option - next->first_option;
        double batch = PER_BATCH * layout->key_words + PER_OPTION_CHECKED * checked;
        double child = PER_CHILD * sqrt(layout->key_words) + batch / BATCH;
        double log_each = log2(PER_STATE * sqrt(layout->key_words) + survey.fanout * child);
        /* A thinned run misses most merges, but there are only so many different keys. */
        double log_states = fmin(survey.log_states, here->frontier + log_quota_states);
        log_costs[level] = log_cost = log_sum(log_cost, log_states + log_each);
        forecast.log_unmerged_cost = log_sum(forecast.log_unmerged_cost, survey.log_paths + log_each);
        forecast.log_most_states = fmax(forecast.log_most_states, log_states);
        forecast.log_most_paths = fmax(forecast.log_most_paths, survey.log_paths);
        if (survey.log_states > -INFINITY)
            forecast.probe_cost += 3 * batch + 3 * fmin(exp2(log_states), sweep->settings.beam) * exp2(log_each);
    }
    log_costs[layout->cells] = log_cost;
    return forecast;
}
