/* ogive-bench: the same workloads on Ogive and its peers. docs/benchmark.md gives the method. */
#include "bench/fail.h"
#include "bench/plan.h"
#include "bench/report/output.h"
#include "bench/report/print.h"
#include "bench/report/report.h"
#include "bench/schedule.h"
#include "bench/scratch.h"

#include <stdlib.h>

static json_t *measure_key_set(const bench_options *options, const bench_key_source *source) {
    bench_key_set set = bench_key_set_make(source, options->rows);
    bench_plan_check(options, set.row_count, set.data_bytes);
    bench_results *results = bench_allocated(calloc(1, sizeof *results));
    bench_schedule_run(options, &set, results);
    json_t *judged = bench_report_key_set(options, &set, results);
    free(results);
    bench_key_set_free(&set);
    return judged;
}

static json_t *begin_measuring(const bench_options *options, int argc, char *const *argv) {
    bench_value_bytes = options->value_bytes;
    bench_scratch_begin(options->scratch_parent);
    /* No generated key is shorter, so this can refuse before time and memory go on the keys. */
    for (size_t i = 0; i < options->key_source_count; i++)
        if (!options->key_sources[i].is_file)
            bench_plan_check(options, options->rows,
                             options->rows * (sizeof(uint64_t) + bench_value_bytes));
    return bench_report_setup(options, argc, argv);
}

int main(int argc, char **argv) {
    bench_options options = bench_options_parse(argc, argv);
    bool measures = options.saved_count == 0, prints = bench_output_prints_tables(&options);
    json_t *document = measures ? begin_measuring(&options, argc, argv)
                                : bench_document_load(options.saved_paths, options.saved_count);
    bench_output_check(&options);
    bench_page terminal = {stdout, .markdown = false};
    if (prints)
        bench_print_setup(terminal, document);
    json_t *key_sets = json_object_get(document, "key_sets");
    size_t count = measures ? options.key_source_count : json_array_size(key_sets);
    for (size_t i = 0; i < count; i++) {
        if (measures) {
            json_array_append_new(key_sets, measure_key_set(&options, &options.key_sources[i]));
            bench_output_write(&options, document, false);
        }
        if (prints)
            bench_print_key_set(terminal, document, json_array_get(key_sets, i));
    }
    bench_output_write(&options, document, true);
    json_decref(document);
    if (measures)
        bench_scratch_end();
    return EXIT_SUCCESS;
}
