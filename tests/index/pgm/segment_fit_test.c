#include "index/pgm/segment_fit.h"
#include "tests/support/random.h"
#include "tests/support/test.h"

#define POINTS ((size_t)40)

__extension__ typedef __int128 wide;

static bool passes_near_all(og_line line, const og_point *points, size_t count, int64_t epsilon) {
    const wide run = (wide)line.to.x - line.from.x, rise = (wide)line.to.y - line.from.y;
    for (size_t i = 0; i < count; i++) {
        const wide error =
            rise * ((wide)points[i].x - line.from.x) - run * (points[i].y - line.from.y);
        if (error > run * epsilon || error < -run * epsilon)
            return false;
    }
    return true;
}

/* If any line fits, the steepest does, and it rests on one point's bottom and a later one's top. */
static bool some_line_fits(const og_point *points, size_t count, int64_t epsilon) {
    for (size_t i = 0; i < count; i++)
        for (size_t j = i + 1; j < count; j++) {
            const og_line line = {{points[i].x, points[i].y - epsilon},
                                  {points[j].x, points[j].y + epsilon}};
            if (passes_near_all(line, points, count, epsilon))
                return true;
        }
    return count < 2;
}

static void check_segments(const og_point *points, int64_t epsilon) {
    og_point scratch[2 * POINTS];
    og_segment_fit fit;
    for (size_t start = 0; start < POINTS; start += fit.count) {
        const og_point *first = points + start;
        og_segment_fit_start(&fit, epsilon, scratch, 2 * POINTS);
        while (start + fit.count < POINTS && og_segment_fit_add(&fit, first[fit.count]))
            continue;
        if (start + fit.count < POINTS)
            require(!some_line_fits(first, fit.count + 1, epsilon));
        if (fit.count > 1) {
            require(passes_near_all(og_segment_fit_steepest(&fit), first, fit.count, epsilon));
            require(passes_near_all(og_segment_fit_flattest(&fit), first, fit.count, epsilon));
        }
    }
}

static void every_segment_fits_and_none_could_be_longer(void **state) {
    (void)state;
    test_random random = test_random_new(1);
    for (size_t round = 0; round < 3000; round++) {
        const size_t max_gap = (size_t)1 << test_random_below(&random, 59);
        const bool wanders = round % 3 == 0;
        og_point points[POINTS];
        points[0] = (og_point){round % 2 == 0 ? 0 : UINT64_MAX - POINTS * max_gap, 0};
        for (size_t i = 1; i < POINTS; i++) {
            points[i].x = points[i - 1].x + 1 + test_random_below(&random, max_gap);
            points[i].y =
                points[i - 1].y + (wanders ? (int64_t)test_random_below(&random, 7) - 3 : 1);
        }
        check_segments(points, (int64_t)test_random_below(&random, 4));
    }
}

static void a_segment_ends_when_its_scratch_is_full(void **state) {
    (void)state;
    og_point scratch[16];
    og_segment_fit fit;
    og_segment_fit_start(&fit, 1000000, scratch, 16);
    for (int64_t i = 0; i < 100; i++)
        if (!og_segment_fit_add(&fit, (og_point){(uint64_t)i, i * i}))
            break;
    assert_int_equal(fit.count, 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_segment_fits_and_none_could_be_longer),
        cmocka_unit_test(a_segment_ends_when_its_scratch_is_full),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
