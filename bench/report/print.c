/* The document as plain tables. */
#include "bench/report/report.h"

#include <stdio.h>

#define TITLE_WIDTH 38
#define FIGURE_WIDTH 11
#define MIB (1024.0 * 1024)

static const char *text(const json_t *object, const char *name) {
    const char *value = json_string_value(json_object_get(object, name));
    return value ? value : "";
}

static double number(const json_t *object, const char *name) {
    return json_number_value(json_object_get(object, name));
}

void bench_print_setup(const json_t *setup) {
    const json_t *machine = json_object_get(setup, "machine");
    const json_t *settings = json_object_get(setup, "settings"), *engine;
    printf("Machine     %s, %.0f cores, %.1f GiB\n", text(machine, "processor"),
           number(machine, "cores"), number(machine, "memory_bytes") / MIB / 1024);
    printf("System      %s, %s, huge pages: %s\n", text(machine, "kernel"),
           text(machine, "file_system"), text(machine, "huge_pages"));
    printf("Build       %s\n", text(settings, "build"));
    printf("Rounds      reads %.0f of %g s; loads %.0f; writes %.0f of %g s\n",
           number(settings, "read_rounds"), number(settings, "read_seconds"),
           number(settings, "write_rounds"), number(settings, "write_rounds"),
           number(settings, "write_seconds"));
    size_t i;
    json_array_foreach(json_object_get(setup, "engines"), i, engine) {
        const char *caveat = text(engine, "caveat");
        printf("%-12s%s%s%s\n", text(engine, "name"), text(engine, "version"), *caveat ? ". " : "",
               caveat);
    }
    (void)fflush(stdout);
}

static void print_heading(const json_t *engines, const char *title, const char *rest) {
    printf("\n%-*s", TITLE_WIDTH, title);
    size_t i;
    const json_t *engine;
    json_array_foreach(engines, i, engine) {
        printf("%*s", FIGURE_WIDTH, text(engine, "name"));
    }
    printf("%s\n", rest);
}

static void print_figure(const json_t *figure, double unit, int decimals) {
    if (figure)
        printf("%*.*f", FIGURE_WIDTH, decimals, json_number_value(figure) / unit);
    else
        printf("%*s", FIGURE_WIDTH, "-");
}

static void print_figures(const json_t *engines, const char *title, const json_t *figures,
                          double unit, int decimals) {
    printf("%-*s", TITLE_WIDTH, title);
    size_t i;
    const json_t *engine;
    json_array_foreach(engines, i, engine) {
        print_figure(json_object_get(figures, text(engine, "name")), unit, decimals);
    }
}

/* Ends the line. */
static void print_target(const json_t *verdict) {
    const json_t *least = json_object_get(verdict, "at_least");
    const json_t *target = least ? least : json_object_get(verdict, "at_most");
    const json_t *met = json_object_get(verdict, "met");
    if (target)
        printf("  %s %-*.4g", least ? ">=" : "<=", met ? 7 : 0, json_number_value(target));
    printf("%s\n", !met ? "" : json_is_true(met) ? "met" : "MISSED");
}

static void print_rates(const json_t *engines, const json_t *workloads) {
    print_heading(engines, "Thousands of operations a second", "      ratio  to          target");
    size_t i;
    const json_t *workload;
    json_array_foreach(workloads, i, workload) {
        const json_t *ratio = json_object_get(workload, "ratio");
        print_figures(engines, text(workload, "title"), json_object_get(workload, "per_second"),
                      1000, 1);
        print_figure(json_object_get(ratio, "value"), 1, 2);
        printf("  %-10s", text(ratio, "best_peer"));
        print_target(ratio);
    }
}

static void print_limited(const json_t *engines, const char *title, const json_t *row,
                          int decimals) {
    print_figures(engines, title, json_object_get(row, "engines"), 1, decimals);
    print_target(row);
}

static void print_pages(const json_t *engines, const json_t *workloads) {
    size_t i, printed = 0;
    const json_t *workload;
    json_array_foreach(workloads, i, workload) {
        const json_t *pages = json_object_get(workload, "pages");
        if (!pages)
            continue;
        if (printed++ == 0)
            print_heading(engines, "Pages read per operation", "  target");
        print_limited(engines, text(workload, "title"), pages, 4);
    }
}

static void print_device(const json_t *device, const json_t *workloads) {
    if (json_object_get(device, "problem"))
        printf("\nThe device was not measured (%s).\n", text(device, "problem"));
    if (!json_object_get(device, "depth_1"))
        return;
    printf("\nDevice: %.1f thousand random 4 KiB reads a second at depth 1, %.1f at depth 64\n",
           number(device, "depth_1") / 1000, number(device, "depth_64") / 1000);
    size_t i;
    const json_t *workload;
    json_array_foreach(workloads, i, workload) {
        const json_t *share = json_object_get(workload, "device_share");
        if (json_object_get(share, "value")) {
            printf("%s: ogive reaches %.2f of the device at depth 64", text(workload, "title"),
                   number(share, "value"));
            print_target(share);
        }
    }
}

void bench_print_key_set(const json_t *setup, const json_t *key_set) {
    const json_t *engines = json_object_get(setup, "engines");
    const json_t *workloads = json_object_get(key_set, "workloads"), *size;
    printf("\nKeys: %s, %.0f rows, %.1f MiB of keys and values\n", text(key_set, "keys"),
           number(key_set, "rows"), number(key_set, "data_bytes") / MIB);
    print_rates(engines, workloads);
    print_pages(engines, workloads);
    print_device(json_object_get(key_set, "device"), workloads);
    print_heading(engines, "Size", "  target");
    size_t i;
    json_array_foreach(json_object_get(key_set, "sizes"), i, size) {
        print_limited(engines, text(size, "title"), size, 3);
    }
    (void)fflush(stdout);
}
