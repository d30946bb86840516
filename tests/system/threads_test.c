/* Threads that make every kind of call at once, while flushes, merges and evictions go on beneath
 * them. scripts/check-threads runs this under ThreadSanitizer. */
#include "tests/system/bank.h"
#include "tests/system/denial.h"
#include "tests/system/workout.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The archive is in the main space. It is larger than the budget, so reading it keeps evicting. */
#define ARCHIVED_ROWS 30000
#define RELOADED_ROWS 4000
#define SPILLED_VALUE_BYTES (200 * OG_KIB)
#define TRANSFERS 900
#define PAUSE_US 1000

typedef struct setting {
    bool has_io_uring, direct_io, no_sync;
} setting;

static setting chosen;
static og_db *follower;
static atomic_size_t transfers, roles_unfinished;

/* ---- Readers ---- */

static void audit_in_a_transaction(og_db *handle, og_txn *txn, test_random *random) {
    og_space *bank = bank_in(handle);
    bank_audit_by_gets(bank, txn);
    bank_audit_by_batch(bank, txn);
    og_cursor *cursor = cursor_on(bank, txn);
    bank_audit_by_cursor(cursor, test_random_below(random, 2));
    og_cursor_close(cursor);
    og_txn_abort(txn);
}

static void audit_handle(og_db *handle, test_random *random) {
    og_txn *txn = NULL;
    assert_ok(og_txn_begin(handle, OG_READ, &txn));
    audit_in_a_transaction(handle, txn, random);
    bank_audit_by_batch(bank_in(handle), NULL);
    og_cursor *cursor = cursor_on(bank_in(handle), NULL);
    bank_audit_by_cursor(cursor, true);
    assert_ok(og_cursor_refresh(cursor));
    bank_audit_by_cursor(cursor, false);
    og_cursor_close(cursor);
}

static void audit(test_random *random) {
    audit_handle(db, random);
}

static void audit_the_follower(test_random *random) {
    assert_ok(og_refresh(follower));
    audit_handle(follower, random);
    read_singly((numbered_rows){og_main_space(follower), ARCHIVED_ROWS, 0}, random);
}

/* It reads on while its memtable is flushed and then moved to a file. */
static void audit_an_old_snapshot(test_random *random) {
    og_txn *txn = begin(OG_READ);
    for (const uint64_t flushes = stats_of(db).flushes;
         stats_of(db).flushes < flushes + 2 && roles_unfinished > 0; (void)usleep(PAUSE_US))
        bank_audit_by_batch(bank_in(db), txn);
    audit_in_a_transaction(db, txn, random);
}

static void read_the_archive(test_random *random) {
    const numbered_rows archive = {space, ARCHIVED_ROWS, 0};
    test_random again = *random; /* the same rows twice, for the row cache */
    read_singly(archive, random);
    read_in_a_batch(archive, random);
    read_by_cursor(archive, random);
    read_singly(archive, &again);
}

static void take_stock(test_random *random) {
    og_stats stats;
    og_buffer names = {0};
    uint64_t rows = 0;
    require(stats_of(db).rows >= ARCHIVED_ROWS && stats_of(follower).rows >= ARCHIVED_ROWS);
    assert_ok(og_space_stat(space, &stats, sizeof stats));
    require(stats.rows >= ARCHIVED_ROWS);
    assert_ok(og_estimate_range(space, KEY(test_random_below(random, 100)), OG_END, &rows, NULL));
    require(rows > 0);
    assert_ok(og_space_list(db, &names));
    assert_string_equal(names.data, "bank");
    og_buffer_free(&names);
}

static void back_up_and_check(test_random *random) {
    og_db *copy = NULL;
    assert_ok(og_backup(db, "backup", test_random_below(random, 2) ? OG_COPY_FILES : OG_LINK_FILES,
                        NULL, NULL));
    assert_ok(og_open("backup", READER, &copy));
    audit_handle(copy, random);
    assert_ok(og_close(copy));
    assert_ok(og_destroy("backup"));
    assert_ok(og_check(db, NULL));
}

/* The space may go at any moment. Until then its two rows come and go together. */
static void visit_the_passing_space(test_random *random) {
    og_space *passing = NULL;
    if (og_space_open(test_random_below(random, 2) ? db : follower, "passing", &passing) != OG_OK)
        return;
    const og_slice keys[2] = {text("large"), text("small")};
    og_buffer values[2] = {0};
    og_status statuses[2];
    const og_status status = og_get_many(passing, NULL, keys, 2, values, statuses);
    require((status == OG_OK || status == OG_INVALID) && statuses[0] == statuses[1]);
    assert_int_equal(values[0].size, statuses[0] == OG_OK ? SPILLED_VALUE_BYTES : 0);
    og_buffer_free(&values[0]);
    og_buffer_free(&values[1]);
}

/* ---- Writers ---- */

static void transfer(test_random *random) {
    bank_transfer(random);
    transfers++;
}

