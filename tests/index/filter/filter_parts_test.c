/* What whole filters cannot be steered into: chosen hashes, and every code. */
#include "index/filter/coordinate.h"
#include "index/filter/filter_page.h"
#include "index/filter/piece.h"
#include "index/filter/segment_search.h"
#include "tests/support/random.h"
#include "tests/support/test.h"

#define MAX_HASHES 8192

/* Builds with both kernels, which must agree, and checks that every hash passes. */
static og_ribbon solve(og_ribbon plan, const uint64_t *hashes, size_t count) {
    uint8_t fast[OG_PAGE_BYTES] = {0}, portable[OG_PAGE_BYTES] = {0};
    void *scratch = malloc(og_ribbon_scratch_bytes(plan));
    require(scratch);
    og_ribbon ribbon = plan, twin = plan;
    og_ribbon_build(&ribbon, hashes, count, scratch, fast);
    og_ribbon_build_portably(&twin, hashes, count, scratch, portable);
    free(scratch);
    assert_memory_equal(&ribbon, &twin, sizeof ribbon);
    assert_memory_equal(fast, portable, sizeof fast);
    for (size_t i = 0; i < count; i++)
        require(og_ribbon_may_contain(ribbon, fast, hashes[i]));
    return ribbon;
}

static void a_ribbon_solves_at_its_capacity_in_any_room(void **state) {
    (void)state;
    test_random random = test_random_new(1);
    static uint64_t hashes[MAX_HASHES];
    for (unsigned bits = OG_FILTER_MIN_FINGERPRINT_BITS; bits <= OG_FILTER_MAX_FINGERPRINT_BITS;
         bits++) {
        for (size_t bytes = OG_FILTER_ROOM_BYTES; bytes >= (size_t)8 * bits; bytes -= bytes / 5) {
            const size_t count = og_ribbon_capacity(bytes, bits);
            assert_true(og_ribbon_bytes_for(count, bits) <= bytes);
            assert_true(og_ribbon_bytes_for(count + 1, bits) > bytes);
            test_random_fill(&random, hashes, count * sizeof *hashes);
            const og_ribbon ribbon = solve(og_ribbon_plan(count, bytes, bits), hashes, count);
            assert_int_equal(ribbon.bits, bits);
            assert_in_range(ribbon.seed, 0, 20);
        }
    }
}

static void equal_hashes_do_no_harm(void **state) {
    (void)state;
    test_random random = test_random_new(2);
    static uint64_t hashes[MAX_HASHES];
    const size_t count = og_ribbon_capacity(OG_FILTER_ROOM_BYTES, 9);
    test_random_fill(&random, hashes, count * sizeof *hashes);
    for (size_t i = 1; i < count; i += 2)
        hashes[i] = hashes[i % 4 == 1 ? 0 : test_random_below(&random, i)];
    assert_int_equal(solve(og_ribbon_plan(count, OG_FILTER_ROOM_BYTES, 9), hashes, count).bits, 9);
}

static void a_ribbon_that_no_seed_solves_passes_everything(void **state) {
    (void)state;
    test_random random = test_random_new(3);
    uint64_t hashes[100];
    test_random_fill(&random, hashes, sizeof hashes);
    assert_int_equal(solve((og_ribbon){.slots = 64, .bits = 9}, hashes, 100).bits, 0);
}

static void check_segment(unsigned code, size_t count, uint64_t unit, test_random *random) {
    const size_t longest = og_code_reach(code) * (og_code_has_skips(code) ? 3 : 1);
    uint64_t members[OG_PIECE_MAX_GAPS] = {0}, last = 0;
    for (size_t i = 0; i < count; i++)
        members[i] = last += unit * (1 + test_random_below(random, longest));
    og_piece piece;
    og_piece_measure(&piece, 0, unit, (og_extent){0}, members, count);
    og_filter_segment segment = og_filter_segment_start(unit, code);
    segment.symbols = piece.symbols[code];
    require(segment.symbols <= OG_FILTER_SEGMENT_MAX_SYMBOLS);

    uint8_t symbols[OG_FILTER_SEGMENT_MAX_SYMBOLS + 8] = {0}, body[OG_PAGE_BYTES];
    test_random_fill(random, body, sizeof body);
    og_filter_segment_spell(code, piece.gaps, piece.extent.gaps, symbols, segment.symbols);
    og_filter_segment_write(segment, symbols, body);
    size_t next = 0;
    for (uint64_t distance = 1; distance <= last + 300 * unit; distance++) {
        const bool is_member = next < piece.extent.gaps && members[next] == distance;
        require(og_filter_segment_contains(body, code, distance) == is_member);
        next += is_member;
    }
}

static void every_code_holds_exactly_its_members(void **state) {
    (void)state;
    test_random random = test_random_new(4);
    static const size_t counts[] = {0, 1, 7, 8, 9, 63, 64, 65, 127, 128, 129, 256};
    for (unsigned code = 0; code < OG_CODES; code++)
        for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
            check_segment(code, counts[i], 1 + i % 2, &random);
}

static uint64_t coordinate_of(const char *text) {
    return og_key_coordinate(og_slice_of(text, strlen(text)));
}

static void coordinates_keep_the_distances_between_numbers(void **state) {
    (void)state;
    assert_int_equal(coordinate_of("order/012345678") - coordinate_of("order/000000000"), 12345678);
    assert_int_equal(coordinate_of("a/99999999") - coordinate_of("a/00000001"), 99999998);
    assert_int_equal(coordinate_of("x200") - coordinate_of("x199"), 1);
    assert_int_equal(coordinate_of("some/prefix/ba") - coordinate_of("some/prefix/aa"), 256);
    assert_int_equal(coordinate_of("abcdefgh"), 0x6162636465666768);
    /* The bytes on either side of the digits are not digits. */
    assert_int_equal(coordinate_of("abcde1:0") - coordinate_of("abcde1/0"), 11 * 256);
    assert_int_not_equal(coordinate_of("a/order/100"), coordinate_of("b/order/100"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ribbon_solves_at_its_capacity_in_any_room),
        cmocka_unit_test(equal_hashes_do_no_harm),
        cmocka_unit_test(a_ribbon_that_no_seed_solves_passes_everything),
        cmocka_unit_test(every_code_holds_exactly_its_members),
        cmocka_unit_test(coordinates_keep_the_distances_between_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
