#include "bench/report/verdict.h"

#include <math.h>

double bench_figure_of(const bench_options *options, const bench_figures *row,
                       const bench_adapter *engine) {
    for (size_t i = 0; i < options->engine_count; i++)
        if (options->engines[i] == engine)
            return row->of[i];
    return NAN;
}

void bench_set_number(json_t *object, const char *name, double number) {
    if (isfinite(number))
        json_object_set_new(object, name, json_real(number));
}

json_t *bench_by_engine(const bench_options *options, const bench_figures *row) {
    json_t *object = json_object();
    for (size_t i = 0; i < options->engine_count; i++)
        bench_set_number(object, options->engines[i]->name, row->of[i]);
    return object;
}

json_t *bench_verdict(double value, bench_direction wanted, double target) {
    json_t *object = json_object();
    bench_set_number(object, "value", value);
    if (target > 0) {
        bench_set_number(object, wanted == BENCH_AT_LEAST ? "at_least" : "at_most", target);
        if (isfinite(value))
            json_object_set_new(
                object, "met",
                json_boolean(wanted == BENCH_AT_LEAST ? value >= target : value <= target));
    }
    return object;
}

json_t *bench_verdict_among(const bench_options *options, const bench_figures *row,
                            bench_direction wanted, double target) {
    json_t *object = bench_verdict(bench_figure_of(options, row, &bench_ogive), wanted, target);
    json_object_set_new(object, "engines", bench_by_engine(options, row));
    return object;
}

void bench_add_figure(json_t *array, const char *name, const char *title, json_t *judged) {
    json_t *figure = json_pack("{ss ss}", "name", name, "title", title);
    json_object_update_new(figure, judged);
    json_array_append_new(array, figure);
}
