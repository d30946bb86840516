/* The few SVG shapes that the charts need. There is no background, and every colour is a mid-tone,
 * so that a chart reads on a light page and on a dark one. */
#ifndef OG_BENCH_REPORT_SVG_H
#define OG_BENCH_REPORT_SVG_H

#include <stdio.h>

#define BENCH_SVG_WIDTH 760
#define BENCH_SVG_INK "#768390"
#define BENCH_SVG_TARGET "#e5484d"

/* The colour of a series. */
const char *bench_svg_colour(size_t series);

FILE *bench_svg_begin(const char *folder, const char *name, double height, const char *title);
void bench_svg_end(FILE *svg);

/* `anchor` is "start", "middle" or "end", and `y` is the middle of the line. Escapes the text. */
__attribute__((format(printf, 5, 6))) void
bench_svg_text(FILE *svg, double x, double y, const char *anchor, const char *format, ...);

void bench_svg_box(FILE *svg, double x, double y, double width, double height, const char *colour);
void bench_svg_grid_line(FILE *svg, double x1, double y1, double x2, double y2);

/* The legend runs below the title. Entry `place` is drawn in that colour. */
void bench_svg_legend(FILE *svg, size_t place, const char *colour, const char *label);

/* Where a chart may start below a legend of this many entries. */
double bench_svg_top(size_t legend_entries);

#endif
