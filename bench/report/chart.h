/* The document as SVG files in a folder that exists. */
#ifndef OG_BENCH_REPORT_CHART_H
#define OG_BENCH_REPORT_CHART_H

#include <jansson.h>

/* Ogive's ratio to the best peer. Key sets of one scale and value size share a chart. */
void bench_chart_ratios(const json_t *document, const char *folder);

/* One chart for each growing store. */
void bench_chart_growth(const json_t *document, const char *folder);

#endif
