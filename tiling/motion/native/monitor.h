/* The C side of a Monitor: a search runs without the GIL, yet reports progress and hears Ctrl-C.
 *
 * Between monitor_begin and monitor_end, count work with monitor_due, and call monitor_tick when it
 * says so. Once a tick fails, a Python exception is set and the search should unwind. */
#ifndef TILING_MOTION_MONITOR_H
#define TILING_MOTION_MONITOR_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    PyObject *callback; /* takes one integer, whose meaning is the search's own */
    PyThreadState *thread;
    int64_t interval, countdown;
    bool stopped;
} Monitor;

static inline Monitor monitor_begin(PyObject *callback, int64_t interval) {
    return (Monitor){callback, PyEval_SaveThread(), interval, interval, false};
}

static inline bool monitor_due(Monitor *monitor, int64_t work) {
    return (monitor->countdown -= work) <= 0;
}

static inline bool monitor_tick(Monitor *monitor, uint64_t value) {
    if (monitor->stopped) return false;
    PyEval_RestoreThread(monitor->thread);
    PyObject *reply = NULL;
    if (PyErr_CheckSignals() == 0)
        reply = PyObject_CallFunction(monitor->callback, "K", (unsigned long long)value);
    monitor->stopped = reply == NULL;
    Py_XDECREF(reply);
    monitor->thread = PyEval_SaveThread();
    monitor->countdown = monitor->interval;
    return !monitor->stopped;
}

/* Takes the GIL back. False if an exception is set. */
static inline bool monitor_end(Monitor *monitor) {
    PyEval_RestoreThread(monitor->thread);
    return !monitor->stopped;
}

#endif
