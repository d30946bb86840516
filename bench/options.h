/* The command line. */
#ifndef OG_BENCH_OPTIONS_H
#define OG_BENCH_OPTIONS_H

#include "bench/workloads.h"

#define BENCH_MAX_ENGINES 4
#define BENCH_MAX_KEY_SETS 16
#define BENCH_MAX_ROUNDS 99

typedef struct bench_options {
    size_t rows;
    bench_key_source key_sources[BENCH_MAX_KEY_SETS];
    size_t key_source_count;
    const bench_adapter *engines[BENCH_MAX_ENGINES];
    size_t engine_count;
    bool selected[BENCH_WORKLOAD_COUNT];
    size_t read_rounds, write_rounds;
    double read_seconds, write_seconds;
    const char *scratch_parent;
    const char *json_path; /* NULL for none, "-" for standard output */
    bool quiet;
} bench_options;

/* Exits after --help, and on wrong usage. The result points into `argv`. */
bench_options bench_options_parse(int argc, char **argv);

bool bench_options_select_cold(const bench_options *options);

#endif
