#include "bitset.h"

#ifdef HAS_X86_KERNELS
#include <immintrin.h>

#define EXPANDER avx2_expander
#define TARGET __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define VECTOR_BYTES 32
#include "bitset_kernel.h"
#endif
