#include "tests/system/shaped_store.h"

#include <stdio.h>
#include <sys/resource.h>

#define COMMIT_BYTES (64 * OG_KIB)
#define BATCH_KEYS 16

row_shape shape;

/* Room for a row. It lives on the stack, where the part that a shape leaves unused costs nothing.
 */
typedef struct row_bytes {
    uint8_t key[OG_MAX_KEY_BYTES], value[MAX_SHAPED_VALUE_BYTES];
} row_bytes;

/* A key or a value starts and ends with its row's number, and has zeros between. */
static og_slice stamped(uint8_t *bytes, size_t size, uint64_t number) {
    memset(bytes, 0, size);
    og_store_be64(bytes, number);
    og_store_be64(bytes + size - 8, number);
    return og_slice_of(bytes, size);
}

static og_slice key_of(row_bytes *room, uint64_t number) {
    return stamped(room->key, shape.key_bytes, number);
}

static og_slice value_of(row_bytes *room, uint64_t number) {
    return stamped(room->value, shape.value_bytes, number);
}

/* Scatters the numbers over all 64 bits, since consecutive keys need next to no index or filter. */
static uint64_t number_at(uint64_t step) {
    step = (step ^ step >> 31) * 0x9E3779B97F4A7C15U;
    return (step ^ step >> 29) * 0x9E3779B97F4A7C15U;
}

void shaped_open(row_shape wanted, uint64_t bytes) {
    shape = wanted;
    shape.rows = og_divide_up(bytes, shape.key_bytes + shape.value_bytes);
    store_open(BUDGETED);
    og_space_options options = OG_SPACE_OPTIONS_INIT;
    options.compression = shape.compression;
    assert_ok(og_space_create(db, "", &options, &space));
}

og_status shaped_put(og_txn *txn, uint64_t step) {
    row_bytes room;
    return og_put(space, txn, key_of(&room, number_at(step)), value_of(&room, number_at(step)));
}

void shaped_load(uint64_t first, uint64_t end) {
    row_bytes room;
    og_bulk *bulk = begin_bulk();
    for (uint64_t step = first; step < end; step++)
        assert_ok(
            og_bulk_put(bulk, key_of(&room, number_at(step)), value_of(&room, number_at(step))));
    assert_ok(og_bulk_commit(bulk, NULL, NULL));
}

void shaped_commit(uint64_t first, uint64_t end) {
    const uint64_t rows = og_divide_up(COMMIT_BYTES, shape.key_bytes + shape.value_bytes);
    for (uint64_t step = first; step < end;) {
        og_txn *txn = begin(OG_WRITE);
        for (const uint64_t last = og_min(step + rows, end); step < last; step++)
            assert_ok(shaped_put(txn, step));
        assert_ok(og_txn_commit(txn));
    }
}

void shaped_get(og_txn *txn, uint64_t first, uint64_t end) {
    row_bytes room;
    uint8_t key_bytes[BATCH_KEYS * OG_MAX_KEY_BYTES];
    og_slice keys[BATCH_KEYS];
    og_buffer values[BATCH_KEYS] = {0};
    og_status statuses[BATCH_KEYS];
    for (uint64_t step = first, round = 0; step < end; step += BATCH_KEYS, round++) {
        const size_t count = og_min(BATCH_KEYS, end - step);
        for (size_t i = 0; i < count; i++)
            keys[i] =
                stamped(key_bytes + i * shape.key_bytes, shape.key_bytes, number_at(step + i));
        if (round % 2)
            assert_ok(og_get_many(space, txn, keys, count, values, statuses));
        for (size_t i = 0; i < count; i++) {
            assert_ok(round % 2 ? statuses[i] : og_get(space, txn, keys[i], &values[i]));
            assert_same(og_slice_of(values[i].data, values[i].size),
                        value_of(&room, number_at(step + i)));
        }
    }
    for (size_t i = 0; i < BATCH_KEYS; i++)
        og_buffer_free(&values[i]);
}

uint64_t shaped_scan(og_txn *txn) {
    row_bytes room;
    og_cursor *cursor = cursor_on(space, txn);
    uint64_t count = 0;
    og_status status = OG_OK;
    for (uint64_t previous = 0; (status = og_cursor_next(cursor)) == OG_OK; count++) {
        og_slice key;
        assert_ok(og_cursor_row(cursor, &key, NULL));
        const uint64_t number = og_load_be64(key.data);
        require(count == 0 || number > previous);
        assert_row(cursor, key_of(&room, number), value_of(&room, number));
        previous = number;
    }
    assert_status(status, OG_NOT_FOUND);
    og_cursor_close(cursor);
    return count;
}

void assert_footprint_after(const char *what) {
    struct rusage usage;
    require(getrusage(RUSAGE_SELF, &usage) == 0);
    print_message("peak RSS after %s: %.1f MiB\n", what, (double)usage.ru_maxrss / 1024);
    (void)fflush(stdout);
    assert_in_range((size_t)usage.ru_maxrss * OG_KIB, 1, BUDGET_BYTES + ALLOWANCE_BYTES);
}
