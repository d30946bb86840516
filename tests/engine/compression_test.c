#include "tests/engine/behaviour/outside.h"
#include "tests/support/random.h"

#include <stdio.h>

#define ROWS 100000

static void set_compression(og_compression compression) {
    og_space_options options = OG_SPACE_OPTIONS_INIT;
    options.compression = compression;
    assert_ok(og_space_create(db, "", &options, &space));
}

static og_slice wordy_value(uint64_t number) {
    static char bytes[128];
    const int size = snprintf(bytes, sizeof bytes,
                              "{\"id\": %u, \"status\": \"shipped\", \"warehouse\": \"north-%u\", "
                              "\"priority\": \"normal\"}",
                              (unsigned)number, (unsigned)(number % 7));
    return og_slice_of(bytes, (size_t)size);
}

static og_slice noisy_value(uint64_t number) {
    static uint8_t bytes[VALUE_BYTES];
    test_random_fill(&(test_random){number << 8}, bytes, sizeof bytes);
    return og_slice_of(bytes, sizeof bytes);
}

static void load(og_slice (*value_of)(uint64_t)) {
    og_bulk *bulk = begin_bulk();
    for (uint64_t i = 0; i < ROWS; i++)
        assert_ok(og_bulk_put(bulk, KEY(i), value_of(i)));
    assert_ok(og_bulk_commit(bulk, NULL, NULL));
}

static uint64_t pages_after_compacting(og_compression compression) {
    set_compression(compression);
    assert_ok(og_compact(db));
    assert_ok(og_check(db, NULL));
    return stats_of(db).data_pages;
}

static void compacting_applies_a_change_of_compression_both_ways(void **state) {
    (void)state;
    assert_int_equal(og_space_compression(space), OG_COMPRESSION_NONE);
    load(wordy_value);
    const uint64_t plain_pages = stats_of(db).data_pages;
    assert_in_range(pages_after_compacting(OG_COMPRESSION_LZ4), plain_pages / 16, plain_pages / 3);
    store_open(SMALL);
    assert_int_equal(og_space_compression(space), OG_COMPRESSION_LZ4);
    assert_in_range(pages_after_compacting(OG_COMPRESSION_NONE), plain_pages * 98 / 100,
                    plain_pages * 102 / 100);
}

static void rows_that_do_not_compress_take_no_more_room(void **state) {
    (void)state;
    load(noisy_value);
    const uint64_t plain_pages = stats_of(db).data_pages;
    assert_true(pages_after_compacting(OG_COMPRESSION_LZ4) <= plain_pages * 102 / 100);
    for (uint64_t i = 0; i < ROWS; i += 97)
        assert_get(space, NULL, KEY(i), noisy_value(i));
}

static void a_compressed_get_reads_one_page_and_then_none(void **state) {
    (void)state;
    set_compression(OG_COMPRESSION_LZ4);
    load(wordy_value);
    store_open(LARGE);
    const og_stats opened = stats_of(db);
    uint64_t gets = 0;
    for (uint64_t i = 0; i < ROWS; i += 1000, gets++)
        assert_get(space, NULL, KEY(i), wordy_value(i));
    const uint64_t read_bytes = stats_of(db).read_bytes;
    assert_in_range(read_bytes - opened.read_bytes, gets * 4096, gets * 4096 + opened.index_bytes);
    for (uint64_t i = 0; i < ROWS; i += 1000)
        assert_get(space, NULL, KEY(i), wordy_value(i));
    assert_int_equal(stats_of(db).read_bytes, read_bytes);
}

/* More pages in one file than one page of the map covers. */
static void a_large_compressed_file_finds_every_page(void **state) {
    (void)state;
    static const uint8_t zeros[3000];
    const uint64_t rows = 40000;
    store_open(OPTIONS(.memory_bytes = 1024 * OG_MIB));
    set_compression(OG_COMPRESSION_LZ4);
    og_bulk *bulk = begin_bulk();
    for (uint64_t i = 0; i < rows; i++)
        assert_ok(og_bulk_put(bulk, KEY(i), og_slice_of(zeros, sizeof zeros - i % 100)));
    assert_ok(og_bulk_commit(bulk, NULL, NULL));
    assert_int_equal(stats_of(db).files, 1);
    assert_true(stats_of(db).data_pages >= rows / 16); /* at most 64 KiB decoded from each */
    store_open(SMALL);
    for (uint64_t i = 0; i < rows; i++)
        assert_get(space, NULL, KEY(i), og_slice_of(zeros, sizeof zeros - i % 100));
}

static void damage_to_a_compressed_page_is_reported(void **state) {
    (void)state;
    set_compression(OG_COMPRESSION_LZ4);
    load(wordy_value);
    store_close();
    flip_bit(largest_file("*.run").path, 4096 + 100);
    store_open(SMALL);
    og_cursor *cursor = cursor_on(space, NULL);
    og_status status = OG_OK;
    while (status == OG_OK)
        status = og_cursor_next(cursor);
    og_cursor_close(cursor);
    assert_status(status, OG_CORRUPT);
    assert_error_has("page 1 fails its checksum");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        store_test(compacting_applies_a_change_of_compression_both_ways),
        store_test(rows_that_do_not_compress_take_no_more_room),
        store_test(a_compressed_get_reads_one_page_and_then_none),
        bare_test(a_large_compressed_file_finds_every_page),
        store_test(damage_to_a_compressed_page_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
