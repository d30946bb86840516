/* Fills one index page with separators, choosing how each stretch of them is coded.
 *
 * W1: an empty page takes at least one boundary, however long its keys.
 * W2: every separator is searched for with the reader's code once it is encoded. */
#ifndef OG_INDEX_PGM_PAGE_WRITER_H
#define OG_INDEX_PGM_PAGE_WRITER_H

#include "index/pgm/boundary.h"
#include "index/pgm/early_cut.h"
#include "index/pgm/fences.h"
#include "index/pgm/model.h"
#include "index/pgm/page_format.h"

/* Choices improve up to this many boundaries in sight. */
#define OG_PGM_LOOKAHEAD OG_SEGMENT_MAX_COUNT

/* Zeroed, it is an empty page. The last stretch is open: it has a head, and may have no body. */
typedef struct og_pgm_writer {
    size_t separators;
    size_t head_count; /* also the number of the open stretch */
    size_t suffixes_size, bodies_size, head_size;
    og_pgm_coding coding; /* of the open stretch's body */
    size_t credit_bytes;  /* what its model has lately saved over fences */
    bool is_small_root;   /* set by the caller: the page has room to spend on speed */
    bool has_misread;     /* W2 failed */
    og_fence heads[OG_FENCES_MAX_COUNT];
    og_pgm_slot slots[OG_FENCES_MAX_COUNT + 1]; /* with offsets into `bodies` */
    uint8_t suffixes[OG_PAGE_PAYLOAD_BYTES];    /* what `heads` point to */
    uint8_t bodies[OG_PAGE_BYTES];
    uint8_t head[OG_MAX_KEY_BYTES]; /* of the open stretch */
    og_model_draft model;
} og_pgm_writer;

/* Takes some boundaries from the front and returns how many: none if the page is full.
 * `is_last` says that no more will follow these. */
size_t og_pgm_writer_take(og_pgm_writer *writer, const og_boundary *boundaries, size_t count,
                          bool is_last);

/* Writes the page, which starts zeroed, and leaves the writer empty. Gives the bytes used. */
og_status og_pgm_writer_finish(og_pgm_writer *writer, uint32_t first_child, bool is_leaf,
                               uint8_t *page, size_t *size);

#endif
