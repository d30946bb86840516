/* A row's value follows from its key, so checking it needs no table and causes no cache miss.
 *
 * What is checked:
 *  V1: every value read has the right length, and all its bytes are those of its key. An engine
 *      that hands out a pointer thus pays for reading the value, like one that copies.
 *  V2: a get finds a loaded key and does not find a held-out one.
 *  V3: a scan returns the right number of rows, and a digest of their keys, in order, is the one
 *      computed from the key set.
 * A timed put writes the value that its key already has, so only an untimed check would see a lost
 * overwrite.
 *
 * A value is the successive multiples of two 64-bit words that come from the key's hash. Its bytes
 * are near uniform and no string recurs, so compressors gain nothing on it, yet it takes one vector
 * addition per 16 bytes.
 */
#ifndef OG_BENCH_VALUE_H
#define OG_BENCH_VALUE_H

#include <ogive/types.h>

#include <string.h>
#include <xxhash.h>

#define BENCH_USUAL_VALUE_BYTES 100
#define BENCH_ODD_MULTIPLIER UINT64_C(0x9E3779B97F4A7C15)

typedef uint64_t bench_lanes __attribute__((vector_size(16)));

/* The size of every value. Set once, before any is made. */
extern size_t bench_value_bytes;

static inline uint64_t bench_key_hash(og_slice key) {
    uint64_t word;
    if (key.size != sizeof word)
        return XXH3_64bits(key.data, key.size);
    /* For the commonest length, one folded multiplication is enough and is less work. */
    memcpy(&word, key.data, sizeof word);
    __uint128_t product = (__uint128_t)~word * BENCH_ODD_MULTIPLIER;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* The rotation is not by whole bytes, or the second word would repeat a string of the first. */
static inline bench_lanes bench_value_stride(uint64_t key_hash) {
    return (bench_lanes){key_hash, key_hash << 28 | key_hash >> 36};
}

/* The two functions that take a size are inlined, so that a constant one leaves no loop. */
__attribute__((always_inline)) static inline void
bench_value_fill_sized(uint64_t key_hash, uint8_t *value, size_t size) {
    bench_lanes stride = bench_value_stride(key_hash), words = stride;
    size_t body_bytes = size - size % sizeof words;
#pragma GCC unroll 8
    for (size_t at = 0; at < body_bytes; at += sizeof words) {
        memcpy(value + at, &words, sizeof words);
        words += stride;
    }
    uint64_t tail[2] = {words[0], words[1]};
    memcpy(value + body_bytes, tail, size - body_bytes);
}

__attribute__((always_inline)) static inline bool
bench_value_matches_sized(uint64_t key_hash, const uint8_t *value, size_t size) {
    bench_lanes stride = bench_value_stride(key_hash), words = stride, difference = {0, 0};
    size_t body_bytes = size - size % sizeof words;
#pragma GCC unroll 8
    for (size_t at = 0; at < body_bytes; at += sizeof words) {
        bench_lanes found;
        memcpy(&found, value + at, sizeof found);
        difference |= found ^ words;
        words += stride;
    }
    uint64_t tail[2] = {words[0], words[1]};
    return (difference[0] | difference[1]) == 0 &&
           memcmp(value + body_bytes, tail, size - body_bytes) == 0;
}

/* Fills bench_value_bytes bytes, and returns them. */
og_slice bench_value_fill(og_slice key, uint8_t *value);

/* Kept out of line, so that the usual sizes' loops stay small. */
bool bench_value_matches_any(uint64_t key_hash, og_slice value);

__attribute__((always_inline)) static inline bool bench_value_matches(uint64_t key_hash,
                                                                      og_slice value) {
    if (value.size != bench_value_bytes)
        return false;
    if (__builtin_expect(value.size == BENCH_USUAL_VALUE_BYTES, 1))
        return bench_value_matches_sized(key_hash, value.data, BENCH_USUAL_VALUE_BYTES);
    if (value.size == sizeof(uint64_t))
        return bench_value_matches_sized(key_hash, value.data, sizeof(uint64_t));
    return bench_value_matches_any(key_hash, value);
}

/* The digest of V3, which starts at 0, after one more row. */
static inline uint64_t bench_digest_add(uint64_t digest, uint64_t key_hash) {
    return digest * BENCH_ODD_MULTIPLIER + key_hash;
}

/* A scan under way. Adapters keep it in a local variable, so that it stays in registers. */
typedef struct bench_scan {
    uint64_t rows_left, digest;
} bench_scan;

/* Checks a row, and returns whether to go on. A wrong value ends the scan with rows left. */
__attribute__((always_inline)) static inline bool bench_scan_take(bench_scan *scan, og_slice key,
                                                                  og_slice value) {
    uint64_t key_hash = bench_key_hash(key);
    scan->digest = bench_digest_add(scan->digest, key_hash);
    return bench_value_matches(key_hash, value) && --scan->rows_left > 0;
}

#endif
