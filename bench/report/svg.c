#include "bench/report/svg.h"

#include "bench/fail.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define MARGIN 8
#define LEGEND_TOP 38
#define LEGEND_COLUMNS 5
#define LEGEND_LINE 18
#define LEGEND_CHARACTERS 18

const char *bench_svg_colour(size_t series) {
    static const char *const colours[] = {"#2f81f7", "#d4860b", "#2da44e", "#a371f7",
                                          "#1b9aaa", "#db61a2", "#a0785a", "#8c9a1f"};
    return colours[series % (sizeof colours / sizeof *colours)];
}

static void write_escaped(FILE *svg, const char *text) {
    for (; *text; text++) {
        if (strchr("<>&", *text))
            (void)fprintf(svg, "&#%d;", *text);
        else
            (void)fputc((unsigned char)*text < ' ' ? ' ' : *text, svg);
    }
}

FILE *bench_svg_begin(const char *folder, const char *name, double height, const char *title) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s.svg", folder, name);
    FILE *svg = fopen(path, "we");
    if (!svg)
        bench_fail("cannot write %s: %s", path, strerror(errno));
    (void)fprintf(svg,
                  "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%.0f' viewBox='0 0 "
                  "%d %.0f' role='img' font-family='sans-serif' font-size='12' fill='" BENCH_SVG_INK
                  "'>\n<title>",
                  BENCH_SVG_WIDTH, height, BENCH_SVG_WIDTH, height);
    write_escaped(svg, title);
    (void)fputs("</title>\n<g font-size='14' font-weight='bold'>", svg);
    bench_svg_text(svg, MARGIN, 14, "start", "%s", title);
    (void)fputs("</g>\n", svg);
    return svg;
}

void bench_svg_end(FILE *svg) {
    if (fputs("</svg>\n", svg) == EOF || ferror(svg) || fclose(svg) != 0)
        bench_fail("cannot write a chart: %s", strerror(errno));
}

void bench_svg_text(FILE *svg, double x, double y, const char *anchor, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    text = bench_allocated(vasprintf(&text, format, arguments) < 0 ? NULL : text);
    va_end(arguments);
    (void)fprintf(svg, "<text x='%.0f' y='%.0f' text-anchor='%s'>", x, y + 4, anchor);
    write_escaped(svg, text);
    (void)fputs("</text>\n", svg);
    free(text);
}

void bench_svg_box(FILE *svg, double x, double y, double width, double height, const char *colour) {
    (void)fprintf(svg, "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s'/>\n", x, y,
                  width, height, colour);
}

void bench_svg_grid_line(FILE *svg, double x1, double y1, double x2, double y2) {
    (void)fprintf(svg,
                  "<path d='M%.1f %.1fL%.1f %.1f' stroke='" BENCH_SVG_INK "' opacity='.25'/>\n", x1,
                  y1, x2, y2);
}

void bench_svg_legend(FILE *svg, size_t place, const char *colour, const char *label) {
    size_t line = place / LEGEND_COLUMNS, column = place % LEGEND_COLUMNS;
    double x = MARGIN + (double)column * BENCH_SVG_WIDTH / LEGEND_COLUMNS,
           y = LEGEND_TOP + (double)line * LEGEND_LINE;
    /* A long label keeps its end, which tells files apart, and is cut between characters. */
    const char *shown = label;
    while (strlen(shown) > LEGEND_CHARACTERS || (*shown & 0xC0) == 0x80)
        shown++;
    bench_svg_box(svg, x, y - 5, 10, 10, colour);
    bench_svg_text(svg, x + 15, y, "start", "%s%s", shown == label ? "" : "…", shown);
}

double bench_svg_top(size_t legend_entries) {
    size_t lines = (legend_entries + LEGEND_COLUMNS - 1) / LEGEND_COLUMNS;
    return LEGEND_TOP + (double)lines * LEGEND_LINE;
}
