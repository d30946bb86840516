/* Sets one key set's figures against the peers' and the targets. What was not measured is NAN here
 * and left out of the document, as is all that follows from it. */
#include "bench/contestant.h"
#include "bench/fail.h"
#include "bench/report/report.h"
#include "bench/report/verdict.h"

#include <math.h>

#define TARGET_INTEGER_INDEX_BYTES 64
#define TARGET_TEXT_INDEX_SHARE (1.0 / 3) /* of RocksDB's */
#define TARGET_WRITTEN_BYTES 3.3
#define TARGET_WRITTEN_BYTES_LARGE 5.0
#define TARGET_WRITTEN_BYTES_IN_ORDER 2.2
#define TARGET_DISK_BYTES 1.10
#define TARGET_OVERWRITTEN_DISK_BYTES 1.5
#define TARGET_READ_SCALING 1.8
#define TARGET_WRITE_SCALING 4
#define TARGET_LAST_TENTH_SHARE 0.5
#define TARGET_WORST_COMMIT_MS 100

static json_t *judge_rates(const bench_options *options, const bench_figures *rates,
                           double target) {
    double best = NAN;
    const char *best_peer = NULL;
    for (size_t i = 0; i < options->engine_count; i++) {
        if (options->engines[i] != &bench_ogive && rates->of[i] > (best_peer ? best : 0)) {
            best = rates->of[i];
            best_peer = options->engines[i]->name;
        }
    }
    json_t *object =
        bench_verdict(bench_figure_of(options, rates, &bench_ogive) / best, BENCH_AT_LEAST, target);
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

/* Other stores need only match the best peer. */
static bool has_full_targets(const bench_key_set *set) {
    return bench_value_bytes == BENCH_USUAL_VALUE_BYTES &&
           bench_scale_of(set->row_count) == BENCH_USUAL;
}

static double target_ratio(const bench_key_set *set, size_t index) {
    const bench_workload *workload = &bench_workloads[index];
    if (!has_full_targets(set))
        return fmin(workload->target_ratio, 1);
    /* The load's target is for rows in random order. */
    return index == BENCH_LOAD && set->source->loads_in_order ? 0 : workload->target_ratio;
}

static json_t *judge_scaling(const bench_options *options, const bench_results *results,
                             size_t index) {
    bench_figures scaling = {0};
    for (size_t i = 0; i < options->engine_count; i++)
        scaling.of[i] = bench_samples_median(&results->engines[i].scaling[index]);
    bool writes = bench_setting_writes(bench_workloads[index].setting);
    double target = writes ? TARGET_WRITE_SCALING : TARGET_READ_SCALING;
    if (bench_options_threads(options, &bench_workloads[index]) !=
        (writes ? BENCH_WRITE_THREADS : BENCH_READ_THREADS))
        target = 0;
    json_t *array = json_array();
    bench_add_figure(array, "scaling", "times one thread",
                     bench_verdict_among(options, &scaling, BENCH_AT_LEAST, target));
    return array;
}

static json_t *judge_overwrites(const bench_options *options, const bench_key_set *set,
                                const bench_results *results) {
    bench_figures peak = {0}, typical = {0}, turnover = {0};
    for (size_t i = 0; i < options->engine_count; i++) {
        peak.of[i] = bench_samples_median(&results->engines[i].peak_disk);
        typical.of[i] = bench_samples_median(&results->engines[i].typical_disk);
        turnover.of[i] = bench_samples_median(&results->engines[i].turnover);
    }
    double limit = has_full_targets(set) ? TARGET_OVERWRITTEN_DISK_BYTES : 0;
    json_t *array = json_array();
    bench_add_figure(array, "peak_disk", "peak disk per live byte",
                     bench_verdict_among(options, &peak, BENCH_AT_MOST, limit));
    bench_add_figure(array, "typical_disk", "median disk per live byte",
                     bench_verdict_among(options, &typical, BENCH_AT_MOST, limit));
    bench_add_figure(array, "turnover", "puts per row",
                     bench_verdict_among(options, &turnover, BENCH_AT_MOST, 0));
    return array;
}

static json_t *judge_growth(const bench_options *options, const bench_results *results) {
    bench_figures finished = {0}, share = {0}, worst = {0};
    for (size_t i = 0; i < options->engine_count; i++) {
        const bench_engine_results *engine = &results->engines[i];
        finished.of[i] = (double)engine->tenth_count;
        share.of[i] = worst.of[i] = NAN;
        if (engine->tenth_count < BENCH_TENTHS)
            continue;
        share.of[i] = engine->tenths[BENCH_TENTHS - 1].per_second / engine->tenths[0].per_second;
        for (size_t t = 0; t < BENCH_TENTHS; t++)
            worst.of[i] = fmax(worst.of[i], engine->tenths[t].commits.worst_seconds * 1e3);
    }
    json_t *array = json_array();
    bench_add_figure(array, "tenths", "tenths finished in time",
                     bench_verdict_among(options, &finished, BENCH_AT_LEAST, BENCH_TENTHS));
    bench_add_figure(array, "last_tenth", "last tenth over first",
                     bench_verdict_among(options, &share, BENCH_AT_LEAST, TARGET_LAST_TENTH_SHARE));
    bench_add_figure(array, "worst_commit_ms", "worst commit, ms",
                     bench_verdict_among(options, &worst, BENCH_AT_MOST, TARGET_WORST_COMMIT_MS));
    return array;
}

static json_t *describe_tenths(const bench_options *options, const bench_results *results) {
    json_t *object = json_object();
    for (size_t i = 0; i < options->engine_count; i++) {
        const bench_engine_results *engine = &results->engines[i];
        json_t *tenths = json_array();
        for (const bench_tenth *t = engine->tenths; t < engine->tenths + engine->tenth_count; t++)
            json_array_append_new(
                tenths,
                json_pack("{sI sf sf sf sf sf sf sf sf}", "rows", (json_int_t)t->rows, "per_second",
                          t->per_second, "pages_per_get", t->pages_per_get, "commit_median_ms",
                          t->commits.median_seconds * 1e3, "commit_p999_ms",
                          t->commits.p999_seconds * 1e3, "commit_worst_ms",
                          t->commits.worst_seconds * 1e3, "get_median_ms",
                          t->gets.median_seconds * 1e3, "get_p999_ms", t->gets.p999_seconds * 1e3,
                          "get_worst_ms", t->gets.worst_seconds * 1e3));
        json_object_set_new(object, options->engines[i]->name, tenths);
    }
    return object;
}

static json_t *judge_workload(const bench_options *options, const bench_key_set *set,
                              const bench_results *results, size_t index) {
    const bench_workload *workload = &bench_workloads[index];
    bench_figures rates = {0}, pages = {0};
    json_t *rounds = json_object();
    for (size_t i = 0; i < options->engine_count; i++) {
        const bench_engine_results *engine = &results->engines[i];
        rates.of[i] = bench_samples_median(&engine->rates[index]);
        pages.of[i] = bench_samples_median(&engine->pages[index]);
        json_object_set_new(rounds, options->engines[i]->name, rounds_of(&engine->rates[index]));
    }
    json_t *title = workload->turn == BENCH_TURN_THREADS
                        ? json_sprintf("%s, %zu threads", workload->title,
                                       bench_options_threads(options, workload))
                        : json_string(workload->title);
    json_t *object =
        json_pack("{ss so sb sb sI so so so}", "name", workload->name, "title", title, "core",
                  bench_workload_is_core(workload), "incidental", !options->selected[index],
                  "budget_bytes", (json_int_t)bench_budget_bytes(set, workload->setting),
                  "per_second", bench_by_engine(options, &rates), "rounds", rounds, "ratio",
                  judge_rates(options, &rates, target_ratio(set, index)));
    bool full = has_full_targets(set);
    if (bench_setting_is_cold(workload->setting))
        json_object_set_new(
            object, "pages",
            bench_verdict_among(options, &pages, BENCH_AT_MOST, full ? workload->target_pages : 0));
    if (workload->target_device_share > 0) {
        double share = bench_figure_of(options, &rates, &bench_ogive) /
                       bench_samples_median(&results->device.batched);
        json_object_set_new(
            object, "device_share",
            bench_verdict(share, BENCH_AT_LEAST, full ? workload->target_device_share : 0));
    }
    if (workload->turn == BENCH_TURN_THREADS)
        json_object_set_new(object, "figures", judge_scaling(options, results, index));
    if (workload->turn == BENCH_TURN_OVERWRITE)
        json_object_set_new(object, "figures", judge_overwrites(options, set, results));
    if (workload->turn == BENCH_TURN_GROW) {
        json_object_set_new(object, "figures", judge_growth(options, results));
        json_object_set_new(object, "tenths", describe_tenths(options, results));
    }
    return object;
}

static json_t *judge_sizes(const bench_options *options, const bench_key_set *set,
                           const bench_results *results) {
    bench_figures index = {0}, filter = {0}, written = {0}, disk = {0};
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
    double index_limit =
        set->source->integers
            ? TARGET_INTEGER_INDEX_BYTES
            : TARGET_TEXT_INDEX_SHARE * bench_figure_of(options, &index, &bench_rocksdb);
    double filter_limit = set->source->target_filter_bits, disk_limit = TARGET_DISK_BYTES;
    double written_limit =
        set->source->loads_in_order ? TARGET_WRITTEN_BYTES_IN_ORDER : TARGET_WRITTEN_BYTES;
    if (!has_full_targets(set))
        index_limit = filter_limit = disk_limit = written_limit = 0;
    if (bench_value_bytes == BENCH_USUAL_VALUE_BYTES &&
        bench_scale_of(set->row_count) == BENCH_LARGE)
        written_limit = TARGET_WRITTEN_BYTES_LARGE;

    json_t *sizes = json_array();
    bench_add_figure(sizes, "index", "Index bytes per 1,000 rows",
                     bench_verdict_among(options, &index, BENCH_AT_MOST, index_limit));
    bench_add_figure(sizes, "filter", "Filter bits a key",
                     bench_verdict_among(options, &filter, BENCH_AT_MOST, filter_limit));
    bench_add_figure(sizes, "written", "Bytes written per byte loaded",
                     bench_verdict_among(options, &written, BENCH_AT_MOST, written_limit));
    bench_add_figure(sizes, "disk", "Bytes on disk per byte loaded",
                     bench_verdict_among(options, &disk, BENCH_AT_MOST, disk_limit));
    return sizes;
}

static json_t *describe_device(const bench_device_results *device) {
    json_t *object = json_object();
    bench_set_number(object, "depth_1", bench_samples_median(&device->single));
    bench_set_number(object, "depth_64", bench_samples_median(&device->batched));
    if (*device->problem)
        json_object_set_new(object, "problem", json_string(device->problem));
    return object;
}

json_t *bench_report_key_set(const bench_options *options, const bench_key_set *set,
                             const bench_results *results) {
    json_t *workloads = json_array();
    for (size_t index = 0; index < BENCH_WORKLOAD_COUNT; index++)
        if (results->ran[index])
            json_array_append_new(workloads, judge_workload(options, set, results, index));
    static const char *const scales[] = {
        [BENCH_SMALL] = "small", [BENCH_USUAL] = "usual", [BENCH_LARGE] = "large"};
    return bench_allocated(
        json_pack("{so sI ss sI sI so so so}", "keys", bench_json_string(set->source->name), "rows",
                  (json_int_t)set->row_count, "scale", scales[bench_scale_of(set->row_count)],
                  "value_bytes", (json_int_t)bench_value_bytes, "data_bytes",
                  (json_int_t)set->data_bytes, "workloads", workloads, "sizes",
                  results->ran[BENCH_LOAD] ? judge_sizes(options, set, results) : json_array(),
                  "device", describe_device(&results->device)));
}
