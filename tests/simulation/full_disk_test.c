/* A disk that the store, or another program, has filled. */
#include "engine/open.h"
#include "tests/simulation/disk.h"
#include "tests/simulation/scheduler.h"
#include "tests/support/test.h"

#include <pthread.h>

#define CAPACITY_BYTES (24 * OG_MIB)
#define ROOMY_BYTES (1024 * 1024 * OG_MIB)
#define SMALL_VALUE_BYTES 390
#define LARGE_VALUE_BYTES 9000
#define MAX_SPACES 40

/* Rows are numbered in the order of their writing, which is not that of their keys. */
static sim_disk *disk;
static og_db *db;
static uint64_t row_count;
static size_t memory_bytes, key_bytes, value_bytes;

/* Rows take turns among these. */
static size_t space_count;
static og_space *spaces[MAX_SPACES];

static uint64_t key_of(uint64_t row) {
    return row * 0x9E3779B97F4A7C15;
}

/* Valid until the next call. */
static og_slice bytes_of(uint64_t key) {
    static uint8_t bytes[OG_MAX_KEY_BYTES];
    og_store_be64(bytes, key);
    return og_slice_of(bytes, key_bytes);
}

static og_slice value_of(uint8_t bytes[LARGE_VALUE_BYTES], uint64_t row) {
    test_random_fill(&(test_random){row}, bytes, value_bytes);
    return og_slice_of(bytes, value_bytes);
}

static void reopen(void) {
    og_options options = OG_OPTIONS_INIT;
    options.memory_bytes = memory_bytes;
    options.no_sync = true;
    assert_ok(og_close(db));
    assert_ok(og_open_with(&disk->ops, "store", &options, &db));
    for (size_t i = 0; i < space_count; i++)
        assert_ok(og_space_create(db, (char[]){(char)i, '\0'}, NULL, &spaces[i]));
}

static void start(uint64_t capacity_bytes, size_t budget_bytes) {
    test_random random = test_random_new(budget_bytes);
    scheduler_start(test_random_next(&random));
    disk = sim_disk_new(capacity_bytes);
    memory_bytes = budget_bytes;
    row_count = 0;
    key_bytes = 8;
    space_count = 1;
    reopen();
}

static int finish(void **state) {
    (void)state;
    const og_status status = og_close(db);
    db = NULL;
    sim_disk_free(disk);
    return status != OG_OK;
}

static og_status put_row(uint64_t row) {
    uint8_t value[LARGE_VALUE_BYTES];
    return og_put(spaces[row % space_count], NULL, bytes_of(key_of(row)), value_of(value, row));
}

/* The rows that take the room of so many small ones. */
static uint64_t rows_like(uint64_t small_count) {
    return small_count * SMALL_VALUE_BYTES / value_bytes;
}

static void add_rows(uint64_t count) {
    for (uint64_t i = 0; i < count; i++)
        assert_ok(put_row(row_count++));
}

static void fill(void) {
    og_status status = OG_OK;
    while ((status = put_row(row_count)) == OG_OK)
        row_count++;
    assert_status(status, OG_FULL);
    assert_non_null(strstr(og_error(), "free some disk space"));
}

static void let_another_program_fill_it(void) {
    disk->capacity_bytes = sim_disk_used_bytes(disk);
}

/* That of the first `count` rows, those below `least_key` are absent and the rest present. */
static void assert_rows(uint64_t count, uint64_t least_key) {
    og_buffer found = {0};
    for (uint64_t row = 0; row < count; row++) {
        uint8_t value[LARGE_VALUE_BYTES];
        assert_status(og_get(spaces[row % space_count], NULL, bytes_of(key_of(row)), &found),
                      key_of(row) < least_key ? OG_NOT_FOUND : OG_OK);
        require(found.size == 0 || memcmp(found.data, value_of(value, row).data, value_bytes) == 0);
    }
    og_buffer_free(&found);
}

static void delete_range_below(uint64_t key) {
    assert_ok(og_delete_range(og_main_space(db), NULL, og_slice_of(NULL, 0), bytes_of(key)));
}

static void a_full_store_opens_and_reads_and_writes_resume_once_there_is_room(void **state) {
    (void)state;
    start(CAPACITY_BYTES, OG_MIN_MEMORY_BYTES);
    fill();
    assert_true(row_count * value_bytes > CAPACITY_BYTES / 4 * 3);
    reopen();
    assert_rows(row_count, 0);
    assert_ok(og_check(db, NULL));
    fill();
    disk->capacity_bytes += 4 * OG_MIB;
    add_rows(rows_like(4000));
    assert_rows(row_count, 0);
}

static void a_range_delete_makes_room_on_a_full_disk(void **state) {
    (void)state;
    start(CAPACITY_BYTES, 256 * OG_MIB);
    fill();
    const uint64_t old_count = row_count;
    reopen();
    delete_range_below(UINT64_MAX / 4);
    add_rows(old_count / 6);
    assert_rows(old_count, UINT64_MAX / 4);
}

static og_status delete_last_row(void) {
    row_count--;
    return og_delete(spaces[row_count % space_count], NULL, bytes_of(key_of(row_count)));
}

static void fill_delete_and_refill(void) {
    fill();
    let_another_program_fill_it();
    const uint64_t freed = row_count / 2;
    for (uint64_t i = 0; i < freed; i++)
        assert_ok(delete_last_row());
    add_rows(freed / 3 * 2);
    assert_rows(row_count, 0);
}

