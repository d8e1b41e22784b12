/* tiling.design._native: the questions of table.h as Python functions, typed in _native.pyi. */

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <stdlib.h>

#include "table.h"

#define CAPSULE "tiling.design.box"

enum { MOST_ITEMS = 1 << 20, DEEPEST = 4096, MOST_KINDS = 128 };

typedef struct {
    const BitBox *box;
    const uint8_t *board;
    const int32_t *least, *most;
} Question;

static void release(PyObject *capsule) {
    BitBox *box = PyCapsule_GetPointer(capsule, CAPSULE);
    box_free(box);
    free(box);
}

static PyObject *prepare(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *bytes;
    Py_ssize_t size;
    int cells, pieces;
    if (!PyArg_ParseTuple(arguments, "y#ii", &bytes, &size, &cells, &pieces)) return NULL;
    const int32_t *packed = (const void *)bytes;
    size_t length = (size_t)size / sizeof *packed;
    if (cells < 1 || cells > MOST_ITEMS || pieces < 1 || pieces > MOST_ITEMS ||
        !box_valid(packed, length, cells, pieces))
        return PyErr_Format(PyExc_ValueError, "malformed options");
    BitBox *box = malloc(sizeof *box);
    if (!box) return PyErr_NoMemory();
    PyObject *capsule = box_init(box, packed, length, cells, pieces)
                            ? PyCapsule_New(box, CAPSULE, release)
                            : PyErr_NoMemory();
    if (!capsule) {
        box_free(box);
        free(box);
    }
    return capsule;
}

static bool in_range(const Question *question) {
    int area = 0;
    for (int at = 0; at < (question->box->cells + 7) / 8; at++)
        area += __builtin_popcount(question->board[at]);
    for (int piece = 0; piece < question->box->pieces; piece++)
        if (question->least[piece] < 0 || question->least[piece] > question->most[piece])
            return false;
    return area <= DEEPEST;
}

/* An `O&` converter, from the tuple (box, board, least, most). */
static int read_question(PyObject *tuple, void *result) {
    PyObject *capsule;
    const char *board, *least, *most;
    Py_ssize_t board_size, least_size, most_size;
    if (!PyArg_ParseTuple(tuple, "Oy#y#y#", &capsule, &board, &board_size, &least, &least_size,
                          &most, &most_size))
        return 0;
    const BitBox *box = PyCapsule_GetPointer(capsule, CAPSULE);
    if (!box) return 0;
    Question *question = result;
    *question = (Question){box, (const void *)board, (const void *)least, (const void *)most};
    if (board_size == (box->cells + 7) / 8 && least_size == most_size &&
        (size_t)most_size == (size_t)box->pieces * sizeof(int32_t) && in_range(question))
        return 1;
    PyErr_SetString(PyExc_ValueError, "malformed question");
    return 0;
}

static bool load(Table *table, const Question *question) {
    if (!table_init(table, question->box, question->board, question->least, question->most))
        return false;
    drop_blockers(table);
    return true;
}

static PyObject *count(PyObject *Py_UNUSED(module), PyObject *arguments) {
    Question question;
    long long limit, most_steps, keep;
    if (!PyArg_ParseTuple(arguments, "O&LLL", read_question, &question, &limit, &most_steps, &keep))
        return NULL;
    QuickCount counted = {.limit = limit, .most_steps = most_steps, .keep = keep};
    Table table;
    bool answered;
    Py_BEGIN_ALLOW_THREADS
    answered = load(&table, &question) && count_solutions(&table, &counted);
    table_free(&table);
    Py_END_ALLOW_THREADS
    PyObject *reply =
        !answered ? PyErr_NoMemory()
                  : Py_BuildValue("LLy#", (long long)counted.found, (long long)counted.steps,
                                  counted.listed ? (const char *)counted.listed : "",
                                  (Py_ssize_t)(counted.length * sizeof(int32_t)));
    free(counted.listed);
    return reply;
}

static PyObject *estimate(PyObject *Py_UNUSED(module), PyObject *arguments) {
    Question question;
    if (!PyArg_ParseTuple(arguments, "O&", read_question, &question)) return NULL;
    Table table;
    double bits = 0;
    bool answered;
    Py_BEGIN_ALLOW_THREADS
    answered = load(&table, &question) && estimate_solutions(&table, &bits);
    table_free(&table);
    Py_END_ALLOW_THREADS
    return answered ? Py_BuildValue("dL", bits, (long long)table.count) : PyErr_NoMemory();
}

static PyObject *shape_counts(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *bytes, *packed;
    Py_ssize_t size, packed_size;
    if (!PyArg_ParseTuple(arguments, "y#y#", &bytes, &size, &packed, &packed_size)) return NULL;
    const Shape *shapes = (const void *)packed;
    size_t length = (size_t)packed_size / sizeof *shapes, words = ((size_t)size + 7) / 8, kinds = 0;
    for (size_t n = 0; n < length; n++) {
        if (shapes[n].parent > n || shapes[n].kind >= MOST_KINDS)
            return PyErr_Format(PyExc_ValueError, "malformed shapes");
        if (shapes[n].kind >= kinds) kinds = shapes[n].kind + 1;
    }
    uint64_t *board = calloc(words + 1, sizeof *board);
    if (!board) return PyErr_NoMemory();
    for (size_t at = 0; at < (size_t)size; at++)
        board[at / 8] |= (uint64_t)(uint8_t)bytes[at] << at % 8 * 8;
    int32_t counts[MOST_KINDS] = {0};
    bool answered = count_shapes(board, words, shapes, length, counts);
    free(board);
    if (!answered) return PyErr_NoMemory();
    return PyBytes_FromStringAndSize((const char *)counts, (Py_ssize_t)(kinds * sizeof *counts));
}

static PyMethodDef methods[] = {
    {"prepare", prepare, METH_VARARGS, "A box, from its packed options."},
    {"count", count, METH_VARARGS,
     "A board's solutions, the steps taken, and the first solutions."},
    {"estimate", estimate, METH_VARARGS, "The estimate for a board in bits, and the steps taken."},
    {"shape_counts", shape_counts, METH_VARARGS, "How often each kind of shape fits on a board."},
    {0},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "tiling.design._native",
    .m_methods = methods,
};

PyMODINIT_FUNC PyInit__native(void) { return PyModuleDef_Init(&definition); }
