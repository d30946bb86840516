/* Builds one page's model. It offers to take the next coordinates at a stated size, and the caller
 * decides. A zeroed builder is empty. */
#ifndef OG_INDEX_FILTER_MODEL_BUILDER_H
#define OG_INDEX_FILTER_MODEL_BUILDER_H

#include "index/filter/model.h"
#include "index/filter/piece.h"

#define OG_FILTER_MODEL_MAX_SEGMENTS 512

/* The segment that can still grow. */
typedef struct og_open_segment {
    og_filter_segment segment;
    og_extent extent;
    size_t position;    /* in the table */
    size_t regret_bits; /* what better codes would have saved */
} og_open_segment;

typedef struct og_filter_model_builder {
    size_t segments;
    size_t bytes; /* that the model takes in a page */
    og_open_segment open;
    size_t closed_bytes;
    /* The table, by first coordinate. An entry's offset counts from the first body. */
    uint64_t firsts[OG_FILTER_MODEL_MAX_SEGMENTS], lasts[OG_FILTER_MODEL_MAX_SEGMENTS];
    uint16_t entries[OG_FILTER_MODEL_MAX_SEGMENTS];
    uint8_t closed_bodies[OG_FILTER_ROOM_BYTES];
    uint8_t open_symbols[OG_FILTER_SEGMENT_MAX_SYMBOLS + 8];
} og_filter_model_builder;

typedef struct og_filter_model_offer {
    size_t count;     /* of the coordinates that it is for: at least one */
    bool is_possible; /* false if they overlap a segment or the table is full */
    bool extends;     /* the open segment, rather than starting one */
    size_t bytes;     /* of the whole model, if accepted */
    size_t cost_bits; /* of these coordinates, without the rounding in `bytes` */
    uint64_t first, last;
    og_open_segment open; /* if accepted */
    og_piece piece;
} og_filter_model_offer;

void og_filter_model_builder_offer(const og_filter_model_builder *builder,
                                   const uint64_t *coordinates, size_t count,
                                   og_filter_model_offer *offer);

/* The offer is the latest, is possible, and fits a page. */
void og_filter_model_builder_accept(og_filter_model_builder *builder,
                                    const og_filter_model_offer *offer);

/* Writes the model into a zeroed page, and starts an empty one. */
void og_filter_model_builder_write(og_filter_model_builder *builder, uint8_t *page);

#endif
