/* Batched gets, range deletes, large values and estimates. */
#include "pager/page.h"
#include "tests/engine/behaviour/outside.h"
#include "tests/support/random.h"

#define ROWS 30000
#define BATCH 700

static void get_many_answers_each_key_wherever_it_lies(void **state) {
    (void)state;
    load_numbered(ROWS, 0);
    put_numbered(ROWS / 10, 1);
    og_txn *txn = begin(OG_WRITE);
    assert_ok(og_delete_range(space, txn, KEY(ROWS / 2), KEY(ROWS / 4 * 3)));
    test_random random = test_random_new(0);
    uint64_t numbers[BATCH];
    uint8_t key_bytes[BATCH][8];
    og_slice keys[BATCH];
    og_buffer values[BATCH] = {0};
    og_status statuses[BATCH];
    for (size_t i = 0; i < BATCH; i++) {
        numbers[i] = i % 7 == 6 ? numbers[i - 1] : test_random_below(&random, ROWS + ROWS / 10);
        keys[i] = numbered_key(key_bytes[i], numbers[i]);
    }
    assert_ok(og_get_many(space, txn, keys, BATCH, values, statuses));
    for (size_t i = 0; i < BATCH; i++) {
        const uint64_t number = numbers[i];
        const bool present = number < ROWS / 2 || (number >= ROWS / 4 * 3 && number < ROWS);
        assert_status(statuses[i], present ? OG_OK : OG_NOT_FOUND);
        assert_same(og_slice_of(values[i].data, values[i].size),
                    present ? VALUE(number, number < ROWS / 10) : text(""));
        og_buffer_free(&values[i]);
    }
    og_txn_abort(txn);
}

static void get_many_reports_a_bad_key_and_answers_the_rest(void **state) {
    (void)state;
    put_text(space, NULL, "a=1");
    og_buffer values[2] = {0};
    og_status statuses[2];
    assert_ok(og_get_many(space, NULL, NULL, 0, NULL, NULL));
    assert_status(og_get_many(space, NULL, (og_slice[]){OG_END, text("a")}, 2, values, statuses),
                  OG_INVALID);
    require(statuses[0] == OG_INVALID && statuses[1] == OG_OK && values[1].size == 1);
    og_buffer_free(&values[1]);
}

static void delete_range_takes_from_but_not_to(void **state) {
    (void)state;
    put_text(space, NULL, "=0 a=1 b=2 c=3 d=4 e=5");
    assert_ok(og_flush(db));
    assert_ok(og_delete(space, NULL, text("absent")));
    assert_ok(og_delete_range(space, NULL, text("a"), text("a")));
    assert_status(og_delete_range(space, NULL, text("b"), text("a")), OG_INVALID);
    assert_ok(og_delete_range(space, NULL, text("b"), text("d")));
    assert_text(space, NULL, "=0 a=1 d=4 e=5");
    assert_ok(og_delete_range(space, NULL, text("e"), OG_END));
    assert_ok(og_delete_range(space, NULL, text(""), text("a")));
    put_text(space, NULL, "c=9");
    store_open(SMALL);
    assert_text(space, NULL, "a=1 c=9 d=4");
    assert_ok(og_flush(db));
    assert_text(space, NULL, "a=1 c=9 d=4");
}

static void delete_range_costs_the_same_for_any_number_of_rows(void **state) {
    (void)state;
    load_numbered(ROWS, 0);
    store_open(SMALL);
    assert_ok(og_delete_range(space, NULL, KEY(10), OG_END));
    assert_in_range(stats_of(db).written_bytes, 1, OG_PAGE_BYTES);
    assert_int_equal(count_numbered(space, NULL, 0), 10);
    assert_in_range(stats_of(db).read_bytes, 1, ROWS * VALUE_BYTES / 10);
}

static void compact_leaves_one_run_of_live_rows(void **state) {
    (void)state;
    put_numbered(ROWS, 0);
    put_numbered(ROWS / 2, 1);
    assert_ok(og_delete_range(space, NULL, KEY(ROWS / 2), OG_END));
    assert_ok(og_delete(space, NULL, KEY(ROWS / 2 - 1)));
    assert_ok(og_compact(db));
    og_stats stats;
    assert_ok(og_space_stat(space, &stats, sizeof stats));
    require(stats.runs == 1 && stats.rows_exact && stats.rows == ROWS / 2 - 1);
    assert_in_range(stats.disk_bytes, 1, ROWS * VALUE_BYTES / 3 * 2);
    assert_int_equal(count_numbered(space, NULL, 1), ROWS / 2 - 1);
}

static void flush_leaves_one_run_when_the_upper_ones_are_large(void **state) {
    (void)state;
    store_open(LARGE); /* so that no merge comes before the flush */
    load_numbered(ROWS, 0);
    put_numbered(ROWS, 1);
    assert_ok(og_flush(db));
    assert_int_equal(stats_of(db).runs, 1);
}

static const size_t value_sizes[] = {0,    2000, 4000, 4070,   4088,   4089,
                                     4096, 8176, 8177, 100000, 600000, 5 * OG_MIN_MEMORY_BYTES + 1};
#define SIZE_COUNT (sizeof value_sizes / sizeof *value_sizes)

static uint8_t noise[5 * OG_MIN_MEMORY_BYTES + 1 + SIZE_COUNT];

static og_slice sized_value(size_t i) {
    return og_slice_of(noise + i, value_sizes[i]);
}

