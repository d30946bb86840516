/* Results are judged once, into a JSON document. Tables and charts are drawn from that document, so
 * they cannot disagree. docs/benchmark.md describes its fields. */
#ifndef OG_BENCH_REPORT_REPORT_H
#define OG_BENCH_REPORT_REPORT_H

#include "bench/report/document.h"
#include "bench/results.h"

/* The machine, the engines and the settings, with an empty array "key_sets". */
json_t *bench_report_setup(const bench_options *options, int argc, char *const *argv);

/* An element of "key_sets". */
json_t *bench_report_key_set(const bench_options *options, const bench_key_set *set,
                             const bench_results *results);

#endif
