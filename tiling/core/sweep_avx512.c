#include "sweep.h"

#ifdef HAS_X86_KERNELS
#include <immintrin.h>

/* These releases of clang have a switch for 512-bit vectors, and Zig turns it off. */
#if __clang_major__ >= 18 && __clang_major__ <= 21 && !defined(__apple_build_version__)
#define WIDE ",evex512"
#else
#define WIDE
#endif

#define KERNEL avx512_kernel
#define TARGET __attribute__((target("avx512f,avx512bw,avx512vbmi2,bmi,bmi2,popcnt" WIDE)))
#define VECTOR_BYTES 64
#include "sweep_kernel.h"
#endif
