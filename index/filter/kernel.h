/* The filter's inner loops count bits, for which baseline x86-64 has no instruction. Each loop is
 * written once, as an OG_KERNEL_PART, and compiled twice: as it stands, and inside an
 * OG_FAST_KERNEL function that runs only if og_fast_kernels_run(). */
#ifndef OG_INDEX_FILTER_KERNEL_H
#define OG_INDEX_FILTER_KERNEL_H

#include <stdbool.h>
#include <stdint.h>

/* Times a byte, that byte eight times over. */
#define OG_EACH_BYTE UINT64_C(0x0101010101010101)

#define OG_KERNEL_PART static inline __attribute__((always_inline))

#ifdef __x86_64__
#define OG_FAST_KERNEL static __attribute__((target("popcnt,bmi,bmi2")))
#else
#define OG_FAST_KERNEL static
#endif

static inline bool og_fast_kernels_run(void) {
#ifdef __x86_64__
    return __builtin_cpu_supports("popcnt") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2");
#else
    return false;
#endif
}

#endif
