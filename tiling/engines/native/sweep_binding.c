/* The sweep engine's functions for Python; _native.pyi has their signatures. */
#include "binding.h"
#include "sweep.h"

typedef struct {
    const char *name;
    Kernel *kernel;
} NamedKernel;

/* The kernels that this processor can run, best first; returns how many. */
static int list_kernels(NamedKernel kernels[3]) {
    int count = 0;
#ifdef HAS_X86_KERNELS
    if (processor_has(AVX512)) kernels[count++] = (NamedKernel){"avx512", avx512_kernel};
    if (processor_has(AVX2)) kernels[count++] = (NamedKernel){"avx2", avx2_kernel};
#endif
    kernels[count++] = (NamedKernel){"portable", portable_kernel};
    return count;
}

static PyObject *kernel_names(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args)) {
    NamedKernel kernels[3];
    int count = list_kernels(kernels);
    PyObject *names = PyList_New(count);
    while (names && count--)
        PyList_SetItem(names, count, PyUnicode_FromString(kernels[count].name));
    return names;
}

static int as_kernel(PyObject *name, Kernel **kernel) {
    NamedKernel kernels[3];
    for (int k = list_kernels(kernels); k--;)
        if (!PyUnicode_CompareWithASCIIString(name, kernels[k].name))
            return (*kernel = kernels[k].kernel) != NULL;
    return fail("no such kernel");
}

static void destroy(PyObject *capsule) {
    sweep_free(PyCapsule_GetPointer(capsule, "sweep"));
    release_cover(capsule);
}

static int as_sweep(PyObject *capsule, Sweep **sweep) {
    return (*sweep = PyCapsule_GetPointer(capsule, "sweep")) != NULL;
}

static bool read_order(PyObject *cells, int count, int *order) {
    int *seen = order + count;
    for (int level = 0; level < count; level++) {
        PyObject *number = PyTuple_GetItem(cells, level);
        long cell = number ? PyLong_AsLong(number) : -1;
        if (cell < 0 || cell >= count || seen[cell]++) return fail("an order has each cell once");
        order[level] = (int)cell;
    }
    return true;
}

static PyObject *create(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *capsule, *cells, *result = NULL;
    const uint8_t *weights;
    Py_ssize_t length;
    Kernel *kernel;
    Settings settings = {0};
    int mode, *order;
    unsigned long long seed, memory;
    if (!PyArg_ParseTuple(args, "Oy#O!O&(iiiiiipppKK)", &capsule, &weights, &length, &PyTuple_Type,
                          &cells, as_kernel, &kernel, &mode, &settings.value_words,
                          &settings.digit_bits, &settings.threads, &settings.bucket_bits,
                          &settings.beam, &settings.by_states, &settings.keep_quotas,
                          &settings.spills, &seed, &memory))
        return NULL;
    settings.mode = (Mode)mode;
    settings.seed = seed;
    settings.memory = memory;
    const Cover *cover = cover_for(capsule, length);
    if (!cover) return NULL;
    if (!ALLOCATE(order, 2 * cover->cells)) return PyErr_NoMemory();
    if (read_order(cells, cover->cells, order))
        result = wrap_search(sweep_new(cover, weights, order, settings, kernel), "sweep", destroy,
                             capsule);
    free(order);
    return result;
}

static PyObject *layout(PyObject *Py_UNUSED(module), PyObject *capsule) {
    Sweep *sweep;
    if (!as_sweep(capsule, &sweep)) return NULL;
    const Layout *laid = &sweep->layout;
    PyObject *shifts = PyList_New(laid->quotas);
    for (int q = 0; shifts && q < laid->quotas; q++)
        PyList_SetItem(shifts, q,
                       PyLong_FromLong(laid->fields[q].word * 64 + laid->fields[q].shift));
    return Py_BuildValue("y#N", laid->root_key, (Py_ssize_t)laid->key_words * 8, shifts);
}

static bool has_level(const Sweep *sweep, int level) {
    return (0 <= level && level <= sweep->layout.cells) || fail("no such level");
}

/* Raises why records were lost, if any were. Such a sweep must not go on, nor be saved. */
static bool is_whole(const Sweep *sweep) {
    if (!sweep->failed) return true;
    errno = sweep->spill.error;
    if (errno && errno != ENOMEM) PyErr_SetFromErrno(PyExc_OSError);
    else PyErr_NoMemory();
    return false;
}

