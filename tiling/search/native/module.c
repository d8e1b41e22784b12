/* The module tiling.search._native; _native.pyi has its signatures. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "beam.h"

enum { WIDEST = 1 << 24 };

static void destroy(PyObject *capsule) {
    beam_free(PyCapsule_GetPointer(capsule, "beam"));
    Py_DecRef(PyCapsule_GetContext(capsule));
}

static int as_beam(PyObject *capsule, Beam **beam) {
    return (*beam = PyCapsule_GetPointer(capsule, "beam")) != NULL;
}

/* A beam that has been started. */
static int as_started(PyObject *capsule, Beam **beam) {
    if (as_beam(capsule, beam) && !(*beam)->count) PyErr_SetString(PyExc_ValueError, "not started");
    return !PyErr_Occurred();
}

static PyObject *create(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *cover_capsule;
    Py_ssize_t memory;
    if (!PyArg_ParseTuple(args, "On", &cover_capsule, &memory)) return NULL;
    const Cover *cover = PyCapsule_GetPointer(cover_capsule, "cover");
    if (!cover) return NULL;
    Beam *beam;
    Py_BEGIN_ALLOW_THREADS
    beam = beam_new(cover, (size_t)memory);
    Py_END_ALLOW_THREADS
    if (!beam) return PyErr_NoMemory();
    PyObject *capsule = PyCapsule_New(beam, "beam", destroy);
    if (capsule) PyCapsule_SetContext(capsule, Py_NewRef(cover_capsule));
    else beam_free(beam);
    return capsule;
}

static PyObject *restart(PyObject *Py_UNUSED(module), PyObject *args) {
    Beam *beam;
    const char *rewards;
    Py_ssize_t length;
    unsigned long long seed;
    int noise;
    if (!PyArg_ParseTuple(args, "O&y#Ki", as_beam, &beam, &rewards, &length, &seed, &noise))
        return NULL;
    if ((size_t)length != (size_t)beam->cover->items * sizeof(int))
        return PyErr_Format(PyExc_ValueError, "one reward per item");
    if (beam_restart(beam, (const int *)(const void *)rewards, seed, noise)) Py_RETURN_NONE;
    beam->count = 0;
    return PyErr_NoMemory();
}

static PyObject *advance(PyObject *Py_UNUSED(module), PyObject *args) {
    Beam *beam;
    int width, count;
    if (!PyArg_ParseTuple(args, "O&i", as_started, &beam, &width)) return NULL;
    if (width < 1 || width > WIDEST) return PyErr_Format(PyExc_ValueError, "bad width");
    Py_BEGIN_ALLOW_THREADS
    count = beam_advance(beam, width);
    Py_END_ALLOW_THREADS
    if (count < 0) return beam->count = 0, PyErr_NoMemory();
    return Py_BuildValue("iiK", count, state_at(beam, beam->states, 0)->empty,
                         (unsigned long long)(beam->work + beam->fits.work));
}

static PyObject *solution(PyObject *Py_UNUSED(module), PyObject *capsule) {
    Beam *beam;
    if (!as_started(capsule, &beam)) return NULL;
    PyObject *options = PyList_New(0);
    for (Move move = beam->last_move; options && move.option >= 0;
         move = beam->moves[move.parent]) {
        PyObject *option = PyLong_FromLong(move.option);
        if (!option || PyList_Append(options, option)) Py_CLEAR(options);
        Py_XDECREF(option);
    }
    return options;
}

/* Steals the value. On an error the dictionary is cleared away. */
static void put(PyObject **dictionary, int item, PyObject *value) {
    PyObject *key = PyLong_FromLong(item);
    if (!key || !value || PyDict_SetItem(*dictionary, key, value)) Py_CLEAR(*dictionary);
    Py_XDECREF(key);
    Py_XDECREF(value);
}

static PyObject *pieces(PyObject *Py_UNUSED(module), PyObject *capsule) {
    Beam *beam;
    if (!as_beam(capsule, &beam)) return NULL;
    PyObject *facts = PyDict_New();
    for (int item = 0; facts && item < beam->cover->items; item++) {
        if (!is_piece(beam, item)) continue;
        int options = beam->holders.start[item + 1] - beam->holders.start[item];
        put(&facts, item, Py_BuildValue("iL", options, (long long)mean_outline(beam, item)));
    }
    return facts;
}

static PyObject *left_over(PyObject *Py_UNUSED(module), PyObject *capsule) {
    Beam *beam;
    if (!as_started(capsule, &beam)) return NULL;
    PyObject *means = PyDict_New();
    for (int item = 0; means && item < beam->cover->items; item++) {
        if (!is_piece(beam, item)) continue;
        int64_t total = 0;
        for (int s = 0; s < beam->count; s++)
            total += still_needed(beam->cover, state_at(beam, beam->states, s), item);
        put(&means, item, PyFloat_FromDouble((double)total / beam->count));
    }
    return means;
}

static PyMethodDef methods[] = {
    {"beam", create, METH_VARARGS, NULL},
    {"beam_pieces", pieces, METH_O, NULL},
    {"beam_restart", restart, METH_VARARGS, NULL},
    {"beam_advance", advance, METH_VARARGS, NULL},
    {"beam_solution", solution, METH_O, NULL},
    {"beam_left_over", left_over, METH_O, NULL},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {
    .m_base = PyModuleDef_HEAD_INIT,
    .m_name = "tiling.search._native",
    .m_doc = "The inner loop of the beam search for a first solution.",
    .m_methods = methods,
};

PyMODINIT_FUNC PyInit__native(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module && PyModule_AddIntMacro(module, FULLY_OPEN)) Py_CLEAR(module);
    return module;
}