static void reload_the_archive(test_random *random) {
    og_bulk *bulk = begin_bulk();
    for (int i = 0; i < RELOADED_ROWS; i++) {
        const uint64_t number = test_random_below(random, ARCHIVED_ROWS);
        assert_ok(og_bulk_put(bulk, KEY(number), VALUE(number, 0)));
    }
    assert_ok(og_bulk_commit(bulk, NULL, NULL));
}

static void make_and_drop_a_space(test_random *random) {
    static const uint8_t zeros[SPILLED_VALUE_BYTES];
    og_space_options options = OG_SPACE_OPTIONS_INIT;
    options.compression = OG_COMPRESSION_LZ4;
    og_space *passing = NULL;
    assert_ok(og_space_create(db, "passing", &options, &passing));
    og_txn *txn = begin(OG_WRITE);
    assert_ok(og_put(passing, txn, text("large"), og_slice_of(zeros, sizeof zeros)));
    assert_ok(og_put(passing, txn, text("small"), text("")));
    assert_ok(og_txn_commit(txn));
    visit_the_passing_space(random);
    assert_ok(og_delete_range(passing, NULL, text(""), OG_END));
    assert_ok(og_space_drop(passing));
}

static void flush_and_merge(test_random *random) {
    assert_ok(og_sync(db));
    assert_ok(test_random_below(random, 3) ? og_flush(db) : og_compact(db));
}

/* ---- All together ---- */

/* A role spreads its rounds over the transfers, and goes on until all the others have had theirs.
 */
typedef struct role {
    void (*play)(test_random *random);
    uint64_t rounds;
    test_random random;
    pthread_t thread;
} role;

static void *keep_playing(void *context) {
    role *self = context;
    for (uint64_t round = 1; roles_unfinished > 0; round++) {
        const uint64_t next_start = transfers + TRANSFERS / self->rounds;
        self->play(&self->random);
        roles_unfinished -= round == self->rounds * test_scale();
        while (self->play != transfer && transfers < next_start && roles_unfinished > 0)
            (void)usleep(PAUSE_US);
    }
    return NULL;
}

static void play_all_roles(void) {
    role roles[] = {
        {transfer, .rounds = TRANSFERS / 3},  {transfer, .rounds = TRANSFERS / 3},
        {transfer, .rounds = TRANSFERS / 3},  {audit, .rounds = 20},
        {audit_an_old_snapshot, .rounds = 2}, {audit_the_follower, .rounds = 8},
        {audit_the_follower, .rounds = 8},    {read_the_archive, .rounds = 10},
        {read_the_archive, .rounds = 10},     {take_stock, .rounds = 20},
        {back_up_and_check, .rounds = 2},     {visit_the_passing_space, .rounds = 20},
        {reload_the_archive, .rounds = 3},    {make_and_drop_a_space, .rounds = 3},
        {flush_and_merge, .rounds = 3},
    };
    const size_t count = sizeof roles / sizeof *roles;
    roles_unfinished = count;
    test_random random = test_random_new(0);
    for (size_t i = 0; i < count; i++) {
        roles[i].random.state = test_random_next(&random);
        require(pthread_create(&roles[i].thread, NULL, keep_playing, &roles[i]) == 0);
    }
    for (size_t i = 0; i < count; i++)
        require(pthread_join(roles[i].thread, NULL) == 0);

    const og_stats stats = stats_of(db);
    require(stats.flushes > 1 && stats.merges > 0 && stats.row_cache_hits > 0);
    assert_int_equal(stats.io_uring, chosen.has_io_uring);
    assert_ok(og_close(follower));
    store_open(SMALL);
    audit(&random);
    assert_int_equal(count_numbered(space, NULL, 0), ARCHIVED_ROWS);
}

static void run_the_bank(void) {
    if (!chosen.has_io_uring)
        deny_call(SYS_io_uring_setup, EPERM);
    og_options options = *OPTIONS(.memory_bytes = 3 * OG_MIB, .direct_io = chosen.direct_io,
                                  .no_sync = chosen.no_sync);
    store_open(&options);
    load_numbered(ARCHIVED_ROWS, 0);
    bank_found();
    options.read_only = true;
    assert_ok(og_open(STORE, &options, &follower));
    play_all_roles();
    store_close();
}

static void run_with(setting wanted) {
    chosen = wanted;
    if (wanted.has_io_uring && !machine_has_io_uring())
        skip();
    child_run(run_the_bank);
}

static void the_sum_holds_on_buffered_io_uring(void **state) {
    (void)state;
    run_with((setting){.has_io_uring = true});
}

static void the_sum_holds_on_direct_io_uring(void **state) {
    (void)state;
    run_with((setting){.has_io_uring = true, .direct_io = true, .no_sync = true});
}

static void the_sum_holds_on_buffered_pread(void **state) {
    (void)state;
    run_with((setting){.no_sync = true});
}

static void the_sum_holds_on_direct_pread(void **state) {
    (void)state;
    run_with((setting){.direct_io = true});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        bare_test(the_sum_holds_on_buffered_io_uring),
        bare_test(the_sum_holds_on_direct_io_uring),
        bare_test(the_sum_holds_on_buffered_pread),
        bare_test(the_sum_holds_on_direct_pread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
