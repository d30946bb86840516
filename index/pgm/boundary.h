/* The gap between one page's last key and the next page's first. Any separator that is above
 * `last` and at most `next` will do, and the builder picks the cheapest. */
#ifndef OG_INDEX_PGM_BOUNDARY_H
#define OG_INDEX_PGM_BOUNDARY_H

#include "index/key.h"
#include "pager/region.h"

/* No separator looks further than eight bytes past what the keys share, so both are cut there. */
typedef struct og_boundary {
    og_slice next;
    uint64_t last_word; /* `last` is the shared bytes, then the start of this word */
    uint16_t last_size;
    uint16_t shared_bytes;
} og_boundary;

/* Borrows `next`, which is greater than `last`. */
og_boundary og_boundary_between(og_slice last, og_slice next);

/* Rebuilds `last` in `buffer`. */
og_slice og_boundary_last(const og_boundary *boundary, uint8_t buffer[OG_MAX_KEY_BYTES]);

/* The shortest separator. */
static inline og_slice og_boundary_fence(const og_boundary *boundary) {
    return og_slice_of(boundary->next.data, (size_t)boundary->shared_bytes + 1);
}

/* Boundaries in order, with their own copies of the keys. A zeroed queue is empty. */
typedef struct og_boundary_queue {
    og_region items, keys;
    size_t count, key_bytes;
} og_boundary_queue;

static inline const og_boundary *og_boundary_queue_items(const og_boundary_queue *queue) {
    return queue->items.data;
}

og_status og_boundary_queue_push(og_boundary_queue *queue, og_budget *budget, og_boundary boundary);
void og_boundary_queue_drop(og_boundary_queue *queue, size_t count);
size_t og_boundary_queue_bytes(const og_boundary_queue *queue);
void og_boundary_queue_free(og_boundary_queue *queue);

#endif
