/* The functions of tiling.motion._native. _native.pyi says what they take. */
#ifndef TILING_MOTION_MODULE_H
#define TILING_MOTION_MODULE_H

#include "monitor.h"

PyObject *explore_blocks(PyObject *module, PyObject *arguments);
PyObject *build_pattern(PyObject *module, PyObject *arguments);
PyObject *search_tiles(PyObject *module, PyObject *arguments);

#endif
