/* Sets one key set's figures against the peers' and the targets. What was not measured is NAN here
 * and left out of the document, as is all that follows from it. */
#include "bench/contestant.h"
#include "bench/fail.h"
#include "bench/report/report.h"

#include <math.h>

#define TARGET_INTEGER_INDEX_BYTES 64
#define TARGET_TEXT_INDEX_SHARE (1.0 / 3) /* of RocksDB's */
#define TARGET_WRITTEN_BYTES 3.3
#define TARGET_WRITTEN_BYTES_LARGE 5.0
#define TARGET_WRITTEN_BYTES_IN_ORDER 2.2
#define LARGE_ROWS 100000000
#define TARGET_DISK_BYTES 1.10

/* One number for each engine, in the options' order. */
typedef struct figures {
    double of[BENCH_MAX_ENGINES];
} figures;

static double figure_of(const bench_options *options, const figures *row,
                        const bench_adapter *engine) {
    for (size_t i = 0; i < options->engine_count; i++)
        if (options->engines[i] == engine)
            return row->of[i];
    return NAN;
}

static void set_number(json_t *object, const char *name, double number) {
    if (isfinite(number))
        json_object_set_new(object, name, json_real(number));
}

static json_t *by_engine(const bench_options *options, const figures *row) {
    json_t *object = json_object();
    for (size_t i = 0; i < options->engine_count; i++)
        set_number(object, options->engines[i]->name, row->of[i]);
    return object;
}

typedef enum direction {
    AT_LEAST,
    AT_MOST
} direction;

/* A target of 0 or NAN is none. */
static json_t *verdict(double value, direction wanted, double target) {
    json_t *object = json_object();
    set_number(object, "value", value);
    if (target > 0) {
        set_number(object, wanted == AT_LEAST ? "at_least" : "at_most", target);
        if (isfinite(value))
            json_object_set_new(
                object, "met",
                json_boolean(wanted == AT_LEAST ? value >= target : value <= target));
    }
    return object;
}

/* Every engine's figure, and a limit on Ogive's. */
static json_t *limited(const bench_options *options, const figures *row, double limit) {
    json_t *object = verdict(figure_of(options, row, &bench_ogive), AT_MOST, limit);
    json_object_set_new(object, "engines", by_engine(options, row));
    return object;
}

static json_t *judge_rates(const bench_options *options, const figures *rates, double target) {
    double best = NAN;
    const char *best_peer = NULL;
    for (size_t i = 0; i < options->engine_count; i++) {
        if (options->engines[i] != &bench_ogive && rates->of[i] > (best_peer ? best : 0)) {
            best = rates->of[i];
            best_peer = options->engines[i]->name;
        }
    }
    json_t *object = verdict(figure_of(options, rates, &bench_ogive) / best, AT_LEAST, target);
    if (best_peer)
        json_object_set_new(object, "best_peer", json_string(best_peer));
    return object;
}

static json_t *rounds_of(const bench_samples *samples) {
    json_t *array = json_array();
    for (size_t i = 0; i < samples->count; i++)
        json_array_append_new(array, json_real(samples->values[i]));
    return array;
}

static json_t *judge_workload(const bench_options *options, const bench_key_set *set,
                              const bench_results *results, size_t index) {
    const bench_workload *workload = &bench_workloads[index];
    figures rates = {0}, pages = {0};
    json_t *rounds = json_object();
    for (size_t i = 0; i < options->engine_count; i++) {
        const bench_engine_results *engine = &results->engines[i];
        rates.of[i] = bench_samples_median(&engine->rates[index]);
        pages.of[i] = bench_samples_median(&engine->pages[index]);
        json_object_set_new(rounds, options->engines[i]->name, rounds_of(&engine->rates[index]));
    }
    /* The load's target is for rows in random order. */
    double target = index == BENCH_LOAD && set->source->loads_in_order ? 0 : workload->target_ratio;
    json_t *object =
        json_pack("{ss ss sI so so so}", "name", workload->name, "title", workload->title,
                  "budget_bytes", (json_int_t)bench_budget_bytes(set, workload->setting),
                  "per_second", by_engine(options, &rates), "rounds", rounds, "ratio",
                  judge_rates(options, &rates, target));
    if (bench_setting_is_cold(workload->setting))
        json_object_set_new(object, "pages", limited(options, &pages, workload->target_pages));
    if (workload->target_device_share > 0) {
        double share = figure_of(options, &rates, &bench_ogive) /
                       bench_samples_median(&results->device.batched);
        json_object_set_new(object, "device_share",
                            verdict(share, AT_LEAST, workload->target_device_share));
    }
    return object;
}

