/* The inner loops of the sliding puzzles. Each has a plain twin in Python. */
#include "module.h"

static PyMethodDef functions[] = {
    {"explore_blocks", explore_blocks, METH_VARARGS, "Breadth-first search of sliding blocks."},
    {"build_pattern", build_pattern, METH_VARARGS, "One pattern database."},
    {"search_tiles", search_tiles, METH_VARARGS, "One round of IDA* over numbered tiles."},
    {NULL, NULL, 0, NULL},
};

static struct PyModuleDef definition = {
    .m_base = PyModuleDef_HEAD_INIT,
    .m_name = "tiling.motion._native",
    .m_methods = functions,
};

PyMODINIT_FUNC PyInit__native(void) { return PyModule_Create(&definition); }
