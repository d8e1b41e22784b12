/* The module tiling.engines.meet._native; ../_native.pyi has its signatures. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "meet.h"

static void destroy(PyObject *capsule) { meet_free(PyCapsule_GetPointer(capsule, "meet")); }

static int as_meet(PyObject *capsule, Meet **meet) {
    return (*meet = PyCapsule_GetPointer(capsule, "meet")) != NULL;
}

static int as_form(PyObject *tuple, SetForm *form) {
    PyObject *slacks;
    if (!PyArg_ParseTuple(tuple, "iiIIIIO!ii", &form->bits, &form->digit_bits, &form->empty,
                          &form->carries, &form->singles, &form->needed, &PyTuple_Type, &slacks,
                          &form->least_spare_area, &form->most_spare_area))
        return false;
    form->slack_count = (int)PyTuple_Size(slacks);
    for (int n = 0; n < form->slack_count && n < MOST_FIELDS; n++) {
        Slack *slack = &form->slacks[n];
        if (!PyArg_ParseTuple(PyTuple_GetItem(slacks, n), "iii", &slack->shift, &slack->spare,
                              &slack->area))
            return false;
    }
    return true;
}

static PyObject *create(PyObject *Py_UNUSED(module), PyObject *args) {
    int cells, threads, avx2;
    PyObject *list, *capsule = NULL;
    SetForm form;
    if (!PyArg_ParseTuple(args, "iO!O&ip", &cells, &PyList_Type, &list, as_form, &form, &threads,
                          &avx2))
        return NULL;
    int count = (int)PyList_Size(list), read = 0;
    Move *moves = calloc((size_t)count + 1, sizeof *moves);
    int *first_cells = calloc((size_t)count + 1, sizeof *first_cells);
    for (; moves && first_cells && read < count; read++) {
        unsigned long long window;
        unsigned uses;
        if (!PyArg_ParseTuple(PyList_GetItem(list, read), "iKI", &first_cells[read], &window,
                              &uses))
            break;
        moves[read] = (Move){window, uses, (uint16_t)__builtin_popcountll(window), 0};
    }
    Meet *meet = moves && first_cells && read == count
                     ? meet_new(cells, moves, first_cells, count, &form, threads, avx2)
                     : NULL;
    if (meet && !(capsule = PyCapsule_New(meet, "meet", destroy))) meet_free(meet);
    free(moves);
    free(first_cells);
    return capsule || PyErr_Occurred() ? capsule : PyErr_NoMemory();
}

static PyObject *begin_pass(PyObject *Py_UNUSED(module), PyObject *args) {
    Meet *meet;
    const uint8_t *weights;
    Py_ssize_t length, memory;
    if (!PyArg_ParseTuple(args, "O&y#n", as_meet, &meet, &weights, &length, &memory)) return NULL;
    if (length != meet->move_count) return PyErr_Format(PyExc_ValueError, "one weight per move");
    meet_begin_pass(meet, weights, (size_t)memory);
    Py_RETURN_NONE;
}

static PyObject *begin_step(PyObject *Py_UNUSED(module), PyObject *args) {
    Meet *meet;
    int step, layer;
    if (!PyArg_ParseTuple(args, "O&ii", as_meet, &meet, &step, &layer)) return NULL;
    meet_begin_step(meet, (Step)step, layer); /* a want of room shows when it advances */
    Py_RETURN_NONE;
}

static PyObject *advance(PyObject *Py_UNUSED(module), PyObject *args) {
    Meet *meet;
    long long work;
    Status status;
    if (!PyArg_ParseTuple(args, "O&L", as_meet, &meet, &work)) return NULL;
    Py_BEGIN_ALLOW_THREADS
    status = meet_advance(meet, work);
    Py_END_ALLOW_THREADS
    if (meet->out_of_memory) return PyErr_NoMemory();
    unsigned long long nodes = 0, entries = 0;
    for (Worker *worker = meet->workers; worker < meet->workers + meet->threads; worker++) {
        nodes += worker->nodes, entries += worker->entries;
        worker->nodes = 0;
    }
    double chunks = chunk_count(&meet->layers[meet->layer]);
    return Py_BuildValue("iLKKdn", (int)status, work - meet->work_left, nodes, entries,
                         status == UNDER_WAY ? meet->next_chunk / chunks : 1.0,
                         (Py_ssize_t)meet->peak);
}

static PyObject *outlines(PyObject *Py_UNUSED(module), PyObject *args) {
    Meet *meet;
    int layer;
    if (!PyArg_ParseTuple(args, "O&i", as_meet, &meet, &layer)) return NULL;
    return PyLong_FromUnsignedLong(meet->layers[layer].count);
}

static PyObject *drop_lists(PyObject *Py_UNUSED(module), PyObject *args) {
    Meet *meet;
    int layer;
    if (!PyArg_ParseTuple(args, "O&i", as_meet, &meet, &layer)) return NULL;
    meet_drop_lists(meet, layer);
    Py_RETURN_NONE;
}

static PyObject *take_totals(PyObject *Py_UNUSED(module), PyObject *capsule) {
    Meet *meet;
    if (!as_meet(capsule, &meet)) return NULL;
    PyObject *list = PyList_New(0);
    for (Worker *worker = meet->workers; worker < meet->workers + meet->threads; worker++)
        for (int place = 0; list && place <= meet->places; place++) {
            Total *total = &worker->totals[place];
            if (!total->low && !total->high) continue;
            PyObject *entry = Py_BuildValue("iKK", place, (unsigned long long)total->low,
                                            (unsigned long long)total->high);
            if (!entry || PyList_Append(list, entry)) Py_CLEAR(list);
            Py_XDECREF(entry);
            *total = (Total){0, 0};
        }
    return list;
}

static PyMethodDef methods[] = {
    {"meet", create, METH_VARARGS, NULL},           {"begin_pass", begin_pass, METH_VARARGS, NULL},
    {"begin_step", begin_step, METH_VARARGS, NULL}, {"advance", advance, METH_VARARGS, NULL},
    {"outlines", outlines, METH_VARARGS, NULL},     {"drop_lists", drop_lists, METH_VARARGS, NULL},
    {"take_totals", take_totals, METH_O, NULL},     {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {
    .m_base = PyModuleDef_HEAD_INIT,
    .m_name = "tiling.engines.meet._native",
    .m_doc = "The inner loops of the meet engine.",
    .m_methods = methods,
};

PyMODINIT_FUNC PyInit__native(void) { return PyModule_Create(&definition); }