static void add_size(json_t *sizes, const char *name, const char *title, json_t *judged) {
    json_t *size = json_pack("{ss ss}", "name", name, "title", title);
    json_object_update_new(size, judged);
    json_array_append_new(sizes, size);
}

static json_t *judge_sizes(const bench_options *options, const bench_key_set *set,
                           const bench_results *results) {
    figures index = {0}, filter = {0}, written = {0}, disk = {0};
    double rows = (double)set->row_count, data_bytes = (double)set->data_bytes;
    for (size_t i = 0; i < options->engine_count; i++) {
        const bench_engine_results *engine = &results->engines[i];
        index.of[i] = bench_samples_median(&engine->index_bytes) * 1000 / rows;
        filter.of[i] = bench_samples_median(&engine->filter_bytes) * 8 / rows;
        written.of[i] = (bench_samples_median(&engine->written_bytes) +
                         (double)engine->written_by_reads_bytes) /
                        data_bytes;
        disk.of[i] = bench_samples_median(&engine->disk_bytes) / data_bytes;
    }
    double index_limit = set->source->integers
                             ? TARGET_INTEGER_INDEX_BYTES
                             : TARGET_TEXT_INDEX_SHARE * figure_of(options, &index, &bench_rocksdb);
    double written_limit =
        set->row_count >= LARGE_ROWS ? TARGET_WRITTEN_BYTES_LARGE : TARGET_WRITTEN_BYTES;
    if (set->source->loads_in_order)
        written_limit = TARGET_WRITTEN_BYTES_IN_ORDER;

    json_t *sizes = json_array();
    add_size(sizes, "index", "Index bytes per 1,000 rows", limited(options, &index, index_limit));
    add_size(sizes, "filter", "Filter bits a key",
             limited(options, &filter, set->source->target_filter_bits));
    add_size(sizes, "written", "Bytes written per byte loaded",
             limited(options, &written, written_limit));
    add_size(sizes, "disk", "Bytes on disk per byte loaded",
             limited(options, &disk, TARGET_DISK_BYTES));
    return sizes;
}

static json_t *describe_device(const bench_device_results *device) {
    json_t *object = json_object();
    set_number(object, "depth_1", bench_samples_median(&device->single));
    set_number(object, "depth_64", bench_samples_median(&device->batched));
    if (*device->problem)
        json_object_set_new(object, "problem", json_string(device->problem));
    return object;
}

json_t *bench_report_key_set(const bench_options *options, const bench_key_set *set,
                             const bench_results *results) {
    json_t *workloads = json_array();
    for (size_t index = 0; index < BENCH_WORKLOAD_COUNT; index++)
        if (options->selected[index] || index == BENCH_LOAD)
            json_array_append_new(workloads, judge_workload(options, set, results, index));
    json_t *name = json_string(set->source->name); /* NULL if a path is not UTF-8 */
    return bench_allocated(
        json_pack("{so sI sI so so so}", "keys", name ? name : json_string("file"), "rows",
                  (json_int_t)set->row_count, "data_bytes", (json_int_t)set->data_bytes,
                  "workloads", workloads, "sizes", judge_sizes(options, set, results), "device",
                  describe_device(&results->device)));
}
