/* Threads that share one store, while flushes, merges and evictions go on beneath them. */
#include "tests/engine/behaviour/outside.h"
#include "tests/support/random.h"

#include <pthread.h>
#include <stdatomic.h>

#define ACCOUNTS 120
#define OPENING_BALANCE 1000
#define ACCOUNT_BYTES 900
#define TRANSFERS 4000
#define WRITERS 3
#define ARCHIVED_ROWS 40000

static og_space *bank;
static og_db *follower;
static atomic_int writers_left;

static uint64_t balance_of(og_txn *txn, uint64_t account, og_buffer *value) {
    assert_ok(og_get(bank, txn, KEY(account), value));
    assert_int_equal(value->size, ACCOUNT_BYTES);
    return og_load_u64(value->data);
}

static void set_balance(og_txn *txn, uint64_t account, uint64_t balance) {
    uint8_t value[ACCOUNT_BYTES] = {0};
    og_store_u64(value, balance);
    assert_ok(og_put(bank, txn, KEY(account), og_slice_of(value, sizeof value)));
}

static void *transfer(void *context) {
    test_random *random = context;
    og_buffer value = {0};
    for (int done = 0; done < TRANSFERS;) {
        const uint64_t from = test_random_below(random, ACCOUNTS);
        const uint64_t to = test_random_below(random, ACCOUNTS);
        og_txn *txn = begin(OG_WRITE);
        const uint64_t balance = balance_of(txn, from, &value), amount = balance / 3;
        set_balance(txn, from, balance - amount);
        set_balance(txn, to, balance_of(txn, to, &value) + amount);
        const og_status status = og_txn_commit(txn);
        if (status != OG_CONFLICT)
            assert_ok(status);
        done += status == OG_OK;
    }
    og_buffer_free(&value);
    atomic_fetch_sub(&writers_left, 1);
    return NULL;
}

static void audit_by_cursor(og_space *accounts, og_status (*move)(og_cursor *)) {
    og_cursor *cursor = cursor_on(accounts, NULL);
    uint64_t sum = 0;
    for (int i = 0; i < ACCOUNTS; i++) {
        og_slice value;
        assert_ok(move(cursor));
        assert_ok(og_cursor_row(cursor, NULL, &value));
        sum += og_load_u64(value.data);
    }
    assert_status(move(cursor), OG_NOT_FOUND);
    og_cursor_close(cursor);
    assert_int_equal(sum, ACCOUNTS * OPENING_BALANCE);
}

static void audit_by_cursors(test_random *random) {
    audit_by_cursor(bank, test_random_below(random, 2) ? og_cursor_next : og_cursor_prev);
}

static void audit_from_another_handle(test_random *random) {
    (void)random;
    og_space *accounts = NULL;
    assert_ok(og_refresh(follower));
    assert_ok(og_space_open(follower, "bank", &accounts));
    audit_by_cursor(accounts, og_cursor_next);
}

static void audit_by_gets(test_random *random) {
    (void)random;
    uint8_t key_bytes[ACCOUNTS][8];
    og_slice keys[ACCOUNTS];
    og_buffer values[ACCOUNTS] = {0};
    og_status statuses[ACCOUNTS];
    uint64_t sum = 0, batched_sum = 0;
    og_txn *txn = begin(OG_READ);
    for (uint64_t i = 0; i < ACCOUNTS; i++) {
        keys[i] = numbered_key(key_bytes[i], i);
        sum += balance_of(txn, i, &values[i]);
    }
    og_txn_abort(txn);
    assert_ok(og_get_many(bank, NULL, keys, ACCOUNTS, values, statuses));
    for (size_t i = 0; i < ACCOUNTS; i++) {
        assert_ok(statuses[i]);
        batched_sum += og_load_u64(values[i].data);
        og_buffer_free(&values[i]);
    }
    assert_int_equal(sum, ACCOUNTS * OPENING_BALANCE);
    assert_int_equal(batched_sum, ACCOUNTS * OPENING_BALANCE);
}

/* The archive is twice the budget, so reading it keeps evicting what the others use. */
static void read_the_archive(test_random *random) {
    const uint64_t number = test_random_below(random, ARCHIVED_ROWS);
    og_buffer value = {0};
    assert_ok(og_get(space, NULL, KEY(number), &value));
    assert_same(og_slice_of(value.data, value.size), VALUE(number, 0));
    og_buffer_free(&value);
}

typedef struct reader {
    void (*read)(test_random *random);
    test_random random;
    pthread_t thread;
} reader;

static void *keep_reading(void *context) {
    reader *self = context;
    do
        self->read(&self->random);
    while (atomic_load(&writers_left) > 0);
    return NULL;
}

static void transfers_keep_the_sum_in_every_snapshot(void **state) {
    (void)state;
    load_numbered(ARCHIVED_ROWS, 0);
    bank = space_named("bank");
    for (uint64_t i = 0; i < ACCOUNTS; i++)
        set_balance(NULL, i, OPENING_BALANCE);
    assert_ok(og_open(STORE, READER, &follower));

    atomic_store(&writers_left, WRITERS);
    pthread_t writers[WRITERS];
    test_random randoms[WRITERS];
    reader readers[] = {{.read = audit_by_cursors},
                        {.read = audit_by_gets},
                        {.read = audit_from_another_handle},
                        {.read = read_the_archive},
                        {.read = read_the_archive}};
    const size_t reader_count = sizeof readers / sizeof *readers;
    for (size_t i = 0; i < reader_count; i++) {
        readers[i].random = test_random_new(WRITERS + i);
        require(pthread_create(&readers[i].thread, NULL, keep_reading, &readers[i]) == 0);
    }
    for (size_t i = 0; i < WRITERS; i++) {
        randoms[i] = test_random_new(i);
        require(pthread_create(&writers[i], NULL, transfer, &randoms[i]) == 0);
    }
    for (size_t i = 0; i < WRITERS; i++)
        require(pthread_join(writers[i], NULL) == 0);
    for (size_t i = 0; i < reader_count; i++)
        require(pthread_join(readers[i].thread, NULL) == 0);
    assert_ok(og_close(follower));

    assert_ok(og_flush(db));
    require(stats_of(db).flushes > 1 && stats_of(db).merges > 0);
    store_open(SMALL);
    audit_by_cursor(space_named("bank"), og_cursor_next);
    assert_ok(og_check(db, NULL));
}

int main(void) {
    abort_on_failure();
    const struct CMUnitTest tests[] = {
        store_test(transfers_keep_the_sum_in_every_snapshot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
