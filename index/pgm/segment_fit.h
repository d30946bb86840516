/* Optimal streaming segmentation: the longest run of points that one line passes within epsilon of.
 * Starting afresh at each refused point covers a sequence with the fewest possible segments.
 *
 * This is O'Rourke's algorithm, as the PGM-index uses it: amortised constant time a point, and
 * exact for any 64-bit x. */
#ifndef OG_INDEX_PGM_SEGMENT_FIT_H
#define OG_INDEX_PGM_SEGMENT_FIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* |y| + epsilon stays below 2^61. */
typedef struct og_point {
    uint64_t x;
    int64_t y;
} og_point;

typedef struct og_line {
    og_point from, to; /* from.x < to.x */
} og_line;

/* The steepest line that fits, and the upper convex hull of the points that it must stay above. */
typedef struct og_fit_side {
    og_line steepest;
    og_point *hull;
    size_t first, end;
} og_fit_side;

typedef struct og_segment_fit {
    og_fit_side upright, mirrored; /* the second has y negated, so its steepest is the flattest */
    int64_t epsilon;
    size_t count, capacity;
} og_segment_fit;

/* Borrows `scratch`. A segment also ends when a hull fills its half of that, which takes at least
 * scratch_count / 2 points, and far more unless they lie on a convex curve. */
void og_segment_fit_start(og_segment_fit *fit, int64_t epsilon, og_point *scratch,
                          size_t scratch_count);

/* Takes a point of greater x than the last, or returns false and changes nothing. */
bool og_segment_fit_add(og_segment_fit *fit, og_point point);

/* With two points or more: the extreme lines within epsilon of all. So is any mean of the two. */
og_line og_segment_fit_steepest(const og_segment_fit *fit);
og_line og_segment_fit_flattest(const og_segment_fit *fit);

#endif
