/* Walks several sources as one. For each key it gives the newest row, tombstones included, unless a
 * newer layer's erasure covers it. Cursors, flushes and merges all read through it. */
#ifndef OG_ENGINE_ROWS_MERGER_H
#define OG_ENGINE_ROWS_MERGER_H

#include "engine/rows/source.h"

typedef struct og_merger_layer og_merger_layer;
typedef struct og_merger_match og_merger_match;

/* A zeroed merger has no sources. */
typedef struct og_merger {
    og_source *top; /* the source of the current row, or NULL if there is none */
    og_direction direction;
    bool is_plain; /* one source, with nothing to hide its rows */
    bool has_erasures;
    uint32_t count, capacity;
    og_merger_layer *layers;
    og_merger_match *matches;
    uint64_t hidden_rows; /* passed over so far */
} og_merger;

/* Takes the source, even on failure. Add the newest first, and all before the first seek. */
og_status og_merger_add(og_merger *merger, og_source *source);
void og_merger_close(og_merger *merger);

/* The target's key must not be a source's own. After a failure there is no row. */
og_status og_merger_seek(og_merger *merger, og_target target);

og_status og_merger_step_among_many(og_merger *merger);

/* Only from a row; goes on in the direction of the last seek. */
static inline og_status og_merger_step(og_merger *merger) {
    if (!merger->is_plain)
        return og_merger_step_among_many(merger);
    og_source *source = merger->top;
    const og_status status = og_source_step(source, merger->direction);
    if (OG_UNLIKELY(!source->has_row))
        merger->top = NULL;
    return status;
}

/* Steps past rows that are not live. */
static inline og_status og_merger_skip_dead(og_merger *merger) {
    while (merger->top && OG_UNLIKELY(!og_row_is_live(&merger->top->row))) {
        merger->hidden_rows++;
        OG_TRY(og_merger_step(merger));
    }
    return OG_OK;
}

/* Going forward: whether the rows from the current one through `last` are all the top source's, and
 * none of them is erased. If so, moves past them. */
og_status og_merger_skip_if_alone(og_merger *merger, og_slice last, bool *skipped);

/* The first stretch of keys from `key` on that any layer's erasures cover, at its full length; else
 * OG_NOT_FOUND. `key` may lie in `to`. The merger needs a seek afterwards. */
og_status og_merger_next_erasure(og_merger *merger, og_slice key, og_key_copy *from,
                                 og_key_copy *to);

#endif
