/* Bars on a log scale start at 1, so one that points left shows a peer ahead. */
#include "bench/report/chart.h"
#include "bench/report/document.h"
#include "bench/report/svg.h"

#include <math.h>
#include <string.h>

#define PLOT_LEFT 270
#define PLOT_RIGHT (BENCH_SVG_WIDTH - 60)
#define BAR_PITCH 12
#define ROW_GAP 9
#define AXIS_HEIGHT 28
#define MAX_DOUBLINGS 6 /* a bar beyond this is cut, and its figure tells the rest */

typedef struct chart {
    FILE *svg;
    const json_t *key_sets;
    json_t *rows;  /* one workload of each name */
    int low, high; /* the axis's ends, as powers of two */
} chart;

static double x_of(const chart *c, double ratio) {
    double power = fmin(fmax(log2(ratio), c->low), c->high);
    return PLOT_LEFT + (PLOT_RIGHT - PLOT_LEFT) * (power - c->low) / (c->high - c->low);
}

static void collect_rows(chart *c, bool core) {
    size_t i, j;
    json_t *key_set, *workload;
    json_array_foreach(c->key_sets, i, key_set) {
        json_array_foreach(json_object_get(key_set, "workloads"), j, workload) {
            const json_t *verdict = json_object_get(workload, "ratio");
            double ratio = bench_json_number(verdict, "value");
            if (!(ratio > 0) || json_is_true(json_object_get(workload, "core")) != core)
                continue;
            if (!bench_json_named(c->rows, bench_json_text(workload, "name")))
                json_array_append(c->rows, workload);
            double most = fmax(ratio, bench_json_number(verdict, "at_least"));
            c->low = (int)fmax(fmin(c->low, floor(log2(ratio))), -MAX_DOUBLINGS);
            c->high = (int)fmin(fmax(c->high, ceil(log2(most))), MAX_DOUBLINGS);
        }
    }
}

static void draw_bar(const chart *c, const json_t *verdict, size_t series, double y) {
    double ratio = bench_json_number(verdict, "value"),
           target = bench_json_number(verdict, "at_least");
    if (!(ratio > 0))
        return;
    double one = x_of(c, 1), end = x_of(c, ratio);
    bench_svg_box(c->svg, fmin(one, end), y + 1.5, fmax(fabs(end - one), 1), BAR_PITCH - 3,
                  bench_svg_colour(series));
    if (target > 0)
        bench_svg_box(c->svg, x_of(c, target) - 1, y - 1, 2, BAR_PITCH + 2, BENCH_SVG_TARGET);
    bench_svg_text(c->svg, BENCH_SVG_WIDTH - 8, y + BAR_PITCH / 2.0, "end", "%.*f×",
                   ratio < 0.1  ? 3
                   : ratio < 10 ? 2
                                : 1,
                   ratio);
}

static void draw(chart *c, const char *folder, const char *name, const char *title) {
    size_t series = json_array_size(c->key_sets), i, j;
    double top = bench_svg_top(series + 1), pitch = (double)series * BAR_PITCH + ROW_GAP;
    double bottom = top + pitch * (double)json_array_size(c->rows);
    c->svg = bench_svg_begin(folder, name, bottom + AXIS_HEIGHT, title);
    const json_t *key_set, *row;
    json_array_foreach(c->key_sets, i, key_set) {
        const char *keys = bench_json_text(key_set, "keys"), *slash = strrchr(keys, '/');
        bench_svg_legend(c->svg, i, bench_svg_colour(i), slash ? slash + 1 : keys);
    }
    bench_svg_legend(c->svg, series, BENCH_SVG_TARGET, "target");
    for (int power = c->low; power <= c->high; power++) {
        double x = x_of(c, exp2(power));
        bench_svg_grid_line(c->svg, x, top, x, bottom);
        bench_svg_text(c->svg, x, bottom + 12, "middle", power < 0 ? "1/%d" : "%d×",
                       1 << (power < 0 ? -power : power));
    }
    bench_svg_box(c->svg, x_of(c, 1) - 0.5, top, 1, bottom - top, BENCH_SVG_INK);
    json_array_foreach(c->rows, i, row) {
        double y = top + pitch * (double)i;
        bench_svg_grid_line(c->svg, PLOT_LEFT, y + pitch, BENCH_SVG_WIDTH - 8, y + pitch);
        bench_svg_text(c->svg, PLOT_LEFT - 10, y + pitch / 2, "end", "%s",
                       bench_json_text(row, "title"));
        json_array_foreach(c->key_sets, j, key_set) {
            const json_t *workload = bench_json_named(json_object_get(key_set, "workloads"),
                                                      bench_json_text(row, "name"));
            draw_bar(c, json_object_get(workload, "ratio"), j,
                     y + ROW_GAP / 2.0 + (double)j * BAR_PITCH);
        }
    }
    bench_svg_end(c->svg);
}

static void draw_group(const json_t *key_sets, const char *folder, const char *group, bool core) {
    chart c = {.key_sets = key_sets, .rows = json_array(), .low = -1, .high = 2};
    collect_rows(&c, core);
    const json_t *first = json_array_get(key_sets, 0);
    char name[128], title[160], rows[48] = "";
    if (strcmp(bench_json_text(first, "scale"), "usual") != 0)
        (void)snprintf(rows, sizeof rows, ", %.0f rows", bench_json_number(first, "rows"));
    (void)snprintf(name, sizeof name, "%s-%s", core ? "core" : "more", group);
    (void)snprintf(title, sizeof title, "Ogive's rate over the best peer's: %.9g-byte values%s",
                   bench_json_number(first, "value_bytes"), rows);
    if (json_array_size(c.rows) > 0)
        draw(&c, folder, name, title);
    json_decref(c.rows);
}

void bench_chart_ratios(const json_t *document, const char *folder) {
    json_t *groups = json_object(), *element;
    size_t i;
    json_array_foreach(json_object_get(document, "key_sets"), i, element) {
        const char *scale = bench_json_text(element, "scale");
        char group[64];
        (void)snprintf(group, sizeof group, "%.9gB%s", bench_json_number(element, "value_bytes"),
                       strcmp(scale, "small") == 0   ? "-small"
                       : strcmp(scale, "large") == 0 ? "-large"
                                                     : "");
        if (!json_object_get(groups, group))
            json_object_set_new(groups, group, json_array());
        json_array_append(json_object_get(groups, group), element);
    }
    const char *group;
    json_object_foreach(groups, group, element) {
        draw_group(element, folder, group, true);
        draw_group(element, folder, group, false);
    }
    json_decref(groups);
}
