/* Results are judged once, into a JSON document, and the tables are printed from that document, so
 * the two cannot disagree. docs/benchmark.md describes its fields. */
#ifndef OG_BENCH_REPORT_REPORT_H
#define OG_BENCH_REPORT_REPORT_H

#include "bench/results.h"

#include <jansson.h>

/* The machine, the engines and the settings, with an empty array "key_sets". */
json_t *bench_report_setup(const bench_options *options);

/* An element of "key_sets". */
json_t *bench_report_key_set(const bench_options *options, const bench_key_set *set,
                             const bench_results *results);

/* These print to standard output. */
void bench_print_setup(const json_t *setup);
void bench_print_key_set(const json_t *setup, const json_t *key_set);

#endif
