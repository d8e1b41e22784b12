/* What the files that speak to Python share. Each C object travels in a capsule. */
#ifndef TILING_BINDING_H
#define TILING_BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "cover.h"

extern PyMethodDef bitset_methods[], dlx_methods[], sweep_methods[];

/* Raises ValueError, unless an error is already set, and returns false. */
bool fail(const char *message);
/* The cover in a capsule, if `weights` has the right length for it. */
const Cover *cover_for(PyObject *capsule, Py_ssize_t weights);
/* A capsule for a search, which keeps its cover's capsule alive. */
PyObject *wrap_search(void *search, const char *name, PyCapsule_Destructor destroy,
                      PyObject *cover);
/* For a destructor: lets go of the cover. */
void release_cover(PyObject *search);

#endif
