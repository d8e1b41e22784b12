/* Adding an option to every set in a list. Most sets fail, at random, so neither version branches.
 */
#include "meet.h"
#include "processor.h"

static size_t filter_portably(const Entry *entries, size_t count, const Test *test, Entry *passed) {
    const Test t = *test;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        Entry sum = entries[i] + t.uses;
        passed[kept] = sum;
        kept += !(((sum ^ entries[i] ^ t.uses) & t.carries) | ((sum & t.tested) ^ t.wanted));
    }
    return kept;
}

#ifdef HAS_X86_KERNELS
#include <immintrin.h>

/* For each choice of lanes, the permutation that brings them to the front. */
static uint32_t fronts[1 << LANES][LANES];

__attribute__((target("avx2,popcnt"))) static size_t filter_avx2(const Entry *entries, size_t count,
                                                                 const Test *test, Entry *passed) {
    __m256i uses = _mm256_set1_epi32((int)test->uses),
            carries = _mm256_set1_epi32((int)test->carries);
    __m256i tested = _mm256_set1_epi32((int)test->tested),
            wanted = _mm256_set1_epi32((int)test->wanted);
    size_t kept = 0;
    for (size_t i = 0; i < count; i += LANES) {
        __m256i before = _mm256_loadu_si256((const void *)(entries + i));
        __m256i sum = _mm256_add_epi32(before, uses);
        __m256i faults = ((sum ^ before ^ uses) & carries) | ((sum & tested) ^ wanted);
        __m256i fine = _mm256_cmpeq_epi32(faults, _mm256_setzero_si256());
        unsigned lanes = (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(fine));
        lanes &= (1u << (count - i < LANES ? count - i : LANES)) - 1;
        __m256i front = _mm256_loadu_si256((const void *)fronts[lanes]);
        _mm256_storeu_si256((void *)(passed + kept), _mm256_permutevar8x32_epi32(sum, front));
        kept += (size_t)__builtin_popcount(lanes);
    }
    return kept;
}

/* Called with the interpreter's lock held, so the table is filled once, before any search. */
Filter *choose_filter(bool avx2) {
    static atomic_bool filled;
    for (Window lanes = 0; !filled && lanes < 1 << LANES; lanes++) {
        uint32_t *front = fronts[lanes];
        EACH_BIT (lane, lanes) *front++ = (uint32_t)lane;
    }
    filled = true;
    return avx2 ? filter_avx2 : filter_portably;
}

#else

Filter *choose_filter(bool avx2) {
    (void)avx2;
    return filter_portably;
}

#endif
