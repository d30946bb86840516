/* The command line. */
#ifndef OG_BENCH_OPTIONS_H
#define OG_BENCH_OPTIONS_H

#include "bench/workloads.h"

#define BENCH_MAX_ENGINES 4
#define BENCH_MAX_KEY_SETS 16
#define BENCH_MAX_ROUNDS 99
#define BENCH_MAX_THREADS 64
#define BENCH_MAX_SAVED_FILES 64
#define BENCH_READ_THREADS 2
#define BENCH_WRITE_THREADS 8

typedef struct bench_options {
    size_t rows, value_bytes;
    bench_key_source key_sources[BENCH_MAX_KEY_SETS];
    size_t key_source_count;
    const bench_adapter *engines[BENCH_MAX_ENGINES];
    size_t engine_count;
    bool selected[BENCH_WORKLOAD_COUNT];
    size_t read_rounds, write_rounds;
    double read_seconds, write_seconds, grow_seconds;
    size_t read_threads, write_threads;
    const char *ogive_path;
    const char *saved_paths[BENCH_MAX_SAVED_FILES]; /* with any, nothing is measured */
    size_t saved_count;
    const char *charts_folder;
    const char *scratch_parent;
    const char *json_path, *markdown_path; /* NULL for none, "-" for standard output */
    bool quiet;
} bench_options;

/* Exits after --help, and on wrong usage. The result points into `argv`. */
bench_options bench_options_parse(int argc, char **argv);

/* For a workload that runs on several threads. */
size_t bench_options_threads(const bench_options *options, const bench_workload *workload);

#endif
