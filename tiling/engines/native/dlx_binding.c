/* The dlx engine's functions for Python; _native.pyi has their signatures. */
#include "binding.h"
#include "dlx.h"

static void destroy(PyObject *capsule) {
    dlx_free(PyCapsule_GetPointer(capsule, "dlx"));
    release_cover(capsule);
}

static int as_dlx(PyObject *capsule, Dlx **dlx) {
    return (*dlx = PyCapsule_GetPointer(capsule, "dlx")) != NULL;
}

static PyObject *create(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *capsule;
    const uint8_t *weights;
    Py_ssize_t length;
    if (!PyArg_ParseTuple(args, "Oy#", &capsule, &weights, &length)) return NULL;
    const Cover *cover = cover_for(capsule, length);
    return cover ? wrap_search(dlx_new(cover, weights), "dlx", destroy, capsule) : NULL;
}

static PyObject *advance(PyObject *Py_UNUSED(module), PyObject *args) {
    Dlx *dlx;
    long long steps;
    unsigned long long updates;
    Rows rows = {0};
    if (!PyArg_ParseTuple(args, "O&LKi", as_dlx, &dlx, &steps, &updates, &rows.capacity))
        return NULL;
    size_t row_size = (size_t)dlx->cover->longest_solution * sizeof(int);
    if (!(rows.options = malloc((size_t)rows.capacity * row_size + 1))) return PyErr_NoMemory();
    Py_BEGIN_ALLOW_THREADS
    steps = dlx_advance(dlx, steps, updates, &rows);
    Py_END_ALLOW_THREADS
    PyObject *result =
        Py_BuildValue("y#LiKKKKd", rows.options, (Py_ssize_t)((size_t)rows.count * row_size), steps,
                      dlx->finished, dlx->solutions, dlx->placements, dlx->dead_ends, dlx->updates,
                      dlx_fraction(dlx));
    free(rows.options);
    return result;
}

static PyObject *position(PyObject *Py_UNUSED(module), PyObject *capsule) {
    Dlx *dlx;
    if (!as_dlx(capsule, &dlx)) return NULL;
    PyObject *path = PyList_New(dlx->depth);
    for (int depth = 0; path && depth < dlx->depth; depth++)
        PyList_SetItem(path, depth, PyLong_FromLong(dlx->frames[depth].option));
    const Frame *frame = &dlx->frames[dlx->depth];
    return Py_BuildValue("Nii", path, frame->item, frame->ways);
}

static PyObject *dive(PyObject *Py_UNUSED(module), PyObject *args) {
    Dlx *dlx;
    unsigned long long seed;
    double log_updates, log_solutions;
    if (!PyArg_ParseTuple(args, "O&K", as_dlx, &dlx, &seed)) return NULL;
    Py_BEGIN_ALLOW_THREADS
    dlx_dive(dlx, seed, &log_updates, &log_solutions);
    Py_END_ALLOW_THREADS
    return Py_BuildValue("ddK", log_updates, log_solutions, dlx->updates);
}

PyMethodDef dlx_methods[] = {
    {"dlx", create, METH_VARARGS, NULL},
    {"dlx_advance", advance, METH_VARARGS, NULL},
    {"dlx_position", position, METH_O, NULL},
    {"dlx_dive", dive, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
