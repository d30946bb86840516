/* ogive-bench: the same workloads on Ogive and its peers. docs/benchmark.md gives the method. */
#include "bench/fail.h"
#include "bench/report/report.h"
#include "bench/schedule.h"
#include "bench/scratch.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

/* Opened before the run, so that a bad path costs no measurements. */
static FILE *open_json(const char *path) {
    if (!path)
        return NULL;
    FILE *file = strcmp(path, "-") == 0 ? stdout : fopen(path, "we");
    if (!file)
        bench_refuse("cannot write %s: %s", path, strerror(errno));
    return file;
}

static void write_json(const json_t *report, FILE *file, const char *path) {
    if (json_dumpf(report, file, JSON_INDENT(2) | JSON_REAL_PRECISION(7)) != 0 ||
        fputc('\n', file) == EOF || fclose(file) != 0)
        bench_fail("cannot write %s: %s", path, strerror(errno));
}

static json_t *measure_key_set(const bench_options *options, const bench_key_source *source) {
    bench_key_set set = bench_key_set_make(source, options->rows);
    bench_results *results = bench_allocated(calloc(1, sizeof *results));
    bench_schedule_run(options, &set, results);
    json_t *judged = bench_report_key_set(options, &set, results);
    free(results);
    bench_key_set_free(&set);
    return judged;
}

int main(int argc, char **argv) {
    bench_options options = bench_options_parse(argc, argv);
    bench_scratch_begin(options.scratch_parent);
    if (bench_options_select_cold(&options) && bench_scratch_is_in_memory())
        bench_refuse("%s is in memory, where no read is cold; give --scratch a folder on a disk",
                     options.scratch_parent);
    FILE *json = open_json(options.json_path);
    bool prints_tables = json != stdout;

    json_t *report = bench_report_setup(&options);
    if (prints_tables)
        bench_print_setup(report);
    for (size_t i = 0; i < options.key_source_count; i++) {
        json_t *key_set = measure_key_set(&options, &options.key_sources[i]);
        if (prints_tables)
            bench_print_key_set(report, key_set);
        json_array_append_new(json_object_get(report, "key_sets"), key_set);
    }
    if (json)
        write_json(report, json, options.json_path);
    json_decref(report);
    bench_scratch_end();
    return EXIT_SUCCESS;
}
