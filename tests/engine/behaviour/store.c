#include "tests/engine/behaviour/store.h"

#include "tests/support/random.h"

#define ROWS_PER_COMMIT 50
#define MAX_TEXT_ROWS 32

og_db *db;
og_space *space;
og_buffer got;

int store_enter(void **state) {
    if (scratch_enter(state) != 0)
        return -1;
    store_open(SMALL);
    return 0;
}

int store_leave(void **state) {
    const og_status status = og_close(db);
    db = NULL;
    og_buffer_free(&got);
    return scratch_leave(state) == 0 && status == OG_OK ? 0 : -1;
}

void store_open(const og_options *options) {
    store_close();
    assert_ok(og_open(STORE, options, &db));
    space = og_main_space(db);
}

void store_close(void) {
    og_db *closing = db;
    db = NULL;
    assert_ok(og_close(closing));
}

og_stats stats_of(og_db *handle) {
    og_stats stats;
    assert_ok(og_stat(handle, &stats, sizeof stats));
    return stats;
}

og_txn *begin(og_txn_mode mode) {
    og_txn *txn = NULL;
    assert_ok(og_txn_begin(db, mode, &txn));
    return txn;
}

og_cursor *cursor_on(og_space *in, og_txn *txn) {
    og_cursor *cursor = NULL;
    assert_ok(og_cursor_open(in, txn, &cursor));
    return cursor;
}

og_bulk *begin_bulk(void) {
    og_bulk *bulk = NULL;
    assert_ok(og_bulk_begin(db, &bulk));
    return bulk;
}

og_space *space_named(const char *name) {
    og_space *named = NULL;
    assert_ok(og_space_create(db, name, NULL, &named));
    return named;
}

void assert_same(og_slice actual, og_slice expected) {
    assert_int_equal(actual.size, expected.size);
    if (actual.size > 0 && memcmp(actual.data, expected.data, actual.size) != 0)
        assert_memory_equal(actual.data, expected.data, og_min(actual.size, 256));
    require(actual.size == 0 || memcmp(actual.data, expected.data, actual.size) == 0);
}

void assert_error_has(const char *words) {
    if (!strstr(og_error(), words))
        fail_msg("\"%s\" is not in \"%s\"", words, og_error());
}

typedef struct text_rows {
    og_slice keys[MAX_TEXT_ROWS], values[MAX_TEXT_ROWS];
    size_t count;
} text_rows;

static text_rows parse(const char *rows) {
    text_rows parsed = {0};
    for (; *rows; rows += strspn(rows, " ")) {
        const size_t key_bytes = strcspn(rows, "="), row_bytes = strcspn(rows, " ");
        require(parsed.count < MAX_TEXT_ROWS && key_bytes < row_bytes);
        parsed.keys[parsed.count] = og_slice_of(rows, key_bytes);
        parsed.values[parsed.count++] =
            og_slice_of(rows + key_bytes + 1, row_bytes - key_bytes - 1);
        rows += row_bytes;
    }
    return parsed;
}

void put_text(og_space *in, og_txn *txn, const char *rows) {
    const text_rows parsed = parse(rows);
    for (size_t i = 0; i < parsed.count; i++)
        assert_ok(og_put(in, txn, parsed.keys[i], parsed.values[i]));
}

void assert_row(og_cursor *cursor, og_slice expected_key, og_slice expected_value) {
    og_slice key, value;
    assert_ok(og_cursor_row(cursor, &key, &value));
    assert_same(key, expected_key);
    assert_same(value, expected_value);
}

void assert_get(og_space *in, og_txn *txn, og_slice key, og_slice expected_value) {
    assert_ok(og_get(in, txn, key, &got));
    assert_same(og_slice_of(got.data, got.size), expected_value);
}

void assert_text(og_space *in, og_txn *txn, const char *rows) {
    const text_rows parsed = parse(rows);
    og_cursor *cursor = cursor_on(in, txn);
    for (size_t i = 0; i < parsed.count; i++) {
        assert_ok(og_cursor_next(cursor));
        assert_row(cursor, parsed.keys[i], parsed.values[i]);
        assert_get(in, txn, parsed.keys[i], parsed.values[i]);
    }
    assert_status(og_cursor_next(cursor), OG_NOT_FOUND);
    for (size_t i = parsed.count; i-- > 0;) {
        assert_ok(og_cursor_prev(cursor));
        assert_row(cursor, parsed.keys[i], parsed.values[i]);
    }
    assert_status(og_cursor_prev(cursor), OG_NOT_FOUND);
    og_cursor_close(cursor);
}

og_slice numbered_key(uint8_t *bytes, uint64_t number) {
    og_store_be64(bytes, number);
    return og_slice_of(bytes, 8);
}

og_slice numbered_value(uint8_t *bytes, uint64_t number, uint64_t edition) {
    test_random random = {number + (edition << 40)};
    for (size_t i = 0; i < VALUE_BYTES; i += 8)
        og_store_u64(bytes + og_min(i, VALUE_BYTES - 8), test_random_next(&random));
    return og_slice_of(bytes, VALUE_BYTES);
}

void put_numbered(uint64_t count, uint64_t edition) {
    for (uint64_t step = 0; step < count;) {
        og_txn *txn = begin(OG_WRITE);
        for (const uint64_t end = og_min(step + ROWS_PER_COMMIT, count); step < end; step++) {
            const uint64_t number = shuffled(step, count);
            assert_ok(og_put(space, txn, KEY(number), VALUE(number, edition)));
        }
        assert_ok(og_txn_commit(txn));
    }
}

void load_numbered(uint64_t count, uint64_t edition) {
    og_bulk *bulk = begin_bulk();
    for (uint64_t number = 0; number < count; number++)
        assert_ok(og_bulk_put(bulk, KEY(number), VALUE(number, edition)));
    assert_ok(og_bulk_commit(bulk, NULL, NULL));
}

void assert_numbered_row(og_cursor *cursor, uint64_t number, uint64_t edition) {
    assert_row(cursor, KEY(number), VALUE(number, edition));
}

uint64_t count_numbered(og_space *in, og_txn *txn, uint64_t edition) {
    og_cursor *cursor = cursor_on(in, txn);
    uint64_t count = 0;
    og_status status = OG_OK;
    while ((status = og_cursor_next(cursor)) == OG_OK)
        assert_numbered_row(cursor, count++, edition);
    og_cursor_close(cursor);
    assert_status(status, OG_NOT_FOUND);
    return count;
}
