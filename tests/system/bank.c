#include "tests/system/bank.h"

#define ACCOUNTS 120
#define OPENING_BALANCE 1000
#define ACCOUNT_BYTES 900

og_space *bank_in(og_db *handle) {
    og_space *bank = NULL;
    assert_ok(og_space_open(handle, "bank", &bank));
    return bank;
}

static void set_balance(og_space *bank, og_txn *txn, uint64_t account, uint64_t balance) {
    uint8_t value[ACCOUNT_BYTES] = {0};
    og_store_u64(value, balance);
    assert_ok(og_put(bank, txn, KEY(account), og_slice_of(value, sizeof value)));
}

void bank_found(void) {
    og_space *bank = space_named("bank");
    og_txn *txn = begin(OG_WRITE);
    for (uint64_t i = 0; i < ACCOUNTS; i++)
        set_balance(bank, txn, i, OPENING_BALANCE);
    assert_ok(og_txn_commit(txn));
}

static uint64_t take_balance(og_buffer *value) {
    assert_int_equal(value->size, ACCOUNT_BYTES);
    const uint64_t balance = og_load_u64(value->data);
    og_buffer_free(value);
    return balance;
}

static uint64_t balance_at(og_cursor *cursor) {
    og_slice value;
    assert_ok(og_cursor_row(cursor, NULL, &value));
    assert_int_equal(value.size, ACCOUNT_BYTES);
    return og_load_u64(value.data);
}

static uint64_t get_balance(og_space *bank, og_txn *txn, uint64_t account) {
    og_buffer value = {0};
    assert_ok(og_get(bank, txn, KEY(account), &value));
    return take_balance(&value);
}

static uint64_t seek_balance(og_space *bank, og_txn *txn, uint64_t account) {
    og_cursor *cursor = cursor_on(bank, txn);
    assert_ok(og_cursor_seek(cursor, KEY(account)));
    const uint64_t balance = balance_at(cursor);
    og_cursor_close(cursor);
    return balance;
}

void bank_transfer(test_random *random) {
    og_space *bank = bank_in(db);
    const uint64_t from = test_random_below(random, ACCOUNTS);
    const uint64_t to = test_random_below(random, ACCOUNTS);
    uint64_t (*balance_of)(og_space *, og_txn *, uint64_t) =
        test_random_below(random, 4) ? get_balance : seek_balance;
    og_status status = OG_CONFLICT;
    while (status == OG_CONFLICT) {
        og_txn *txn = begin(OG_WRITE);
        const uint64_t balance = balance_of(bank, txn, from), amount = balance / 3;
        set_balance(bank, txn, from, balance - amount);
        set_balance(bank, txn, to, balance_of(bank, txn, to) + amount);
        status = og_txn_commit(txn);
    }
    assert_ok(status);
}

void bank_audit_by_cursor(og_cursor *cursor, bool forward) {
    og_status (*move)(og_cursor *) = forward ? og_cursor_next : og_cursor_prev;
    uint64_t sum = 0;
    for (int i = 0; i < ACCOUNTS; i++) {
        assert_ok(move(cursor));
        sum += balance_at(cursor);
    }
    assert_status(move(cursor), OG_NOT_FOUND);
    assert_int_equal(sum, ACCOUNTS * OPENING_BALANCE);
}

void bank_audit_by_gets(og_space *bank, og_txn *txn) {
    uint64_t sum = 0;
    for (uint64_t i = 0; i < ACCOUNTS; i++)
        sum += get_balance(bank, txn, i);
    assert_int_equal(sum, ACCOUNTS * OPENING_BALANCE);
}

void bank_audit_by_batch(og_space *bank, og_txn *txn_or_null) {
    uint8_t key_bytes[ACCOUNTS][8];
    og_slice keys[ACCOUNTS];
    og_buffer values[ACCOUNTS] = {0};
    og_status statuses[ACCOUNTS];
    for (uint64_t i = 0; i < ACCOUNTS; i++)
        keys[i] = numbered_key(key_bytes[i], i);
    assert_ok(og_get_many(bank, txn_or_null, keys, ACCOUNTS, values, statuses));
    uint64_t sum = 0;
    for (size_t i = 0; i < ACCOUNTS; i++) {
        assert_ok(statuses[i]);
        sum += take_balance(&values[i]);
    }
    assert_int_equal(sum, ACCOUNTS * OPENING_BALANCE);
}
