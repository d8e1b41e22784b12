/* Which instructions this x86-64 processor has: `processor_has(AVX2)`.
 *
 * It asks the processor itself, because with Zig `__builtin_cpu_supports` is always false. */
#pragma once

#if defined(__x86_64__) && defined(__GNUC__)
#define HAS_X86_KERNELS

#include <cpuid.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef enum {
    POPCNT = 1,
    AVX2 = 2,       /* with BMI and BMI2 */
    AVX512 = 4,     /* with BW and VBMI2 */
    QUICK_PEXT = 8, /* before Zen 3, AMD's takes hundreds of cycles */
    FEATURES_KNOWN = 16,
} Feature;

static inline bool has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

static inline unsigned processor_features(void) {
    enum { YMM_SAVED = 0x06, ZMM_SAVED = 0xE6, ZEN_3 = 0x19 };
    unsigned a, b, c, d, version, saved, features = FEATURES_KNOWN;
    __cpuid(1, version, b, c, d);
    if (c & bit_POPCNT) features |= POPCNT;
    if (!has_all(c, bit_POPCNT | bit_AVX | bit_OSXSAVE)) return features;
    /* Wide registers are of use only if the system saves them between threads. */
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!__get_cpuid_count(7, 0, &a, &b, &c, &d)) return features;
    if (!has_all(saved, YMM_SAVED) || !has_all(b, bit_AVX2 | bit_BMI | bit_BMI2)) return features;
    features |= AVX2;
    if (has_all(saved, ZMM_SAVED) && has_all(b, bit_AVX512F | bit_AVX512BW) && c & bit_AVX512VBMI2)
        features |= AVX512;
    __cpuid(0, a, b, c, d);
    unsigned family = (version >> 8 & 0xF) + (version >> 20 & 0xFF);
    return b == signature_INTEL_ebx || family >= ZEN_3 ? features | QUICK_PEXT : features;
}

/* Quick enough for an inner loop. */
static inline bool processor_has(Feature feature) {
    static atomic_uint known;
    unsigned features = atomic_load_explicit(&known, memory_order_relaxed);
    if (!features) atomic_store(&known, features = processor_features());
    return features & feature;
}

#endif
