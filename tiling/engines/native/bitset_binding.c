/* The bitset engine's functions for Python; _native.pyi has their signatures. */
#include "binding.h"
#include "bitset.h"

static void destroy(PyObject *capsule) {
    bitset_free(PyCapsule_GetPointer(capsule, "bitset"));
    release_cover(capsule);
}

static int as_bitset(PyObject *capsule, Bitset **search) {
    return (*search = PyCapsule_GetPointer(capsule, "bitset")) != NULL;
}

/* AVX-512 would gain little on sets this short, so it runs the AVX2 code. */
static int as_expander(PyObject *name, Expander **expander) {
    *expander = portable_expander;
#ifdef HAS_X86_KERNELS
    if (PyUnicode_CompareWithASCIIString(name, "portable")) *expander = avx2_expander;
#else
    (void)name;
#endif
    return true;
}

static PyObject *create(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *capsule;
    const uint8_t *weights;
    Py_ssize_t length;
    Expander *expander;
    int threads, shared_depth, rows;
    if (!PyArg_ParseTuple(args, "Oy#O&iii", &capsule, &weights, &length, as_expander, &expander,
                          &threads, &shared_depth, &rows))
        return NULL;
    const Cover *cover = cover_for(capsule, length);
    if (!cover) return NULL;
    if (cover->items > 1 << ITEM_BITS || cover->options > 1 << OPTION_BITS)
        return fail("too large a cover"), NULL;
    if (threads < 1 || (rows && threads > 1)) return fail("one thread lists"), NULL;
    return wrap_search(bitset_new(cover, weights, expander, threads, shared_depth, rows), "bitset",
                       destroy, capsule);
}

static PyObject *advance(PyObject *Py_UNUSED(module), PyObject *args) {
    Bitset *search;
    unsigned long long work, solutions = 0, nodes = 0;
    bool more;
    if (!PyArg_ParseTuple(args, "O&K", as_bitset, &search, &work)) return NULL;
    Py_BEGIN_ALLOW_THREADS
    more = bitset_advance(search, work);
    Py_END_ALLOW_THREADS
    for (int t = 0; t < search->threads; t++) {
        if (search->searchers[t].out_of_memory) return PyErr_NoMemory();
        solutions += search->searchers[t].solutions;
        nodes += search->searchers[t].nodes;
    }
    Py_ssize_t row_size = search->rules.cover->longest_solution * (Py_ssize_t)sizeof(int);
    return Py_BuildValue("y#iKKd", search->rows, search->row_count * row_size, !more, solutions,
                         nodes, bitset_fraction(search));
}

static PyObject *sample(PyObject *Py_UNUSED(module), PyObject *args) {
    Bitset *search;
    int walks;
    unsigned long long seed;
    TreeEstimate estimate;
    if (!PyArg_ParseTuple(args, "O&iK", as_bitset, &search, &walks, &seed)) return NULL;
    const Searcher *searcher = search->searchers;
    const Py_ssize_t depths = search->rules.cover->cells + 1;
    const uint64_t before = searcher->work;
    if (!ALLOCATE(estimate.log_nodes, depths)) return PyErr_NoMemory();
    Py_BEGIN_ALLOW_THREADS
    bitset_sample(search, walks, seed, &estimate);
    Py_END_ALLOW_THREADS
    PyObject *result = searcher->out_of_memory
                           ? PyErr_NoMemory()
                           : Py_BuildValue("ddy#K", estimate.log_work, estimate.log_solutions,
                                           estimate.log_nodes, depths * (Py_ssize_t)sizeof(double),
                                           (unsigned long long)(searcher->work - before));
    free(estimate.log_nodes);
    return result;
}

PyMethodDef bitset_methods[] = {
    {"bitset", create, METH_VARARGS, NULL},
    {"bitset_advance", advance, METH_VARARGS, NULL},
    {"bitset_sample", sample, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
