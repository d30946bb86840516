/* Values that lie in value files: how often they are written, when their room comes back, and
 * loans. */
#include "engine/open.h"
#include "tests/engine/behaviour/outside.h"
#include "tests/support/random.h"

#include <errno.h>
#include <pthread.h>

#define BLOB_BYTES ((size_t)20000)
#define BLOBS ((size_t)400)
#define MEDIUM OPTIONS(.memory_bytes = 8 * OG_MIB, .no_sync = true)

/* Valid until this thread's next call. */
static og_slice blob(uint64_t number, uint64_t edition) {
    static _Thread_local uint8_t bytes[BLOB_BYTES];
    test_random_fill(&(test_random){number << 16 | edition}, bytes, sizeof bytes);
    return og_slice_of(bytes, sizeof bytes - number % 100);
}

static void put_blobs(og_space *in, uint64_t count, uint64_t edition) {
    for (uint64_t step = 0; step < count; step++) {
        const uint64_t number = shuffled(step, count);
        assert_ok(og_put(in, NULL, KEY(number), blob(number, edition)));
    }
}

static void assert_blobs(og_space *in, og_txn *txn, uint64_t count, uint64_t edition) {
    og_cursor *cursor = cursor_on(in, txn);
    for (uint64_t number = 0; number < count; number++) {
        assert_ok(og_cursor_next(cursor));
        assert_row(cursor, KEY(number), blob(number, edition));
        assert_get(in, txn, KEY(number), blob(number, edition));
    }
    assert_status(og_cursor_next(cursor), OG_NOT_FOUND);
    og_cursor_close(cursor);
}

static uint64_t space_bytes(void) {
    og_stats stats;
    assert_ok(og_space_stat(space, &stats, sizeof stats));
    return stats.disk_bytes;
}

static void committed_values_are_written_once(void **state) {
    (void)state;
    store_open(MEDIUM);
    put_blobs(space, BLOBS, 0);
    assert_ok(og_flush(db));
    assert_in_range(stats_of(db).written_bytes, 0, BLOBS * BLOB_BYTES / 10 * 11);
    assert_true(stats_of(db).merges > 0);
    store_open(READER);
    assert_blobs(space, NULL, BLOBS, 0);
    assert_ok(og_check(db, NULL));
}

static void so_are_loaded_ones_and_those_too_large_for_the_log(void **state) {
    (void)state;
    static const uint8_t huge[3 * OG_MIB];
    store_open(MEDIUM);
    og_bulk *bulk = begin_bulk();
    for (uint64_t step = 0; step < BLOBS; step++)
        assert_ok(og_bulk_put(bulk, KEY(shuffled(step, BLOBS)), blob(shuffled(step, BLOBS), 0)));
    assert_ok(og_bulk_commit(bulk, NULL, NULL));
    assert_blobs(space, NULL, BLOBS, 0);
    assert_ok(og_put(space, NULL, KEY(7), og_slice_of(huge, sizeof huge)));
    assert_ok(og_flush(db));
    assert_get(space, NULL, KEY(7), og_slice_of(huge, sizeof huge));
    assert_in_range(stats_of(db).written_bytes, 0, (BLOBS * BLOB_BYTES + sizeof huge) / 10 * 11);
}

static int refuse_link(const og_file_ops *ops, int from_folder, const char *from, int to_folder,
                       const char *to) {
    (void)ops, (void)from_folder, (void)from, (void)to_folder, (void)to;
    return -EPERM;
}

static void a_file_system_without_links_gets_a_copy(void **state) {
    (void)state;
    static og_file_ops disk;
    disk = og_system_file_ops;
    disk.link = refuse_link;
    assert_ok(og_open_with(&disk, STORE, MEDIUM, &db));
    put_blobs(og_main_space(db), BLOBS, 0);
    assert_ok(og_flush(db));
    store_open(READER);
    assert_blobs(space, NULL, BLOBS, 0);
}