static void make_noise(void) {
    test_random random = test_random_new(0);
    test_random_fill(&random, noise, sizeof noise);
}

static void assert_sized_values(og_txn *txn) {
    og_cursor *cursor = cursor_on(space, txn);
    for (size_t i = 0; i < SIZE_COUNT; i++) {
        assert_get(space, txn, KEY(i), sized_value(i));
        assert_ok(og_cursor_next(cursor));
        assert_row(cursor, KEY(i), sized_value(i));
    }
    og_cursor_close(cursor);
    assert_in_range(stats_of(db).memory_used_bytes, 1, OG_MIN_MEMORY_BYTES);
}

static void assert_sized_values_last(void) {
    assert_sized_values(NULL);
    store_open(SMALL);
    put_text(space, NULL, "z=1");
    assert_ok(og_compact(db));
    assert_sized_values(NULL);
    assert_ok(og_check(db, NULL));
}

static void values_may_be_far_larger_than_the_budget(void **state) {
    (void)state;
    make_noise();
    for (size_t i = 0; i < SIZE_COUNT; i++)
        assert_ok(og_put(space, NULL, KEY(i), sized_value(i)));
    assert_sized_values_last();
}

static void a_transaction_takes_large_values_and_reads_them_back(void **state) {
    (void)state;
    make_noise();
    og_txn *txn = begin(OG_WRITE);
    for (size_t i = 0; i < SIZE_COUNT; i++)
        assert_ok(og_put(space, txn, KEY(i), sized_value(i)));
    assert_sized_values(txn);
    assert_ok(og_txn_commit(txn));
    assert_sized_values_last();
}

static void a_bulk_load_takes_large_values(void **state) {
    (void)state;
    make_noise();
    og_bulk *bulk = begin_bulk();
    for (size_t step = 0; step < SIZE_COUNT; step++) {
        const size_t i = (step + SIZE_COUNT / 2) % SIZE_COUNT;
        assert_ok(og_bulk_put(bulk, KEY(i), sized_value(i)));
    }
    assert_ok(og_bulk_commit(bulk, NULL, NULL));
    assert_sized_values_last();
}

static void a_large_value_costs_one_request_and_only_when_asked_for(void **state) {
    (void)state;
    assert_ok(og_put(space, NULL, text("a"), og_slice_of(noise, 200000)));
    assert_ok(og_flush(db));
    store_open(READER);
    og_cursor *cursor = cursor_on(space, NULL);
    assert_ok(og_cursor_first(cursor));
    assert_ok(og_cursor_row(cursor, &(og_slice){0}, NULL));
    og_cursor_close(cursor);
    assert_in_range(stats_of(db).read_bytes, 1, 100000);
    assert_get(space, NULL, text("a"), og_slice_of(noise, 200000)); /* caches the index too */
    const og_stats before = stats_of(db);
    assert_get(space, NULL, text("a"), og_slice_of(noise, 200000));
    assert_int_equal(stats_of(db).read_requests, before.read_requests + 1);
}

static void a_deleted_large_value_gives_its_disk_back(void **state) {
    (void)state;
    assert_ok(og_put(space, NULL, text("a"), og_slice_of(noise, sizeof noise)));
    og_txn *txn = begin(OG_WRITE);
    assert_ok(og_put(space, txn, text("b"), og_slice_of(noise, sizeof noise)));
    og_txn_abort(txn);
    assert_ok(og_delete(space, NULL, text("a")));
    assert_ok(og_compact(db));
    store_close();
    assert_in_range(largest_file("*").size, 1, OG_MIB);
}

static void assert_estimate(og_slice from, og_slice to, uint64_t expected) {
    uint64_t rows = 0, bytes = 0;
    assert_ok(og_estimate_range(space, from, to, &rows, NULL));
    assert_ok(og_estimate_range(space, from, to, NULL, &bytes));
    assert_in_range(rows, expected - expected / 10, expected + expected / 10);
    assert_in_range(bytes, expected * VALUE_BYTES / 10 * 9, expected * VALUE_BYTES / 2 * 3);
}

static void assert_estimates(void) {
    assert_estimate(text(""), OG_END, ROWS);
    assert_estimate(KEY(1000), KEY(6000), 5000);
    assert_estimate(KEY(500), KEY(500), 0);
    assert_estimate(KEY(ROWS), OG_END, 0);
}

static void estimates_are_close_and_read_no_data_page(void **state) {
    (void)state;
    store_open(LARGE);
    put_numbered(ROWS, 0);
    assert_estimates();
    assert_ok(og_flush(db));
    store_open(READER);
    const og_stats before = stats_of(db);
    assert_estimates();
    assert_in_range(stats_of(db).read_bytes - before.read_bytes, 0, before.index_bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        store_test(get_many_answers_each_key_wherever_it_lies),
        store_test(get_many_reports_a_bad_key_and_answers_the_rest),
        store_test(delete_range_takes_from_but_not_to),
        store_test(delete_range_costs_the_same_for_any_number_of_rows),
        store_test(compact_leaves_one_run_of_live_rows),
        store_test(flush_leaves_one_run_when_the_upper_ones_are_large),
        store_test(values_may_be_far_larger_than_the_budget),
        store_test(a_transaction_takes_large_values_and_reads_them_back),
        store_test(a_bulk_load_takes_large_values),
        store_test(a_large_value_costs_one_request_and_only_when_asked_for),
        store_test(a_deleted_large_value_gives_its_disk_back),
        bare_test(estimates_are_close_and_read_no_data_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
