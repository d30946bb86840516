/* Where the document goes: standard output, and the files that the options name. */
#ifndef OG_BENCH_REPORT_OUTPUT_H
#define OG_BENCH_REPORT_OUTPUT_H

#include "bench/options.h"

#include <jansson.h>

/* Refuses outputs that cannot be written, so that a bad path costs no measurements. */
void bench_output_check(const bench_options *options);

/* Whether standard output is free for plain tables. */
bool bench_output_prints_tables(const bench_options *options);

/* Until the document `is_whole`, only saves its JSON, so that a later failure loses less. */
void bench_output_write(const bench_options *options, const json_t *document, bool is_whole);

#endif
