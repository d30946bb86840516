#include "index/pgm/segment_fit.h"

__extension__ typedef __int128 wide;

/* Positive if `point` is above the line and negative if below. It is not left of `from`. */
static inline wide height_over(og_point from, og_point to, og_point point) {
    return (wide)(to.x - from.x) * (point.y - from.y) - (wide)(point.x - from.x) * (to.y - from.y);
}

static og_point mirror(og_point point) {
    return (og_point){point.x, -point.y};
}

static inline bool side_admits(const og_segment_fit *fit, const og_fit_side *side, og_point point) {
    const og_point bottom = {point.x, point.y - fit->epsilon};
    return side->end < fit->capacity &&
           (fit->count < 2 || height_over(side->steepest.from, side->steepest.to, bottom) <= 0);
}

static inline void side_add(const og_segment_fit *fit, og_fit_side *side, og_point point) {
    const og_point top = {point.x, point.y + fit->epsilon};
    const og_point bottom = {point.x, point.y - fit->epsilon};
    og_point *hull = side->hull;
    if (fit->count == 1 ||
        (fit->count > 1 && height_over(side->steepest.from, side->steepest.to, top) < 0)) {
        /* The line rolls forward along the hull, and never needs the points behind it again. */
        while (side->first + 1 < side->end &&
               height_over(hull[side->first], top, hull[side->first + 1]) >= 0)
            side->first++;
        side->steepest = (og_line){hull[side->first], top};
    }
    size_t end = side->end;
    while (end >= side->first + 2 && height_over(hull[end - 2], bottom, hull[end - 1]) <= 0)
        end--;
    hull[end] = bottom;
    side->end = end + 1;
}

void og_segment_fit_start(og_segment_fit *fit, int64_t epsilon, og_point *scratch,
                          size_t scratch_count) {
    *fit = (og_segment_fit){.upright.hull = scratch,
                            .mirrored.hull = scratch + scratch_count / 2,
                            .epsilon = epsilon,
                            .capacity = scratch_count / 2};
}

bool og_segment_fit_add(og_segment_fit *fit, og_point point) {
    if (!side_admits(fit, &fit->upright, point) || !side_admits(fit, &fit->mirrored, mirror(point)))
        return false;
    side_add(fit, &fit->upright, point);
    side_add(fit, &fit->mirrored, mirror(point));
    fit->count++;
    return true;
}

og_line og_segment_fit_steepest(const og_segment_fit *fit) {
    return fit->upright.steepest;
}

og_line og_segment_fit_flattest(const og_segment_fit *fit) {
    return (og_line){mirror(fit->mirrored.steepest.from), mirror(fit->mirrored.steepest.to)};
}
