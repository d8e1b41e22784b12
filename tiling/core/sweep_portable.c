#include "sweep.h"

#define KERNEL portable_kernel
#define TARGET
#define VECTOR_BYTES 16
#include "sweep_kernel.h"
