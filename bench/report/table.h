/* Tables and lines of text, either aligned for a terminal or as Markdown. */
#ifndef OG_BENCH_REPORT_TABLE_H
#define OG_BENCH_REPORT_TABLE_H

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

#define BENCH_MAX_COLUMNS 16

typedef struct bench_page {
    FILE *file;
    bool markdown;
} bench_page;

/* Starts zeroed. Its first row is the heading. */
typedef struct bench_table {
    json_t *rows;
    bool numeric[BENCH_MAX_COLUMNS];
} bench_table;

/* Starts a row with this first cell. */
__attribute__((format(printf, 2, 3))) void bench_table_row(bench_table *table, const char *format,
                                                           ...);
void bench_table_text(bench_table *table, const char *text);

/* Shows at least three digits, or "-" for NAN. */
void bench_table_number(bench_table *table, double number);

/* Prints it, unless it has only a heading, and frees it. */
void bench_table_finish(bench_table *table, bench_page page);

/* Escapes what Markdown would take for markup. Control characters become spaces. */
void bench_page_text(bench_page page, const char *text);

#endif
