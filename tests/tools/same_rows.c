#include "tests/tools/same_rows.h"

#include "tests/support/random.h"
#include "tests/support/test.h"
#include "tools/input.h"

#include <ogive/ogive.h>
#include <string.h>

static void assert_same_bytes(og_slice a, og_slice b) {
    assert_int_equal(a.size, b.size);
    assert_memory_equal(a.data, b.data, a.size);
}

static og_space *space_named(og_db *db, const char *name) {
    og_space *space = og_main_space(db);
    if (*name)
        assert_ok(og_space_open(db, name, &space));
    return space;
}

static void assert_same_space(og_db *const db[2], const char *name) {
    og_cursor *cursor[2];
    for (int i = 0; i < 2; i++)
        assert_ok(og_cursor_open(space_named(db[i], name), NULL, &cursor[i]));
    while (og_cursor_next(cursor[0]) == OG_OK) {
        og_slice key[2], value[2];
        assert_ok(og_cursor_next(cursor[1]));
        for (int i = 0; i < 2; i++)
            assert_ok(og_cursor_row(cursor[i], &key[i], &value[i]));
        assert_same_bytes(key[0], key[1]);
        assert_same_bytes(value[0], value[1]);
    }
    for (int i = 0; i < 2; i++) {
        assert_status(og_cursor_next(cursor[i]), OG_NOT_FOUND);
        og_cursor_close(cursor[i]);
    }
}

void assert_same_rows(const char *first, const char *second) {
    const char *folders[] = {first, second};
    og_options options = OG_OPTIONS_INIT;
    options.read_only = true;
    og_db *db[2];
    og_buffer names[2] = {0};
    for (int i = 0; i < 2; i++) {
        assert_ok(og_open(folders[i], &options, &db[i]));
        assert_ok(og_space_list(db[i], &names[i]));
    }
    const char *list = names[0].data;
    assert_same_bytes(og_slice_of(list, names[0].size), og_slice_of(names[1].data, names[1].size));
    assert_same_space(db, "");
    for (size_t offset = 0; offset < names[0].size; offset += strlen(list + offset) + 1)
        assert_same_space(db, list + offset);
    for (int i = 0; i < 2; i++) {
        og_buffer_free(&names[i]);
        assert_ok(og_close(db[i]));
    }
}

void put_random_rows(const char *folder, const char *space_name, size_t min_key_bytes,
                     size_t max_key_bytes) {
    test_random random = test_random_new(strlen(space_name));
    static uint8_t key[OG_MAX_KEY_BYTES], value[2 * INPUT_BLOCK_BYTES];
    og_db *db;
    og_bulk *bulk;
    assert_ok(og_open(folder, NULL, &db));
    assert_ok(og_bulk_begin(db, &bulk));
    assert_ok(og_bulk_space(bulk, space_name, NULL));
    for (int i = 0; i < 3000; i++) {
        const bool large = i % 500 == 0;
        const size_t key_bytes =
            large ? max_key_bytes : min_key_bytes + test_random_below(&random, 20);
        const size_t value_bytes = test_random_below(&random, large ? sizeof value : 40);
        test_random_fill(&random, key, key_bytes);
        test_random_fill(&random, value, value_bytes);
        assert_ok(og_bulk_put(bulk, og_slice_of(key, key_bytes), og_slice_of(value, value_bytes)));
    }
    assert_ok(og_bulk_commit(bulk, NULL, NULL));
    assert_ok(og_close(db));
}
