#include "tests/engine/model_check.h"

#include "tests/support/test.h"

#define MAX_BATCH 150

static void check_value(const plain_row *row, og_slice value) {
    assert_int_equal(value.size, row->value_bytes);
    require(plain_compare(value, plain_row_value(row)) == 0);
}

static void check_answer(model_view view, og_slice key, og_status status, const og_buffer *value) {
    const plain_row *row = plain_map_find(view.map, key);
    assert_status(status, row ? OG_OK : OG_NOT_FOUND);
    if (row)
        check_value(row, og_slice_of(value->data, value->size));
}

void check_gets(model_view view, const key_set *keys, test_random *random) {
    og_slice asked[MAX_BATCH];
    og_buffer values[MAX_BATCH] = {0};
    og_status statuses[MAX_BATCH];
    const size_t count = 1 + test_random_below(random, 1 + test_random_below(random, MAX_BATCH));
    for (size_t i = 0; i < count; i++) {
        const og_slice key = keys->keys[test_random_below(random, keys->count)];
        check_answer(view, key, og_get(view.space, view.txn, key, &values[0]), &values[0]);
        asked[i] = keys->keys[test_random_below(random, keys->count)];
    }
    assert_ok(og_get_many(view.space, view.txn, asked, count, values, statuses));
    for (size_t i = 0; i < count; i++) {
        check_answer(view, asked[i], statuses[i], &values[i]);
        og_buffer_free(&values[i]);
    }
}

/* `position` is -1 or the count for a cursor that is past an end. */
static void check_place(og_cursor *cursor, og_status moved, const plain_map *map,
                        ptrdiff_t position) {
    const bool has_row = position >= 0 && (size_t)position < map->count;
    og_slice key, value;
    assert_status(moved, has_row ? OG_OK : OG_NOT_FOUND);
    assert_status(og_cursor_row(cursor, &key, &value), moved);
    if (has_row) {
        require(plain_compare(key, map->rows[position].key) == 0);
        check_value(&map->rows[position], value);
    }
}

static void walk(og_cursor *cursor, const plain_map *map, ptrdiff_t *position, bool forward,
                 size_t steps) {
    for (size_t i = 0; i < steps; i++) {
        *position += forward ? *position < (ptrdiff_t)map->count : -(*position >= 0);
        check_place(cursor, forward ? og_cursor_next(cursor) : og_cursor_prev(cursor), map,
                    *position);
    }
}

void check_walk(model_view view, const key_set *keys, test_random *random) {
    og_cursor *cursor = NULL;
    assert_ok(og_cursor_open(view.space, view.txn, &cursor));
    for (int leg = 0; leg < 4; leg++) {
        og_slice key = keys->keys[test_random_below(random, keys->count)];
        if (test_random_below(random, 8) == 0)
            key.size = test_random_below(random, key.size + 1);
        if (test_random_below(random, 32) == 0)
            key = OG_END;
        const bool floors = test_random_below(random, 2) == 0;
        ptrdiff_t position = (ptrdiff_t)plain_map_rank(view.map, key);
        position -= floors && !plain_map_find(view.map, key);
        check_place(cursor, floors ? og_cursor_floor(cursor, key) : og_cursor_seek(cursor, key),
                    view.map, position);
        for (int turn = 0; turn < 3; turn++)
            walk(cursor, view.map, &position, test_random_below(random, 2) == 0,
                 test_random_below(random, 1 + test_random_below(random, 60)));
    }
    og_cursor_close(cursor);
}

void check_scans(model_view view) {
    og_cursor *cursor = NULL;
    ptrdiff_t position = 0;
    assert_ok(og_cursor_open(view.space, view.txn, &cursor));
    check_place(cursor, og_cursor_first(cursor), view.map, position);
    walk(cursor, view.map, &position, true, view.map->count + 1);
    walk(cursor, view.map, &position, false, view.map->count + 1);
    og_cursor_close(cursor);
}
