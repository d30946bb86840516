#include "progress.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define FIRST_DRAW_MS 250
#define REDRAW_MS 100

static struct {
    bool enabled;
    const char *label;
    progress_unit unit;
    uint64_t next_draw_ms;
    int drawn_columns;
} bar;

static uint64_t now_ms(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

void progress_start(const char *label, progress_unit unit) {
    if (!bar.label) {
        bar.enabled = isatty(STDERR_FILENO);
        bar.next_draw_ms = now_ms() + FIRST_DRAW_MS;
    }
    bar.label = label;
    bar.unit = unit;
}

/* A line that wraps cannot be redrawn, so it stops short of the terminal's last column. */
static int fit_to_terminal(int columns) {
    struct winsize window = {0};
    (void)ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    return window.ws_col > 0 && columns >= window.ws_col ? window.ws_col - 1 : columns;
}

static void draw(uint64_t done, uint64_t total) {
    static const char full[] = "##############################";
    const int cells = sizeof full - 1;
    char gauge[64] = "";
    if (total > 0) {
        const int percent = done < total ? (int)((double)done * 100 / (double)total) : 100;
        (void)snprintf(gauge, sizeof gauge, " %3d%% [%-*.*s]", percent, cells,
                       percent * cells / 100, full);
    }
    char amount[48] = "";
    if (bar.unit == PROGRESS_BYTES)
        (void)snprintf(amount, sizeof amount, " %.1f MB", (double)done / 1e6);
    else if (bar.unit == PROGRESS_ROWS)
        (void)snprintf(amount, sizeof amount, " %" PRIu64 " rows", done);

    char line[160];
    const int columns = snprintf(line, sizeof line, "%s%s%s", bar.label, gauge, amount);
    /* Spaces cover what the last line left, which needs no control codes of any terminal. */
    bar.drawn_columns = fit_to_terminal(columns > bar.drawn_columns ? columns : bar.drawn_columns);
    (void)fprintf(stderr, "\r%-*.*s", bar.drawn_columns, bar.drawn_columns, line);
}

void progress_update(void *context, uint64_t done, uint64_t total) {
    (void)context;
    if (!bar.enabled || now_ms() < bar.next_draw_ms)
        return;
    draw(done, total);
    bar.next_draw_ms = now_ms() + REDRAW_MS;
}

void progress_erase(void) {
    if (bar.drawn_columns > 0)
        (void)fprintf(stderr, "\r%*s\r", bar.drawn_columns, "");
    bar.drawn_columns = 0;
}
