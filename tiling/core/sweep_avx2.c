#include "sweep.h"

#ifdef HAS_X86_KERNELS
#define KERNEL avx2_kernel
#define TARGET __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define VECTOR_BYTES 32
#include "sweep_kernel.h"
#endif