static void overwrites_and_deletes_give_their_room_back_unasked(void **state) {
    (void)state;
    store_open(MEDIUM);
    test_random random = test_random_new(0);
    put_blobs(space, BLOBS, 0);
    for (size_t i = 0; i < 4 * BLOBS; i++) {
        const uint64_t number = test_random_below(&random, BLOBS);
        assert_ok(og_put(space, NULL, KEY(number), blob(number, 0)));
    }
    assert_ok(og_flush(db));
    assert_in_range(space_bytes(), 0, BLOBS * BLOB_BYTES / 10 * 14);
    assert_ok(og_delete_range(space, NULL, KEY(BLOBS / 10), OG_END));
    assert_ok(og_flush(db));
    assert_in_range(space_bytes(), 0, BLOBS * BLOB_BYTES / 4);
    assert_blobs(space, NULL, BLOBS / 10, 0);
    assert_ok(og_check(db, NULL));
}

static void compacting_leaves_no_byte_of_a_deleted_value(void **state) {
    (void)state;
    store_open(MEDIUM);
    put_text(space, NULL, "secret=swordfish");
    put_blobs(space, BLOBS, 0);
    assert_ok(og_delete(space, NULL, text("secret")));
    assert_ok(og_flush(db));
    /* NOLINTNEXTLINE(cert-env33-c): a fixed command */
    assert_int_equal(system("grep -qr swordfish " STORE), 0);
    assert_ok(og_compact(db));
    /* NOLINTNEXTLINE(cert-env33-c) */
    assert_int_not_equal(system("grep -qr swordfish " STORE), 0);
    assert_blobs(space, NULL, BLOBS, 0);
}

static void a_value_in_each_flush_does_not_make_a_file_each(void **state) {
    (void)state;
    store_open(LARGE);
    for (uint64_t number = 0; number < 64; number++) {
        assert_ok(og_put(space, NULL, KEY(number), blob(number, 0)));
        assert_ok(og_flush(db));
    }
    assert_in_range(stats_of(db).files, 1, 16);
    assert_blobs(space, NULL, 64, 0);
}

static void snapshots_and_other_handles_outlast_the_emptying_of_their_files(void **state) {
    (void)state;
    store_open(MEDIUM);
    put_blobs(space, BLOBS, 0);
    og_db *reader = NULL;
    assert_ok(og_open(STORE, READER, &reader));
    og_txn *old = begin(OG_READ);
    put_blobs(space, BLOBS, 1);
    assert_ok(og_compact(db));
    assert_blobs(space, old, BLOBS, 0);
    og_txn_abort(old);
    assert_ok(og_compact(db));
    assert_blobs(og_main_space(reader), NULL, BLOBS, 0);
    assert_ok(og_refresh(reader));
    assert_blobs(og_main_space(reader), NULL, BLOBS, 1);
    assert_ok(og_close(reader));
    assert_ok(og_compact(db));
    assert_int_equal(count_files("*.run") + count_files("*.values"), stats_of(db).files);
}

static void a_log_is_kept_for_one_space_and_copied_for_the_others(void **state) {
    (void)state;
    store_open(LARGE);
    put_blobs(space_named("most"), 90, 1);
    put_blobs(space, 10, 0);
    assert_ok(og_flush(db));
    assert_ok(og_space_drop(space_named("most")));
    assert_ok(og_flush(db));
    assert_in_range(largest_file("*.values").size, 0, 11 * BLOB_BYTES);
    assert_blobs(space, NULL, 10, 0);
}

static void a_store_can_take_its_own_backup_twice(void **state) {
    (void)state;
    store_open(MEDIUM);
    put_blobs(space, BLOBS, 0);
    assert_ok(og_flush(db));
    assert_ok(og_backup(db, "copy", OG_LINK_FILES, NULL, NULL));
    for (size_t i = 0; i < 2; i++)
        assert_ok(og_attach(db, &(const char *){"copy"}, 1, OG_COPY_FILES, NULL, NULL));
    store_open(MEDIUM);
    assert_ok(og_check(db, NULL));
    assert_ok(og_compact(db));
    assert_blobs(space, NULL, BLOBS, 0);
    assert_in_range(space_bytes(), 0, BLOBS * BLOB_BYTES / 10 * 11);
    assert_int_equal(count_files("*.run") + count_files("*.values"), stats_of(db).files);
}

