/* Lets a long search run without the GIL and still report progress and hear Ctrl-C.
 *
 * Between pulse_begin and pulse_end, count work with pulse_due, and call pulse_beat when it says
 * so. Once a beat fails, a Python exception is set and the search should unwind. */
#ifndef TILING_PULSE_H
#define TILING_PULSE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    PyObject *callback; /* takes one integer, whose meaning is the search's own */
    PyThreadState *thread;
    int64_t interval, countdown;
    bool stopped;
} Pulse;

static inline Pulse pulse_begin(PyObject *callback, int64_t interval) {
    return (Pulse){callback, PyEval_SaveThread(), interval, interval, false};
}

static inline bool pulse_due(Pulse *pulse, int64_t work) { return (pulse->countdown -= work) <= 0; }

static inline bool pulse_beat(Pulse *pulse, uint64_t value) {
    if (pulse->stopped) return false;
    PyEval_RestoreThread(pulse->thread);
    PyObject *reply = NULL;
    if (PyErr_CheckSignals() == 0)
        reply = PyObject_CallFunction(pulse->callback, "K", (unsigned long long)value);
    pulse->stopped = reply == NULL;
    Py_XDECREF(reply);
    pulse->thread = PyEval_SaveThread();
    pulse->countdown = pulse->interval;
    return !pulse->stopped;
}

/* Takes the GIL back. False if an exception is set. */
static inline bool pulse_end(Pulse *pulse) {
    PyEval_RestoreThread(pulse->thread);
    return !pulse->stopped;
}

#endif
