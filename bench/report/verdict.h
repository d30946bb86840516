/* Figures beside their targets, as JSON. A figure of NAN was not measured, and is left out. */
#ifndef OG_BENCH_REPORT_VERDICT_H
#define OG_BENCH_REPORT_VERDICT_H

#include "bench/options.h"

#include <jansson.h>

/* One number for each engine, in the options' order. */
typedef struct bench_figures {
    double of[BENCH_MAX_ENGINES];
} bench_figures;

typedef enum bench_direction {
    BENCH_AT_LEAST,
    BENCH_AT_MOST
} bench_direction;

double bench_figure_of(const bench_options *options, const bench_figures *row,
                       const bench_adapter *engine);
void bench_set_number(json_t *object, const char *name, double number);
json_t *bench_by_engine(const bench_options *options, const bench_figures *row);

/* A target of 0 or NAN is none. */
json_t *bench_verdict(double value, bench_direction wanted, double target);

/* A verdict on Ogive's figure, with every engine's beside it. */
json_t *bench_verdict_among(const bench_options *options, const bench_figures *row,
                            bench_direction wanted, double target);

/* Names a verdict, and hands it over to the array. */
void bench_add_figure(json_t *array, const char *name, const char *title, json_t *judged);

#endif