static void copies_of_a_store_go_on_to_make_value_files_of_their_own(void **state) {
    (void)state;
    store_close();
    /* NOLINTNEXTLINE(cert-env33-c): a fixed command */
    assert_int_equal(system("cp -r " STORE " twin"), 0);
    og_db *twin = NULL;
    assert_ok(og_open("twin", MEDIUM, &twin));
    put_blobs(og_main_space(twin), 10, 0);
    assert_ok(og_flush(twin));
    assert_ok(og_close(twin));
    store_open(MEDIUM);
    for (uint64_t number = 10; number < 30; number++) {
        assert_ok(og_put(space, NULL, KEY(number), blob(number, 0)));
        if (number == 19)
            assert_ok(og_attach(db, &(const char *){"twin"}, 1, OG_COPY_FILES, NULL, NULL));
        if (number >= 19)
            assert_ok(og_flush(db));
    }
    assert_blobs(space, NULL, 30, 0);
    assert_ok(og_check(db, NULL));
}

/* The bytes written by a queue of small rows in which every `period`th is large. */
static uint64_t run_queue(uint64_t period) {
    const uint64_t before = stats_of(db).written_bytes, kept = 40000, step = 2000;
    for (uint64_t number = 0; number < 3 * kept; number++) {
        assert_ok(og_put(space, NULL, KEY(number),
                         number % period == 1 ? blob(number, 0) : VALUE(number, 0)));
        if (number % step == 0 && number > kept)
            assert_ok(og_delete_range(space, NULL, KEY(0), KEY(number - kept)));
        if (number % step == 0)
            assert_ok(og_flush(db));
    }
    assert_ok(og_check(db, NULL));
    const uint64_t bytes = stats_of(db).written_bytes - before;
    assert_ok(og_delete_range(space, NULL, KEY(0), OG_END));
    assert_ok(og_compact(db));
    assert_int_equal(count_files("*.values"), 0);
    return bytes;
}

static void a_rare_large_value_does_not_make_a_queue_be_rewritten(void **state) {
    (void)state;
    const uint64_t plain_bytes = run_queue(1);
    assert_in_range(run_queue(2000), 0, plain_bytes / 2 * 3);
}

static void a_load_gathers_values_that_each_began_in_a_file(void **state) {
    (void)state;
    static const uint8_t spilled[OG_MIN_MEMORY_BYTES / 16 + 1];
    og_bulk *bulk = begin_bulk();
    for (uint64_t number = 0; number < 512; number++)
        assert_ok(og_bulk_put(bulk, KEY(number), og_slice_of(spilled, sizeof spilled)));
    assert_ok(og_bulk_commit(bulk, NULL, NULL));
    assert_in_range(count_files("*.values"), 1, 64);
}

static void values_that_are_no_longer_read_give_their_memory_back(void **state) {
    (void)state;
    const uint64_t rows = 30000;
    store_open(MEDIUM);
    load_numbered(rows, 0);
    put_blobs(space_named("blobs"), BLOBS, 0);
    assert_ok(og_flush(db));
    store_open(MEDIUM);
    assert_blobs(space_named("blobs"), NULL, BLOBS, 0);
    assert_in_range(stats_of(db).row_cache_bytes, 5 * OG_MIB, 8 * OG_MIB);
    uint64_t reads = 0;
    for (size_t round = 0; round < 4; round++) {
        reads = stats_of(db).read_requests;
        for (uint64_t step = 0; step < rows; step++)
            assert_ok(og_get(space, NULL, KEY(shuffled(step, rows)), &got));
    }
    assert_in_range(stats_of(db).read_requests - reads, 0, rows / 100);
}

/* ---- Loans ---- */

static void a_cached_value_is_lent_in_place_and_outlives_its_row(void **state) {
    (void)state;
    store_open(MEDIUM);
    put_blobs(space, BLOBS, 0);
    assert_ok(og_flush(db));
    og_loan loans[2] = {0};
    for (size_t i = 0; i < 3; i++)
        assert_ok(og_borrow(space, NULL, KEY(5), &loans[i % 2]));
    assert_ptr_equal(loans[0].value.data, loans[1].value.data);
    put_blobs(space, BLOBS, 1);
    assert_ok(og_compact(db));
    assert_blobs(space, NULL, BLOBS, 1);
    assert_same(loans[0].value, blob(5, 0));
    og_loan_end(&loans[0]);
    assert_status(og_close(db), OG_BUSY);
    og_loan_end(&loans[1]);
    og_loan_end(&loans[1]);
}

