/* The YCSB core workloads, as scripts whose right answers are worked out beforehand. */
#ifndef OG_BENCH_KEYS_YCSB_H
#define OG_BENCH_KEYS_YCSB_H

#include "bench/keys/probes.h"

/* A script without inserts has `draws` steps and may be repeated. One with inserts is right only
 * once, from its start; it is as long as `seconds` could need, or until held-out keys run out. */
bench_probes bench_ycsb_make(const bench_key_set *set, bench_pattern pattern, uint64_t seed,
                             size_t draws, double seconds);

#endif
