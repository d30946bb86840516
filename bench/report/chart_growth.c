/* The growing store: a panel for each figure, and a line for each engine. */
#include "bench/report/chart.h"
#include "bench/report/document.h"
#include "bench/report/svg.h"

#include <math.h>

#define PANEL_HEIGHT 195
#define PLOT_LEFT 58
#define PLOT_WIDTH 300
#define PLOT_TOP 28
#define PLOT_HEIGHT 135
#define TENTHS 10
#define MAX_DECADES 9

typedef struct panel {
    const char *field, *title;
    double unit;
    bool logarithmic;
    const char *limit; /* the figure whose target to mark */
} panel;

static const panel panels[] = {
    {"per_second", "Thousands of rows a second", 1000, false, ""},
    {"pages_per_get", "Pages read per get", 1, false, ""},
    {"commit_worst_ms", "Worst commit, ms", 1, true, "worst_commit_ms"},
    {"get_p999_ms", "99.9th percentile of gets, ms", 1, true, ""},
};

/* On a log scale, all three are powers of ten. */
typedef struct axis {
    double low, high, step;
} axis;

static double height_of(const panel *p, double value) {
    return p->logarithmic ? fmin(fmax(log10(value), -MAX_DECADES), MAX_DECADES) : fmax(value, 0);
}

static double point(const panel *p, const json_t *tenth) {
    return height_of(p, bench_json_number(tenth, p->field) / p->unit);
}

static axis fit_axis(const panel *p, json_t *by_engine, double limit) {
    double least = limit > 0 ? height_of(p, limit) : NAN, most = least;
    const char *engine;
    const json_t *tenths;
    json_object_foreach(by_engine, engine, tenths) {
        for (size_t i = 0; i < json_array_size(tenths); i++) {
            least = fmin(least, point(p, json_array_get(tenths, i)));
            most = fmax(most, point(p, json_array_get(tenths, i)));
        }
    }
    if (p->logarithmic)
        return isnan(least) ? (axis){0, 1, 1}
                            : (axis){floor(least), fmax(ceil(most), floor(least) + 1), 1};
    most = fmax(most, 1);
    double step = pow(10, floor(log10(most)));
    step *= most / step > 5 ? 2 : most / step > 2 ? 1 : 0.5;
    return (axis){0, ceil(most / step) * step, step};
}

static double x_of(size_t tenth) {
    return PLOT_LEFT + PLOT_WIDTH * (double)tenth / TENTHS;
}

static double y_of(axis a, double height) {
    return PLOT_TOP + PLOT_HEIGHT * (a.high - height) / (a.high - a.low);
}

static void draw_panel(FILE *svg, const panel *p, const json_t *grow, double rows) {
    json_t *by_engine = json_object_get(grow, "tenths");
    double limit =
        bench_json_number(bench_json_named(json_object_get(grow, "figures"), p->limit), "at_most");
    axis a = fit_axis(p, by_engine, limit);
    bench_svg_text(svg, PLOT_LEFT, 10, "start", "%s", p->title);
    for (int i = 0; i <= 2 * MAX_DECADES && a.low + i * a.step <= a.high; i++) {
        double height = a.low + i * a.step, y = y_of(a, height);
        bench_svg_grid_line(svg, x_of(0), y, x_of(TENTHS), y);
        bench_svg_text(svg, PLOT_LEFT - 6, y, "end", "%g",
                       p->logarithmic ? pow(10, height) : height);
    }
    for (size_t tenth = 2; tenth <= TENTHS; tenth += 2)
        bench_svg_text(svg, x_of(tenth), PLOT_TOP + PLOT_HEIGHT + 12, "middle", "%.3gM",
                       rows * (double)tenth / TENTHS / 1e6);
    if (limit > 0)
        bench_svg_box(svg, x_of(0), y_of(a, height_of(p, limit)) - 0.75, PLOT_WIDTH, 1.5,
                      BENCH_SVG_TARGET);
    size_t series = 0;
    const char *engine;
    const json_t *tenths;
    json_object_foreach(by_engine, engine, tenths) {
        (void)fprintf(svg,
                      "<polyline fill='none' stroke='%s' stroke-width='2' stroke-linejoin='round' "
                      "stroke-linecap='round' points='",
                      bench_svg_colour(series++));
        /* The first point comes twice, so that it shows even alone. */
        for (size_t i = 0; i < json_array_size(tenths); i++)
            for (int times = i == 0 ? 2 : 1; times > 0; times--)
                (void)fprintf(svg, "%.0f,%.1f ", x_of(i + 1),
                              y_of(a, point(p, json_array_get(tenths, i))));
        (void)fputs("'/>\n", svg);
    }
}

static void draw(const json_t *grow, const json_t *key_set, const char *folder, const char *name) {
    json_t *by_engine = json_object_get(grow, "tenths");
    json_t *title =
        json_sprintf("A growing store, by rows written: %s keys, %.9g-byte values",
                     bench_json_text(key_set, "keys"), bench_json_number(key_set, "value_bytes"));
    double top = bench_svg_top(json_object_size(by_engine) + 1);
    FILE *svg = bench_svg_begin(folder, name, top + 2 * PANEL_HEIGHT, json_string_value(title));
    json_decref(title);
    size_t series = 0;
    const char *engine;
    const json_t *tenths;
    json_object_foreach(by_engine, engine, tenths) {
        bench_svg_legend(svg, series, bench_svg_colour(series), engine);
        series++;
    }
    bench_svg_legend(svg, series, BENCH_SVG_TARGET, "limit");
    for (size_t i = 0; i < sizeof panels / sizeof *panels; i++) {
        size_t line = i / 2;
        (void)fprintf(svg, "<g transform='translate(%zu %.0f)'>\n", i % 2 * BENCH_SVG_WIDTH / 2,
                      top + (double)line * PANEL_HEIGHT);
        draw_panel(svg, &panels[i], grow, bench_json_number(key_set, "rows"));
        (void)fputs("</g>\n", svg);
    }
    bench_svg_end(svg);
}

void bench_chart_growth(const json_t *document, const char *folder) {
    size_t i, count = 0;
    const json_t *key_set;
    json_array_foreach(json_object_get(document, "key_sets"), i, key_set) {
        const json_t *grow = bench_json_named(json_object_get(key_set, "workloads"), "grow");
        char name[32] = "grow";
        if (grow && ++count > 1)
            (void)snprintf(name, sizeof name, "grow-%zu", count);
        if (grow)
            draw(grow, key_set, folder, name);
    }
}
