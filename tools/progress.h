/* The progress bar: one line of standard error, drawn only on a terminal and only once the command
 * has run long enough for someone to wonder. */
#ifndef OG_TOOLS_PROGRESS_H
#define OG_TOOLS_PROGRESS_H

#include <stdint.h>

typedef enum progress_unit {
    PROGRESS_STEPS, /* mean nothing to the user, who sees only the percentage */
    PROGRESS_BYTES,
    PROGRESS_ROWS
} progress_unit;

/* Begins a stage of the work. Before the first, updates do nothing. */
void progress_start(const char *label, progress_unit unit);

/* An og_progress that ignores its context. `total` is 0 if unknown. Cheap enough for every row. */
void progress_update(void *context, uint64_t done, uint64_t total);

/* Erases the bar, so that something else can be printed. A later update draws it again. */
void progress_erase(void);

#endif
