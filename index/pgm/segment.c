#include "index/pgm/segment.h"

#include "index/pgm/segment_fit.h"

/* Positions are fitted in fractions of a page, since a regular key set allows so small an error. */
#define Y_PER_PAGE 2
#define MAX_EPSILON (8 * Y_PER_PAGE)

/* What a second segment costs. It is less than a record and a head, since that segment may go on.
 */
#define SPLIT_BITS (8 * OG_SEGMENT_TYPICAL_BYTES * 5 / 8)

/* Gaps that need wider corrections than this would be split further instead. */
#define MAX_USUAL_WIDTH 16

/* The corrections that would put a separator into its gap, before they are made non-negative. */
typedef struct leeway {
    int64_t least, most;
} leeway;

static int64_t steps_from_head(og_segment segment, const og_gap *gaps, uint64_t word) {
    const uint64_t steps = (word >> segment.shift) - (og_gap_roundest(gaps[0]) >> segment.shift);
    return (int64_t)(steps < OG_SEGMENT_FAR_STEPS ? steps : OG_SEGMENT_FAR_STEPS);
}

static inline leeway leeway_at(og_segment segment, const og_gap *gaps, size_t position) {
    if (position == 0)
        return (leeway){0, 0};
    const int64_t line = (int64_t)og_segment_line(segment, position);
    return (leeway){steps_from_head(segment, gaps, gaps[position].low) + 1 - line,
                    steps_from_head(segment, gaps, gaps[position].high) - line};
}

/* Corrections must reach up to the greatest `least` and down to the smallest `most`. */
static leeway common_leeway(og_segment segment, const og_gap *gaps) {
    leeway common = {0, 0};
    for (size_t i = 1; i < segment.count; i++) {
        const leeway own = leeway_at(segment, gaps, i);
        common.least = own.least > common.least ? own.least : common.least;
        common.most = own.most < common.most ? own.most : common.most;
    }
    return common;
}

void og_segment_write(og_segment segment, const og_gap *gaps, uint8_t *corrections) {
    const int64_t zero = common_leeway(segment, gaps).most;
    for (size_t i = 0; i < segment.count; i++) {
        const int64_t least = leeway_at(segment, gaps, i).least;
        const uint64_t correction = least > zero ? (uint64_t)(least - zero) : 0;
        const size_t bit = i * segment.width;
        uint8_t *at = corrections + segment.offset + bit / 8;
        og_store_u64(at, og_load_u64(at) | correction << bit % 8);
    }
}

/* Rounding here can only widen the corrections, which are worked out from the result. */
static uint32_t slope_code(double words_per_page, unsigned shift) {
    const double greatest = (double)(UINT64_C(1) << (OG_SLOPE_MANTISSA_BITS + 30));
    const double scaled =
        words_per_page * (1 << OG_SLOPE_FRACTION_BITS) / (double)(UINT64_C(1) << shift) + 0.5;
    const uint64_t slope = scaled < 1 ? 1 : (uint64_t)(scaled < greatest ? scaled : greatest);
    const unsigned exponent = og_bit_width(slope >> OG_SLOPE_MANTISSA_BITS);
    return (uint32_t)((slope >> exponent) - 1) | exponent << OG_SLOPE_MANTISSA_BITS;
}

static double slope_of(og_line line) {
    return (double)(line.to.y - line.from.y) / (double)(line.to.x - line.from.x);
}

static og_segment measure(const og_gap *gaps, size_t count, unsigned shift, double words_per_page) {
    og_segment segment = {
        .count = (uint32_t)count, .shift = shift, .slope_code = slope_code(words_per_page, shift)};
    const leeway common = common_leeway(segment, gaps);
    segment.width = og_bit_width((uint64_t)(common.least - common.most));
    return segment;
}

/* Roughly the width that these gaps would need as a segment of their own: that of their chord. */
static unsigned width_alone(const og_gap *gaps, size_t count) {
    if (count <= 1)
        return 0;
    unsigned shift = 63;
    for (size_t i = 1; i < count; i++)
        shift = (unsigned)og_min(shift, og_gap_shift(gaps[i]));
    const double span = (double)(gaps[count - 1].high - gaps[0].high);
    return measure(gaps, count, shift, span / (double)(count - 1)).width;
}

/* Compares the two over the same gaps, with those that only `longer` has in a second segment. */
static bool is_worth_extending(og_segment shorter, og_segment longer, const og_gap *gaps) {
    const size_t rest = longer.count - shorter.count;
    const size_t rest_width = og_min(width_alone(gaps + shorter.count, rest), MAX_USUAL_WIDTH);
    return longer.count * longer.width <=
           shorter.count * shorter.width + rest * rest_width + SPLIT_BITS;
}

/* Keeps the better of `best` and the fit so far, as measured. */
static void consider(const og_segment_fit *fit, unsigned shift, const og_gap *gaps,
                     og_segment *best) {
    const double y_per_word =
        (slope_of(og_segment_fit_steepest(fit)) + slope_of(og_segment_fit_flattest(fit))) / 2;
    if (y_per_word <= 0)
        return;
    const og_segment segment = measure(gaps, fit->count, shift, Y_PER_PAGE / y_per_word);
    if (segment.width <= OG_SEGMENT_MAX_WIDTH && is_worth_extending(*best, segment, gaps))
        *best = segment;
}

/* Fits the longest segment within `epsilon`, and returns its length. A narrow gap refines the grid
 * for all, but costs nothing as the next head, so the segment may do better to stop before one. */
static size_t fit_within(int64_t epsilon, const og_gap *gaps, size_t count, size_t known_count,
                         og_segment *best) {
    og_point scratch[2 * OG_SEGMENT_MAX_COUNT];
    og_segment_fit fit;
    og_segment_fit_start(&fit, epsilon, scratch, sizeof scratch / sizeof *scratch);
    unsigned shift = 63;
    for (size_t i = 0; i < count; i++) {
        const bool refines = i > 0 && og_gap_shift(gaps[i]) < shift;
        if (refines && i > known_count)
            consider(&fit, shift, gaps, best);
        if (!og_segment_fit_add(&fit, (og_point){gaps[i].high, (int64_t)i * Y_PER_PAGE}))
            break;
        if (refines)
            shift = og_gap_shift(gaps[i]);
    }
    if (fit.count > known_count)
        consider(&fit, shift, gaps, best);
    return fit.count;
}

og_segment og_segment_choose(const og_gap *gaps, size_t count) {
    og_segment best = {.count = 1};
    count = og_min(count, OG_SEGMENT_MAX_COUNT);
    size_t reached = 1;
    for (int64_t epsilon = 0; epsilon <= MAX_EPSILON && reached < count;
         epsilon += epsilon + !epsilon)
        reached = fit_within(epsilon, gaps, count, reached, &best);
    return best;
}