static void scattered_deletes_make_room_on_a_full_disk(void **state) {
    (void)state;
    start(CAPACITY_BYTES, 256 * OG_MIB);
    fill_delete_and_refill();
}

static void so_they_do_where_long_keys_make_the_manifest_large(void **state) {
    (void)state;
    start(CAPACITY_BYTES, 256 * OG_MIB);
    key_bytes = 1500;
    fill_delete_and_refill();
}

static void so_they_do_where_each_flush_writes_to_many_spaces(void **state) {
    (void)state;
    start(CAPACITY_BYTES / 3, 256 * OG_MIB);
    space_count = MAX_SPACES;
    reopen();
    fill_delete_and_refill();
}

static void *keep_putting(void *is_done) {
    static const uint8_t large[64 * OG_KIB];
    while (!*(bool *)is_done)
        (void)og_put(spaces[0], NULL, og_slice_of("k", 1), og_slice_of(large, sizeof large));
    return NULL;
}

static void deletes_go_through_beside_puts_that_are_refused(void **state) {
    (void)state;
    start(CAPACITY_BYTES / 4, 256 * OG_MIB);
    fill();
    bool is_done = false;
    pthread_t threads[2];
    for (size_t i = 0; i < 2; i++)
        require(pthread_create(&threads[i], NULL, keep_putting, &is_done) == 0);
    size_t deleted = 0;
    while (deleted < 30 && delete_last_row() == OG_OK)
        deleted++;
    is_done = true;
    for (size_t i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(deleted, 30);
}

static void a_full_store_can_be_compacted(void **state) {
    (void)state;
    start(CAPACITY_BYTES, 8 * OG_MIB);
    fill();
    let_another_program_fill_it();
    assert_ok(og_compact(db));
    og_stats stats;
    assert_ok(og_stat(db, &stats, sizeof stats));
    assert_int_equal(stats.runs, 1);
    assert_rows(row_count, 0);
}

static void overwrites_go_on_for_ever_on_a_disk_that_is_mostly_full(void **state) {
    (void)state;
    start(CAPACITY_BYTES / 2, 8 * OG_MIB);
    add_rows(CAPACITY_BYTES / 2 / value_bytes * 3 / 4);
    for (uint64_t i = 0; i < 2 * row_count; i++)
        assert_ok(put_row(i % row_count));
    assert_rows(row_count, 0);
}

static void a_roomy_disk_that_fills_at_once_still_takes_a_range_delete(void **state) {
    (void)state;
    start(ROOMY_BYTES, 4 * OG_MIB);
    add_rows(rows_like(40000));
    assert_ok(og_compact(db));
    reopen();
    assert_true(sim_disk_used_bytes(disk) < row_count * value_bytes / 5 * 6);
    let_another_program_fill_it();
    fill();
    delete_range_below(UINT64_MAX / 4 * 3);
    const uint64_t old_count = row_count;
    add_rows(old_count / 4);
    assert_rows(old_count, UINT64_MAX / 4 * 3);
}

static void dropping_a_space_makes_room_on_a_full_disk(void **state) {
    (void)state;
    start(ROOMY_BYTES, OG_MIN_MEMORY_BYTES);
    static const uint8_t large[4 * OG_MIB];
    og_space *space = NULL;
    assert_ok(og_space_create(db, "old", NULL, &space));
    assert_ok(og_put(space, NULL, og_slice_of("k", 1), og_slice_of(large, sizeof large)));
    let_another_program_fill_it();
    fill();
    assert_ok(og_space_drop(space));
    add_rows(rows_like(6000));
}

static void a_load_that_does_not_fit_leaves_the_store_and_its_room_as_they_were(void **state) {
    (void)state;
    start(CAPACITY_BYTES / 4, OG_MIN_MEMORY_BYTES);
    add_rows(rows_like(2000));
    og_bulk *bulk = NULL;
    assert_ok(og_bulk_begin(db, &bulk));
    uint8_t value[LARGE_VALUE_BYTES];
    for (uint64_t row = 0; og_bulk_put(bulk, bytes_of(key_of(row)), value_of(value, 0)) == OG_OK;)
        row++;
    assert_status(og_bulk_commit(bulk, NULL, NULL), OG_FULL);
    add_rows(rows_like(6000));
    assert_rows(row_count, 0);
}

#define full_test(function) cmocka_unit_test_teardown(function, finish)

int main(void) {
    const struct CMUnitTest tests[] = {
        full_test(a_full_store_opens_and_reads_and_writes_resume_once_there_is_room),
        full_test(a_range_delete_makes_room_on_a_full_disk),
        full_test(scattered_deletes_make_room_on_a_full_disk),
        full_test(so_they_do_where_long_keys_make_the_manifest_large),
        full_test(so_they_do_where_each_flush_writes_to_many_spaces),
        full_test(deletes_go_through_beside_puts_that_are_refused),
        full_test(a_full_store_can_be_compacted),
        full_test(overwrites_go_on_for_ever_on_a_disk_that_is_mostly_full),
        full_test(a_roomy_disk_that_fills_at_once_still_takes_a_range_delete),
        full_test(dropping_a_space_makes_room_on_a_full_disk),
        full_test(a_load_that_does_not_fit_leaves_the_store_and_its_room_as_they_were),
    };
    value_bytes = SMALL_VALUE_BYTES;
    const int failures = cmocka_run_group_tests_name("small values", tests, NULL, NULL);
    value_bytes = LARGE_VALUE_BYTES;
    return failures + cmocka_run_group_tests_name("large values", tests, NULL, NULL);
}
