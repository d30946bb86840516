#include "tests/damage/salvaging.h"

#include "engine/open.h"
#include "engine/salvage/salvage.h"
#include "index/key.h"
#include "pager/buffer.h"
#include "tests/engine/behaviour/store.h"

#include <stdio.h>

typedef struct listener {
    losses lost;
    const culprits *harmed;
    uint64_t done, total;
} listener;

static void note_progress(void *context, uint64_t done, uint64_t total) {
    listener *heard = context;
    require(heard->done <= done && done <= total);
    heard->done = done;
    heard->total = total;
}

static void note_loss(void *context, const og_loss *loss) {
    listener *heard = context;
    losses *lost = &heard->lost;
    lost->count++;
    lost->is_unbounded |= !loss->space;
    (void)snprintf(lost->last_message, sizeof lost->last_message, "%s", loss->message);
    assert_null(strstr(loss->message, "ogive salvage"));
    if (heard->harmed)
        assert_blames(loss->message, heard->harmed);
    for (size_t index = 0; index < SPACES; index++) {
        if (loss->space && strcmp(loss->space, space_names[index]) != 0)
            continue;
        if (loss->space)
            assert_int_equal(loss->key_format, index == 0 ? OG_KEYS_U64 : OG_KEYS_HEX);
        for (size_t number = 0; number < KEYS; number++) {
            const og_slice key = sample_key(index, number);
            if (og_key_compare(loss->from, key) < loss->includes_from &&
                og_bound_compare(key, loss->to) < loss->includes_to) {
                lost->key_count += !lost->has_key[index][number];
                lost->has_key[index][number] = true;
            }
        }
    }
}

losses salvage_store(const og_file_ops *disk, const culprits *harmed) {
    listener heard = {.harmed = harmed};
    store_close();
    (void)scratch_remove(SAVED);
    const og_salvage_observer observer = {&heard, note_progress, note_loss};
    const og_status status = og_salvage_with(disk, STORE, SAVED, SMALL, &observer);
    assert_status(status, heard.lost.count > 0 ? OG_CORRUPT : OG_OK);
    assert_int_equal(heard.done, heard.total);
    assert_ok(og_open(SAVED, READER, &db));
    space = og_main_space(db);
    return heard.lost;
}

static void judge_space(size_t index, const bool *is_lost, const uint8_t *editions) {
    og_cursor *cursor = cursor_on(sample_space(db, index), NULL);
    uint8_t found[KEYS] = {0};
    og_status status = OG_OK;
    while ((status = og_cursor_next(cursor)) == OG_OK) {
        og_slice key, value;
        assert_ok(og_cursor_row(cursor, &key, &value));
        const size_t number = sample_number_of(index, key);
        require(value.size > 0);
        found[number] = ((const uint8_t *)value.data)[value.size - 1];
        assert_same(value, sample_value(index, number, found[number]));
    }
    og_cursor_close(cursor);
    assert_status(status, OG_NOT_FOUND);
    for (size_t number = 0; number < KEYS; number++)
        if (!is_lost[number] && found[number] != editions[number])
            fail_msg("key %zu of space %zu has edition %d, not %d, and no loss says so", number,
                     index, found[number], editions[number]);
}

void judge_salvage(const losses *lost, const model *rows) {
    assert_ok(og_space_list(db, &got));
    if (!lost->is_unbounded) /* which may come with spaces in lost+found */
        assert_same(og_buffer_slice(&got), og_slice_of(space_names[1], strlen(space_names[1]) + 1));
    assert_int_equal(og_space_key_format(space), OG_KEYS_U64);
    assert_int_equal(og_space_key_format(sample_space(db, 1)), OG_KEYS_HEX);
    assert_int_equal(og_space_compression(sample_space(db, 1)), OG_COMPRESSION_LZ4);
    for (size_t index = 0; index < SPACES; index++)
        judge_space(index, lost->has_key[index], rows->editions[index]);
}
