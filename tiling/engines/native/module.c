/* The module tiling.engines._native, and the cover that its searches share. */
#include "binding.h"
#include "sweep.h"

static void free_cover(Cover *cover) {
    free(cover->bounds);
    free(cover->start);
    free(cover->entries);
    free(cover);
}

static void destroy_cover(PyObject *capsule) { free_cover(PyCapsule_GetPointer(capsule, "cover")); }

bool fail(const char *message) {
    if (!PyErr_Occurred()) PyErr_SetString(PyExc_ValueError, message);
    return false;
}

static bool read_bounds(Cover *cover, PyObject *quotas) {
    for (int item = 0; item < cover->items; item++) {
        Bounds *bounds = &cover->bounds[item];
        *bounds = (Bounds){1, 1};
        if (item < cover->cells) continue;
        PyObject *pair = PyTuple_GetItem(quotas, item - cover->cells);
        if (!PyArg_Parse(pair, "(ii)", &bounds->least, &bounds->most)) return false;
        if (bounds->least < 0 || bounds->most < bounds->least) return fail("bad bounds");
    }
    return true;
}

static bool read_options(Cover *cover, PyObject *options) {
    int count = 0;
    for (int option = 0; option < cover->options; option++) {
        PyObject *items = PyTuple_GetItem(options, option);
        for (Py_ssize_t i = 0, size = PyTuple_Size(items); i < size; i++) {
            long item = PyLong_AsLong(PyTuple_GetItem(items, i));
            if (item < 0 || item >= (i ? cover->items : cover->cells)) return fail("bad item");
            if (i && cover->entries[count - 1].item == item) cover->entries[count - 1].amount++;
            else cover->entries[count++] = (Entry){(int)item, 1};
        }
        cover->start[option + 1] = count;
    }
    return true;
}

static PyObject *new_cover(PyObject *Py_UNUSED(module), PyObject *args) {
    int cells, longest;
    PyObject *quotas, *options;
    if (!PyArg_ParseTuple(args, "iO!O!i", &cells, &PyTuple_Type, &quotas, &PyTuple_Type, &options,
                          &longest))
        return NULL;
    Py_ssize_t entries = 0;
    for (Py_ssize_t option = 0; option < PyTuple_Size(options); option++) {
        Py_ssize_t size = PyTuple_Size(PyTuple_GetItem(options, option));
        if (size < 1 || (entries += size) > INT32_MAX / 4) return fail("bad option"), NULL;
    }
    Cover *cover = calloc(1, sizeof *cover);
    if (!cover) return PyErr_NoMemory();
    cover->cells = cells;
    cover->items = cells + (int)PyTuple_Size(quotas);
    cover->options = (int)PyTuple_Size(options);
    cover->longest_solution = longest;
    PyObject *capsule = NULL;
    if (!ALLOCATE(cover->bounds, cover->items) || !ALLOCATE(cover->start, cover->options + 1) ||
        !ALLOCATE(cover->entries, entries))
        PyErr_NoMemory();
    else if (read_bounds(cover, quotas) && read_options(cover, options))
        capsule = PyCapsule_New(cover, "cover", destroy_cover);
    if (!capsule) free_cover(cover);
    return capsule;
}

const Cover *cover_for(PyObject *capsule, Py_ssize_t weights) {
    const Cover *cover = PyCapsule_GetPointer(capsule, "cover");
    return cover && (cover->options == weights || fail("one weight per option")) ? cover : NULL;
}

PyObject *wrap_search(void *search, const char *name, PyCapsule_Destructor destroy,
                      PyObject *cover) {
    if (!search) return PyErr_NoMemory();
    PyObject *capsule = PyCapsule_New(search, name, destroy);
    if (capsule) PyCapsule_SetContext(capsule, Py_NewRef(cover));
    return capsule;
}

void release_cover(PyObject *search) { Py_DecRef(PyCapsule_GetContext(search)); }

static PyObject *pruned(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *capsule;
    const char *weights;
    Py_ssize_t length;
    if (!PyArg_ParseTuple(args, "Oy#", &capsule, &weights, &length)) return NULL;
    const Cover *cover = cover_for(capsule, length);
    PyObject *result = cover ? PyBytes_FromStringAndSize(NULL, length) : NULL;
    if (!result || prune(cover, memcpy(PyBytes_AsString(result), weights, (size_t)length)))
        return result;
    Py_DECREF(result);
    return PyErr_NoMemory();
}

static PyMethodDef cover_methods[] = {
    {"pruned", pruned, METH_VARARGS, NULL},
    {"cover", new_cover, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {
    .m_base = PyModuleDef_HEAD_INIT,
    .m_name = "tiling.engines._native",
    .m_doc = "The inner loops of the bitset, dlx and sweep engines.",
    .m_methods = cover_methods,
};

PyMODINIT_FUNC PyInit__native(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddFunctions(module, dlx_methods) ||
                   PyModule_AddFunctions(module, sweep_methods) ||
                   PyModule_AddFunctions(module, bitset_methods) ||
                   PyModule_AddIntMacro(module, STATES_PER_BUCKET)))
        Py_CLEAR(module);
    return module;
}
