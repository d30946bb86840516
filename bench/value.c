#include "bench/value.h"

size_t bench_value_bytes = BENCH_USUAL_VALUE_BYTES;

og_slice bench_value_fill(og_slice key, uint8_t *value) {
    if (bench_value_bytes == BENCH_USUAL_VALUE_BYTES)
        bench_value_fill_sized(bench_key_hash(key), value, BENCH_USUAL_VALUE_BYTES);
    else
        bench_value_fill_sized(bench_key_hash(key), value, bench_value_bytes);
    return og_slice_of(value, bench_value_bytes);
}

bool bench_value_matches_any(uint64_t key_hash, og_slice value) {
    return bench_value_matches_sized(key_hash, value.data, value.size);
}
