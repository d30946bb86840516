#include "bench/report/table.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <sys/param.h>

#define MAX_DECIMALS 4

static json_t *last_row(const bench_table *table) {
    return json_array_get(table->rows, json_array_size(table->rows) - 1);
}

void bench_table_row(bench_table *table, const char *format, ...) {
    if (!table->rows)
        table->rows = json_array();
    va_list arguments;
    va_start(arguments, format);
    json_array_append_new(table->rows, json_pack("[o]", json_vsprintf(format, arguments)));
    va_end(arguments);
}

void bench_table_text(bench_table *table, const char *text) {
    if (json_array_size(last_row(table)) < BENCH_MAX_COLUMNS)
        json_array_append_new(last_row(table), json_string(text));
}

void bench_table_number(bench_table *table, double number) {
    char digits[32] = "-", grouped[48];
    int decimals = number > 0 ? (int)fmin(fmax(2 - floor(log10(number)), 0), MAX_DECIMALS) : 0;
    if (isfinite(number))
        (void)snprintf(digits, sizeof digits, "%.*f", decimals, number);
    size_t whole = strspn(digits, "0123456789"), size = 0;
    for (size_t i = 0; i <= strlen(digits); i++) {
        if (i > 0 && i < whole && (whole - i) % 3 == 0)
            grouped[size++] = ',';
        grouped[size++] = digits[i];
    }
    table->numeric[MIN(json_array_size(last_row(table)), BENCH_MAX_COLUMNS - 1)] = true;
    bench_table_text(table, grouped);
}

void bench_page_text(bench_page page, const char *text) {
    for (const char *at = text; *at; at++) {
        /* Neither is markup in "no_sync" or "<= 2". */
        bool is_plain = (*at == '_' && at > text && isalnum((unsigned char)at[-1]) &&
                         isalnum((unsigned char)at[1])) ||
                        (*at == '<' && at[1] == '=');
        if (page.markdown && !is_plain && strchr("\\`*_[]<|&~", *at))
            (void)fputc('\\', page.file);
        (void)fputc(iscntrl((unsigned char)*at) ? ' ' : *at, page.file);
    }
}

static const char *cell(const json_t *row, size_t column) {
    const char *text = json_string_value(json_array_get(row, column));
    return text ? text : "";
}

static void print_markdown(const bench_table *table, bench_page page, size_t columns) {
    for (size_t i = 0; i < json_array_size(table->rows); i++) {
        for (size_t column = 0; column < columns; column++) {
            (void)fputs(column == 0 ? "| " : " | ", page.file);
            bench_page_text(page, cell(json_array_get(table->rows, i), column));
        }
        (void)fputs(" |\n", page.file);
        for (size_t column = 0; i == 0 && column < columns; column++)
            (void)fprintf(page.file, "|---%s%s", table->numeric[column] ? ":" : "",
                          column + 1 == columns ? "|\n" : "");
    }
}

static void print_aligned(const bench_table *table, bench_page page, size_t columns) {
    int widths[BENCH_MAX_COLUMNS] = {0};
    size_t i;
    const json_t *row;
    json_array_foreach(table->rows, i, row) {
        for (size_t column = 0; column < columns; column++)
            widths[column] = MAX(widths[column], (int)strlen(cell(row, column)));
    }
    json_array_foreach(table->rows, i, row) {
        int gap = 0;
        for (size_t column = 0; column < columns; column++) {
            const char *text = cell(row, column);
            int slack = widths[column] - (int)strlen(text),
                lead = table->numeric[column] ? slack : 0;
            if (*text) {
                (void)fprintf(page.file, "%*s", gap + lead, "");
                bench_page_text(page, text);
                gap = -lead;
            }
            gap += slack + 2;
        }
        (void)fputc('\n', page.file);
    }
}

void bench_table_finish(bench_table *table, bench_page page) {
    if (json_array_size(table->rows) > 1) {
        (void)fputc('\n', page.file);
        (page.markdown ? print_markdown : print_aligned)(
            table, page, json_array_size(json_array_get(table->rows, 0)));
    }
    json_decref(table->rows);
    *table = (bench_table){0};
}
