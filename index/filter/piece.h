/* The builder takes coordinates a piece at a time: up to 256 gaps with no jump among them. It
 * measures each piece in every code, and then extends a segment, starts one, or gives up. */
#ifndef OG_INDEX_FILTER_PIECE_H
#define OG_INDEX_FILTER_PIECE_H

#include "index/filter/segment.h"

#define OG_PIECE_MAX_GAPS 256

/* The size of a piece in a code that cannot express it. */
#define OG_PIECE_IMPOSSIBLE UINT32_MAX

/* Gaps in sum, counted in units. */
typedef struct og_extent {
    size_t gaps, span;
} og_extent;

typedef struct og_piece {
    og_extent extent;
    unsigned best_code;
    uint32_t symbols[OG_CODES], bits[OG_CODES];
    uint16_t gaps[OG_PIECE_MAX_GAPS];
} og_piece;

/* The unit for a segment that starts at the first of `count` coordinates. */
uint64_t og_piece_unit(const uint64_t *coordinates, size_t count);

/* The piece that leads from `origin` through some of `coordinates`, perhaps none, in a segment
 * that has come `so_far`. */
void og_piece_measure(og_piece *piece, uint64_t origin, uint64_t unit, og_extent so_far,
                      const uint64_t *coordinates, size_t count);

/* How many leading coordinates are, at a glance, neither dense nor regular. */
size_t og_piece_hopeless(const uint64_t *coordinates, size_t count);

#endif
