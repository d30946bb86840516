#include "bench/report/print.h"

#include "bench/report/document.h"

#include <math.h>

#define MIB (1024.0 * 1024)
#define MAX_LINE_BYTES 1024

static void print_run(bench_page page, const json_t *run, const char *lead) {
    (void)fprintf(page.file, "%sRun: ogive-bench", lead);
    size_t i;
    const json_t *argument;
    json_array_foreach(json_object_get(run, "arguments"), i, argument) {
        (void)fputc(' ', page.file);
        bench_page_text(page, json_is_string(argument) ? json_string_value(argument) : "");
    }
    (void)fputs(" (", page.file);
    bench_page_text(page, bench_json_text(run, "build"));
    (void)fprintf(page.file, "; reads %g x %g s, writes %g x %g s)\n",
                  bench_json_number(run, "read_rounds"), bench_json_number(run, "read_seconds"),
                  bench_json_number(run, "write_rounds"), bench_json_number(run, "write_seconds"));
}

static void print_line(bench_page page, const char *lead, const char *line) {
    (void)fputs(lead, page.file);
    bench_page_text(page, line);
    (void)fputc('\n', page.file);
}

void bench_print_setup(bench_page page, const json_t *document) {
    const json_t *machine = json_object_get(document, "machine"), *element;
    const char *lead = page.markdown ? "- " : "";
    char line[MAX_LINE_BYTES];
    (void)snprintf(line, sizeof line, "Machine: %s, %.0f cores, %.1f GiB",
                   bench_json_text(machine, "processor"), bench_json_number(machine, "cores"),
                   bench_json_number(machine, "memory_bytes") / MIB / 1024);
    print_line(page, lead, line);
    (void)snprintf(line, sizeof line, "System: %s, %s, huge pages: %s",
                   bench_json_text(machine, "kernel"), bench_json_text(machine, "file_system"),
                   bench_json_text(machine, "huge_pages"));
    print_line(page, lead, line);
    size_t i;
    json_array_foreach(json_object_get(document, "engines"), i, element) {
        const char *caveat = bench_json_text(element, "caveat");
        (void)snprintf(line, sizeof line, "%s %s%s%s", bench_json_text(element, "name"),
                       bench_json_text(element, "version"), *caveat ? ". " : "", caveat);
        print_line(page, lead, line);
    }
    json_array_foreach(json_object_get(document, "runs"), i, element) {
        print_run(page, element, lead);
    }
    (void)fflush(page.file);
}

static bench_table begin_table(const json_t *engines, const char *title, bool has_ratios) {
    bench_table table = {0};
    bench_table_row(&table, "%s", title);
    for (size_t i = 0; i < json_array_size(engines); i++)
        bench_table_text(&table, bench_json_text(json_array_get(engines, i), "name"));
    if (has_ratios) {
        bench_table_text(&table, "ratio");
        bench_table_text(&table, "to");
    }
    bench_table_text(&table, "target");
    bench_table_text(&table, "");
    return table;
}

static void add_figures(bench_table *table, const json_t *engines, const json_t *figures,
                        double unit) {
    for (size_t i = 0; i < json_array_size(engines); i++)
        bench_table_number(
            table,
            bench_json_number(figures, bench_json_text(json_array_get(engines, i), "name")) / unit);
}

static void add_target(bench_table *table, const json_t *verdict) {
    bool least = json_object_get(verdict, "at_least");
    double target = bench_json_number(verdict, least ? "at_least" : "at_most");
    char text[32] = "";
    if (isfinite(target))
        (void)snprintf(text, sizeof text, "%s %.4g", least ? ">=" : "<=", target);
    bench_table_text(table, text);
    const json_t *met = json_object_get(verdict, "met");
    bench_table_text(table, !met ? "" : json_is_true(met) ? "met" : "MISSED");
}

static void add_verdict(bench_table *table, const json_t *engines, const json_t *verdict) {
    add_figures(table, engines, json_object_get(verdict, "engines"), 1);
    add_target(table, verdict);
}

