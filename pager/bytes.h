/* Integers as they lie on disk: little-endian, at any alignment. Big-endian forms are for keys,
 * where they make integer order agree with byte order. */
#ifndef OG_PAGER_BYTES_H
#define OG_PAGER_BYTES_H

#include <endian.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define OG_KIB ((size_t)1 << 10)
#define OG_MIB ((size_t)1 << 20)
#define OG_CACHE_LINE_BYTES 64

#define OG_DEFINE_CODEC(name, bits, order)                                                         \
    static inline uint##bits##_t og_load_##name(const void *from) {                                \
        uint##bits##_t value;                                                                      \
        memcpy(&value, from, sizeof value);                                                        \
        return order##bits##toh(value);                                                            \
    }                                                                                              \
    static inline void og_store_##name(void *to, uint##bits##_t value) {                           \
        value = hto##order##bits(value);                                                           \
        memcpy(to, &value, sizeof value);                                                          \
    }

OG_DEFINE_CODEC(u16, 16, le)  /* og_load_u16, og_store_u16 */
OG_DEFINE_CODEC(u32, 32, le)  /* og_load_u32, og_store_u32 */
OG_DEFINE_CODEC(u64, 64, le)  /* og_load_u64, og_store_u64 */
OG_DEFINE_CODEC(be32, 32, be) /* og_load_be32, og_store_be32 */
OG_DEFINE_CODEC(be64, 64, be) /* og_load_be64, og_store_be64 */

/* memcpy for sizes that may be zero with a null pointer, as in the empty slice. */
static inline void og_copy(void *to, const void *from, size_t size) {
    if (size > 0)
        memcpy(to, from, size);
}

static inline size_t og_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t og_max(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline size_t og_clamp(size_t value, size_t low, size_t high) {
    return og_min(og_max(value, low), high);
}

static inline size_t og_divide_up(size_t value, size_t unit) {
    return (value + unit - 1) / unit;
}

static inline size_t og_round_up(size_t value, size_t unit) {
    return og_divide_up(value, unit) * unit;
}

/* The least power of two that is at least `value`. */
static inline size_t og_power_of_two(size_t value) {
    return value <= 1 ? 1 : (size_t)1 << (64 - __builtin_clzll(value - 1));
}

#endif