static void loans_give_any_row_or_its_absence(void **state) {
    (void)state;
    put_blobs(space, 2, 0);
    assert_ok(og_flush(db));
    og_txn *txn = begin(OG_WRITE);
    put_text(space, txn, "a=1 b=");
    const og_slice keys[] = {KEY(1), text("a"), text("b"), text("c"), KEY(1)};
    og_loan loans[5] = {0};
    og_status statuses[5];
    for (size_t round = 0; round < 2; round++) {
        assert_ok(og_borrow_many(space, txn, keys, 5, loans, statuses));
        for (size_t i = 0; i < 5; i++) {
            assert_status(statuses[i], i == 3 ? OG_NOT_FOUND : OG_OK);
            assert_same(loans[i].value, i % 4 == 0 ? blob(1, 0) : text(i == 1 ? "1" : ""));
        }
    }
    og_txn_abort(txn);
    assert_status(og_borrow(space, NULL, text("a"), loans), OG_NOT_FOUND);
    assert_int_equal(loans->value.size, 0);
    assert_status(og_borrow(space, NULL, text("a"), NULL), OG_INVALID);
    for (size_t i = 0; i < 5; i++)
        og_loan_end(&loans[i]);
}

static void *borrow_all(void *context) {
    og_loan *loans = context;
    for (size_t round = 0; round < 4; round++) {
        for (uint64_t number = 0; number < BLOBS; number++)
            assert_ok(og_borrow(space, NULL, KEY(number), &loans[number]));
        for (uint64_t number = 0; number < BLOBS; number++)
            assert_same(loans[number].value, blob(number, 0));
    }
    return NULL;
}

static void many_loans_leave_the_budget_to_a_writer(void **state) {
    (void)state;
    abort_on_failure();
    store_open(MEDIUM);
    put_blobs(space, BLOBS, 0);
    assert_ok(og_flush(db));
    static og_loan loans[2][BLOBS];
    pthread_t threads[2];
    for (size_t i = 0; i < 2; i++)
        require(pthread_create(&threads[i], NULL, borrow_all, loans[i]) == 0);
    put_blobs(space, BLOBS, 0);
    for (size_t i = 0; i < 2; i++)
        require(pthread_join(threads[i], NULL) == 0);
    put_blobs(space, BLOBS, 1);
    assert_in_range(stats_of(db).memory_used_bytes, 0, 8 * OG_MIB);
    for (size_t i = 0; i < 2 * BLOBS; i++) {
        assert_same(loans[i % 2][i / 2].value, blob(i / 2, 0));
        og_loan_end(&loans[i % 2][i / 2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        bare_test(committed_values_are_written_once),
        bare_test(so_are_loaded_ones_and_those_too_large_for_the_log),
        bare_test(a_file_system_without_links_gets_a_copy),
        bare_test(overwrites_and_deletes_give_their_room_back_unasked),
        bare_test(compacting_leaves_no_byte_of_a_deleted_value),
        bare_test(a_value_in_each_flush_does_not_make_a_file_each),
        bare_test(snapshots_and_other_handles_outlast_the_emptying_of_their_files),
        bare_test(a_log_is_kept_for_one_space_and_copied_for_the_others),
        bare_test(a_store_can_take_its_own_backup_twice),
        store_test(copies_of_a_store_go_on_to_make_value_files_of_their_own),
        store_test(a_rare_large_value_does_not_make_a_queue_be_rewritten),
        store_test(a_load_gathers_values_that_each_began_in_a_file),
        bare_test(values_that_are_no_longer_read_give_their_memory_back),
        bare_test(a_cached_value_is_lent_in_place_and_outlives_its_row),
        store_test(loans_give_any_row_or_its_absence),
        bare_test(many_loans_leave_the_budget_to_a_writer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