static void print_workloads(bench_page page, const json_t *engines, const json_t *workloads) {
    bench_table rates = begin_table(engines, "Thousands of operations a second", true);
    bench_table pages = begin_table(engines, "Pages read per operation", false);
    bench_table others = begin_table(engines, "Other figures", false);
    size_t i, j;
    const json_t *workload, *figure;
    json_array_foreach(workloads, i, workload) {
        const char *title = bench_json_text(workload, "title");
        const json_t *ratio = json_object_get(workload, "ratio");
        bench_table_row(&rates, "%s", title);
        add_figures(&rates, engines, json_object_get(workload, "per_second"), 1000);
        bench_table_number(&rates, bench_json_number(ratio, "value"));
        bench_table_text(&rates, bench_json_text(ratio, "best_peer"));
        add_target(&rates, ratio);
        if (json_object_get(workload, "pages")) {
            bench_table_row(&pages, "%s", title);
            add_verdict(&pages, engines, json_object_get(workload, "pages"));
        }
        json_array_foreach(json_object_get(workload, "figures"), j, figure) {
            bench_table_row(&others, "%s: %s", title, bench_json_text(figure, "title"));
            add_verdict(&others, engines, figure);
        }
    }
    bench_table_finish(&rates, page);
    bench_table_finish(&pages, page);
    bench_table_finish(&others, page);
}

static void print_device(bench_page page, const json_t *device, const json_t *workloads) {
    if (json_object_get(device, "problem"))
        print_line(page, "\nThe device was not measured: ", bench_json_text(device, "problem"));
    if (!json_object_get(device, "depth_1"))
        return;
    bench_table table = {0};
    bench_table_row(&table, "The device's random 4 KiB reads");
    bench_table_text(&table, "");
    bench_table_text(&table, "target");
    bench_table_text(&table, "");
    bench_table_row(&table, "Thousands a second at depth 1");
    bench_table_number(&table, bench_json_number(device, "depth_1") / 1000);
    bench_table_row(&table, "Thousands a second at depth 64");
    bench_table_number(&table, bench_json_number(device, "depth_64") / 1000);
    size_t i;
    const json_t *workload;
    json_array_foreach(workloads, i, workload) {
        const json_t *share = json_object_get(workload, "device_share");
        if (json_object_get(share, "value")) {
            bench_table_row(&table, "%s: ogive's share of that",
                            bench_json_text(workload, "title"));
            bench_table_number(&table, bench_json_number(share, "value"));
            add_target(&table, share);
        }
    }
    bench_table_finish(&table, page);
}

static void print_tenths(bench_page page, const char *engine, const json_t *tenths) {
    static const struct {
        const char *field, *title;
    } columns[] = {
        {"rows", "rows"},
        {"per_second", "a second"},
        {"pages_per_get", "pages a get"},
        {"commit_median_ms", "commit, ms"},
        {"commit_p999_ms", "99.9%"},
        {"commit_worst_ms", "worst"},
        {"get_median_ms", "get, ms"},
        {"get_p999_ms", "99.9%"},
        {"get_worst_ms", "worst"},
    };
    size_t count = sizeof columns / sizeof *columns;
    bench_table table = {0};
    bench_table_row(&table, "Growing %s", engine);
    for (size_t column = 0; column < count; column++)
        bench_table_text(&table, columns[column].title);
    for (size_t i = 0; i < json_array_size(tenths); i++) {
        bench_table_row(&table, "Tenth %zu", i + 1);
        for (size_t column = 0; column < count; column++)
            bench_table_number(&table,
                               bench_json_number(json_array_get(tenths, i), columns[column].field));
    }
    bench_table_finish(&table, page);
}

void bench_print_key_set(bench_page page, const json_t *document, const json_t *key_set) {
    const json_t *engines = json_object_get(document, "engines");
    const json_t *workloads = json_object_get(key_set, "workloads"), *element;
    (void)fputs(page.markdown ? "\n### Keys: " : "\nKeys: ", page.file);
    bench_page_text(page, bench_json_text(key_set, "keys"));
    (void)fprintf(page.file, ", %.0f rows with %.0f-byte values, %.1f MiB\n",
                  bench_json_number(key_set, "rows"), bench_json_number(key_set, "value_bytes"),
                  bench_json_number(key_set, "data_bytes") / MIB);
    print_workloads(page, engines, workloads);
    print_device(page, json_object_get(key_set, "device"), workloads);
    bench_table sizes = begin_table(engines, "Size", false);
    size_t i;
    json_array_foreach(json_object_get(key_set, "sizes"), i, element) {
        bench_table_row(&sizes, "%s", bench_json_text(element, "title"));
        add_verdict(&sizes, engines, element);
    }
    bench_table_finish(&sizes, page);
    const char *engine;
    json_object_foreach(json_object_get(bench_json_named(workloads, "grow"), "tenths"), engine,
                        element) {
        print_tenths(page, engine, element);
    }
    (void)fflush(page.file);
}
