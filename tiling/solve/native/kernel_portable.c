#include "sweep.h"

#define KERNEL portable_kernel
#define KERNEL_NAME "portable"
#define TARGET
#define VECTOR_BYTES 16
#include "kernel.h"