static PyObject *spill_to(PyObject *Py_UNUSED(module), PyObject *args) {
    Sweep *sweep;
    Py_ssize_t file;
    if (!PyArg_ParseTuple(args, "O&n", as_sweep, &sweep, &file)) return NULL;
    if (!sweep->wants_file) return fail("no file is wanted"), NULL;
    sweep->wants_file = false;
    if (spill_open(sweep, file)) sweep_make_room(sweep);
    else sweep->failed = true;
    return is_whole(sweep) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *add(PyObject *Py_UNUSED(module), PyObject *args) {
    Sweep *sweep;
    int level;
    const char *records;
    Py_ssize_t length;
    if (!PyArg_ParseTuple(args, "O&iy#", as_sweep, &sweep, &level, &records, &length) ||
        !has_level(sweep, level))
        return NULL;
    Word record[sweep->record_words];
    for (size_t at = 0; at + sizeof record <= (size_t)length; at += sizeof record) {
        memcpy(record, records + at, sizeof record);
        if (!key_is_valid(&sweep->layout, level, record)) return fail("not a state"), NULL;
        sweep_add(sweep, level, record);
    }
    sweep_make_room(sweep);
    return is_whole(sweep) ? PyBool_FromLong(sweep->wants_file) : NULL;
}

static PyObject *advance(PyObject *Py_UNUSED(module), PyObject *args) {
    Sweep *sweep;
    unsigned long long nodes;
    bool more;
    if (!PyArg_ParseTuple(args, "O&K", as_sweep, &sweep, &nodes)) return NULL;
    Py_BEGIN_ALLOW_THREADS
    more = sweep_advance(sweep, nodes);
    Py_END_ALLOW_THREADS
    if (!is_whole(sweep)) return NULL;
    size_t size =
        sweep->pool.used + sweep->spill.page_count * sweep->spill.page_words * sizeof(Word);
    nodes = 0;
    for (int t = 0; t < sweep->settings.threads; t++) nodes += sweep->workers[t].nodes;
    return Py_BuildValue("iiiniK", !more, (int)sweep->overflowed, sweep->wants_file,
                         (Py_ssize_t)size, sweep->lowest, nodes);
}

static PyObject *results(PyObject *Py_UNUSED(module), PyObject *capsule) {
    Sweep *sweep;
    if (!as_sweep(capsule, &sweep)) return NULL;
    int64_t count = sweep_held(sweep, sweep->layout.cells);
    PyObject *records = PyBytes_FromStringAndSize(NULL, count * sweep->record_words * 8);
    if (records) sweep_take_results(sweep, PyBytes_AsString(records));
    return records;
}

static PyObject *records(PyObject *Py_UNUSED(module), PyObject *args) {
    Sweep *sweep;
    int level, first, end;
    if (!PyArg_ParseTuple(args, "O&ii", as_sweep, &sweep, &level, &first) ||
        !has_level(sweep, level))
        return NULL;
    const int buckets = 1 << sweep->settings.bucket_bits;
    if (first < 0 || first >= buckets) return fail("no such bucket"), NULL;
    size_t size = 0, enough = sweep->settings.memory / 32;
    for (end = first; end < buckets && size <= enough; end++)
        size += bucket_size(sweep, level, end) * (size_t)sweep->record_words * sizeof(Word);
    PyObject *copy = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)size);
    if (!copy) return NULL;
    char *next = PyBytes_AsString(copy);
    for (int bucket = first; bucket < end; bucket++)
        next = sweep_export(sweep, level, bucket, next);
    if (is_whole(sweep)) return Py_BuildValue("Ni", copy, end % buckets);
    Py_DECREF(copy);
    return NULL;
}

/* A trail's digits are option numbers plus 1, and the unused ones are 0. */
static void read_trail(const char *trail, int digit_bits, int digits, char *row) {
    for (size_t d = 0, bit = 0; d < (size_t)digits; d++, bit += (size_t)digit_bits) {
        Word bits = 0;
        for (size_t byte = (bit + (size_t)digit_bits - 1) / 8 + 1; byte-- > bit / 8;)
            bits = bits << 8 | (uint8_t)trail[byte];
        int option = (int)(bits >> bit % 8 & (((Word)1 << digit_bits) - 1)) - 1;
        memcpy(row + d * sizeof option, &option, sizeof option);
    }
}

static PyObject *trails(PyObject *Py_UNUSED(module), PyObject *args) {
    const char *found;
    Py_ssize_t length, size, offset;
    int digit_bits, digits;
    if (!PyArg_ParseTuple(args, "y#nnii", &found, &length, &size, &offset, &digit_bits, &digits))
        return NULL;
    if ((size - offset) * 8 < (Py_ssize_t)digit_bits * digits) return fail("a short trail"), NULL;
    Py_ssize_t row_size = digits * (Py_ssize_t)sizeof(int);
    PyObject *rows = PyBytes_FromStringAndSize(NULL, length / size * row_size);
    for (Py_ssize_t r = 0; rows && r < length / size; r++)
        read_trail(found + r * size + offset, digit_bits, digits,
                   PyBytes_AsString(rows) + r * row_size);
    return rows;
}

static PyObject *forecast(PyObject *Py_UNUSED(module), PyObject *capsule) {
    Sweep *sweep;
    double *log_costs;
    if (!as_sweep(capsule, &sweep)) return NULL;
    if (!ALLOCATE(log_costs, sweep->layout.cells + 1)) return PyErr_NoMemory();
    Forecast seen = sweep_forecast(sweep, log_costs);
    PyObject *result =
        Py_BuildValue("y#ddddii", log_costs, (Py_ssize_t)(sweep->layout.cells + 1) * 8,
                      seen.log_unmerged_cost, seen.log_most_states, seen.log_most_paths,
                      seen.probe_cost, seen.last_level, sweep->thinned);
    free(log_costs);
    return result;
}

PyMethodDef sweep_methods[] = {
    {"kernels", kernel_names, METH_NOARGS, NULL},
    {"sweep", create, METH_VARARGS, NULL},
    {"sweep_layout", layout, METH_O, NULL},
    {"sweep_add", add, METH_VARARGS, NULL},
    {"sweep_advance", advance, METH_VARARGS, NULL},
    {"sweep_spill_to", spill_to, METH_VARARGS, NULL},
    {"sweep_results", results, METH_O, NULL},
    {"sweep_records", records, METH_VARARGS, NULL},
    {"sweep_forecast", forecast, METH_O, NULL},
    {"trails", trails, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
