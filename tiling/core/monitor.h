/* The C side of a Monitor, for a search that runs to its end in one call.
 *
 * Count work with `monitor_due`, and call `monitor_tick` when it says so. Once a tick fails, the
 * search should unwind. */
#pragma once

#include "owner.h"

typedef struct {
    Reporter reporter;
    int64_t interval, countdown;
    bool stopped;
} Monitor;

static inline bool monitor_due(Monitor *monitor, int64_t work) {
    return (monitor->countdown -= work) <= 0;
}

static inline bool monitor_tick(Monitor *monitor, uint64_t count) {
    monitor->countdown = monitor->interval;
    monitor->stopped = monitor->stopped || !monitor->reporter(count);
    return !monitor->stopped;
}
