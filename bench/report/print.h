/* The document as tables. */
#ifndef OG_BENCH_REPORT_PRINT_H
#define OG_BENCH_REPORT_PRINT_H

#include "bench/report/table.h"

void bench_print_setup(bench_page page, const json_t *document);
void bench_print_key_set(bench_page page, const json_t *document, const json_t *key_set);

#endif
