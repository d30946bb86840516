/* A source walks the sorted rows of one layer of a space: part of a memtable, or a run. A layer's
 * erasures hide rows in older layers only. */
#ifndef OG_ENGINE_ROWS_SOURCE_H
#define OG_ENGINE_ROWS_SOURCE_H

#include "engine/rows/row.h"

typedef enum og_direction {
    OG_BACKWARD = -1,
    OG_FORWARD = 1
} og_direction;

/* The nearest row to `key`, which may be OG_END, in a direction. */
typedef struct og_target {
    og_slice key;
    og_direction direction;
    bool inclusive;
} og_target;

/* Whether a row equal to the key lies before the point where the search lands. */
static inline bool og_target_passes_equal(og_target target) {
    return (target.direction == OG_FORWARD) != target.inclusive;
}

#define OG_FIRST_ROW ((og_target){{NULL, 0}, OG_FORWARD, true})
#define OG_LAST_ROW ((og_target){{NULL, SIZE_MAX}, OG_BACKWARD, true})

typedef struct og_source og_source;

/* A move that finds no row succeeds, and clears `has_row`. */
typedef struct og_source_ops {
    og_status (*seek)(og_source *source, og_target target);
    /* For og_source_step(), when no row is ready. */
    og_status (*step)(og_source *source, og_direction direction);
    /* An erasure that covers `key` or, failing that, the nearest in the direction; else
     * OG_NOT_FOUND. Valid until the next such call. */
    og_status (*find_erasure)(og_source *source, og_slice key, og_direction direction,
                              og_span *erasure);
    void (*close)(og_source *source);
} og_source_ops;

struct og_source {
    const og_source_ops *ops;
    og_row row; /* valid until the next move */
    bool has_row;
    bool has_erasures;
    /* The rows that follow, where a source makes several ready at a time. All but their keys,
     * values and kinds is as in `row`. */
    const og_row *ready, *ready_end;
};

/* Steps to the next row if that is ready. */
static inline bool og_source_take_ready(og_source *source) {
    if (source->ready == source->ready_end)
        return false;
    const og_row *next = source->ready++;
    source->row.key = next->key;
    source->row.value = next->value;
    source->row.kind = next->kind;
    return true;
}

/* Only from a row, in the direction of the last seek. */
static inline og_status og_source_step(og_source *source, og_direction direction) {
    return og_source_take_ready(source) ? OG_OK : source->ops->step(source, direction);
}

#endif
