#include "tests/system/workout.h"

#define READ_ROWS 200
#define READ_ROUNDS 8
#define LARGE_VALUE_BYTES (300 * OG_KIB)

static void assert_value(numbered_rows rows, uint64_t number, og_buffer *value) {
    assert_same(og_slice_of(value->data, value->size), VALUE(number, rows.edition));
    og_buffer_free(value);
}

void read_singly(numbered_rows rows, test_random *random) {
    for (int i = 0; i < READ_ROWS; i++) {
        const uint64_t number = test_random_below(random, rows.count);
        og_buffer value = {0};
        assert_ok(og_get(rows.space, NULL, KEY(number), &value));
        assert_value(rows, number, &value);
    }
}

void read_in_a_batch(numbered_rows rows, test_random *random) {
    uint8_t key_bytes[READ_ROWS][8];
    og_slice keys[READ_ROWS];
    og_buffer values[READ_ROWS] = {0};
    og_status statuses[READ_ROWS];
    for (size_t i = 0; i < READ_ROWS; i++)
        keys[i] = numbered_key(key_bytes[i], test_random_below(random, rows.count));
    assert_ok(og_get_many(rows.space, NULL, keys, READ_ROWS, values, statuses));
    for (size_t i = 0; i < READ_ROWS; i++) {
        assert_ok(statuses[i]);
        assert_value(rows, og_load_be64(key_bytes[i]), &values[i]);
    }
}

void read_by_cursor(numbered_rows rows, test_random *random) {
    const bool forward = test_random_below(random, 2);
    og_cursor *cursor = cursor_on(rows.space, NULL);
    uint64_t number = test_random_below(random, rows.count);
    og_status status = og_cursor_seek(cursor, KEY(number));
    for (int i = 0; i < 4 * READ_ROWS && number < rows.count; i++) {
        assert_ok(status);
        assert_numbered_row(cursor, number, rows.edition);
        status = forward ? og_cursor_next(cursor) : og_cursor_prev(cursor);
        number = forward ? number + 1 : number - 1;
    }
    assert_status(status, number < rows.count ? OG_OK : OG_NOT_FOUND);
    og_cursor_close(cursor);
}

void read_every_way(numbered_rows rows, test_random *random) {
    for (int round = 0; round < READ_ROUNDS; round++) {
        read_singly(rows, random);
        read_in_a_batch(rows, random);
        read_by_cursor(rows, random);
    }
}

uint64_t back_up_and_count(const char *dir, uint64_t edition) {
    og_db *copy = NULL;
    assert_ok(og_backup(db, dir, OG_COPY_FILES, NULL, NULL));
    assert_ok(og_open(dir, READER, &copy));
    const uint64_t count = count_numbered(og_main_space(copy), NULL, edition);
    assert_ok(og_close(copy));
    require(scratch_remove(dir) == 0);
    return count;
}

static void write_and_read_a_large_value(test_random *random) {
    static uint8_t bytes[LARGE_VALUE_BYTES];
    test_random_fill(random, bytes, sizeof bytes);
    og_space *large = space_named("large");
    assert_ok(og_put(large, NULL, text("key"), og_slice_of(bytes, sizeof bytes)));
    assert_get(large, NULL, text("key"), og_slice_of(bytes, sizeof bytes));
}

void work_out(void) {
    test_random random = test_random_new(0);
    load_numbered(WORKOUT_ROWS, 0);
    read_every_way((numbered_rows){space, WORKOUT_ROWS, 0}, &random);
    put_numbered(WORKOUT_ROWS, 1);
    write_and_read_a_large_value(&random);
    read_every_way((numbered_rows){space, WORKOUT_ROWS, 1}, &random);
    assert_ok(og_compact(db));
    assert_int_equal(count_numbered(space, NULL, 1), WORKOUT_ROWS);
    assert_ok(og_check(db, NULL));
    assert_int_equal(back_up_and_count("backup", 1), WORKOUT_ROWS);
}
