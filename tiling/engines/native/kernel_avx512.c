#include "sweep.h"

#ifdef HAS_X86_KERNELS
#include <immintrin.h>

#define KERNEL avx512_kernel
#define TARGET __attribute__((target("avx512f,avx512bw,avx512vbmi2,bmi,bmi2,popcnt")))
#define VECTOR_BYTES 64
#include "kernel.h"
#endif
