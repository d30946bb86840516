#include "tests/damage/reading.h"

#include "pager/buffer.h"
#include "tests/engine/behaviour/store.h"

/* After a failure a scan seeks this much further on. */
#define LEAP_KEYS 13

typedef struct judge {
    og_space *in;
    size_t index;
    const uint8_t *editions;
    const culprits *harmed;
    size_t failures;
} judge;

culprits culprits_in(const image *harmed, const sample *store) {
    culprits found = {0};
    for (size_t i = 0; i < harmed->count; i++) {
        if (!image_file_equal(&harmed->files[i], &store->files.files[i])) {
            require(found.count < 2);
            found.files[found.count++] = &harmed->files[i];
        }
    }
    return found;
}

static bool blames(const char *message, const image_file *file) {
    /* A whole manifest of another store, or an older one, shows only in the files that it names. */
    if (file->kind == OG_KIND_MANIFEST)
        return strstr(message, "manifest");
    /* So does a log that is cut at the end of a record, in the next one. */
    if (file->kind == OG_KIND_LOG && strstr(message, "the log before"))
        return true;
    const char *named = strstr(message, file->name.text);
    const bool is_paged = file->kind == OG_KIND_RUN || file->kind == OG_KIND_VALUES;
    return named && (!is_paged || strstr(named, ": page ") || strstr(named, ": the file ") ||
                     strstr(named, ": the value at byte ") ||
                     (file->is_deleted && strstr(named, "No such file")));
}

void assert_blames(const char *message, const culprits *harmed) {
    for (size_t i = 0; i < harmed->count; i++)
        if (blames(message, harmed->files[i]))
            return;
    fail_msg("the wrong file is blamed: %s", message);
}

static bool is_damage(judge *work, og_status status) {
    if (status == OG_CORRUPT)
        assert_blames(og_error(), work->harmed);
    work->failures += status == OG_CORRUPT;
    return status == OG_CORRUPT;
}

static void judge_value(judge *work, size_t number, og_status status, const og_buffer *value) {
    const uint8_t edition = work->editions[number];
    if (is_damage(work, status))
        return;
    assert_status(status, edition == 0 ? OG_NOT_FOUND : OG_OK);
    if (edition > 0)
        assert_same(og_buffer_slice(value), sample_value(work->index, number, edition));
}

static void judge_gets(judge *work) {
    for (size_t number = 0; number < KEYS; number++)
        judge_value(work, number, og_get(work->in, NULL, sample_key(work->index, number), &got),
                    &got);
}

static void judge_batch(judge *work) {
    og_buffer bytes = {0}, values[KEYS] = {0};
    og_slice keys[KEYS];
    og_status statuses[KEYS];
    for (size_t i = 0; i < KEYS; i++)
        assert_ok(og_buffer_append(&bytes, sample_key(work->index, shuffled(i, KEYS))));
    for (size_t i = 0, size = bytes.size / KEYS; i < KEYS; i++)
        keys[i] = og_slice_of((const uint8_t *)bytes.data + i * size, size);
    const size_t before = work->failures;
    const og_status status = og_get_many(work->in, NULL, keys, KEYS, values, statuses);
    for (size_t i = 0; i < KEYS; i++) {
        judge_value(work, shuffled(i, KEYS), statuses[i], &values[i]);
        og_buffer_free(&values[i]);
    }
    assert_status(status, work->failures > before ? OG_CORRUPT : OG_OK);
    og_buffer_free(&bytes);
}

/* `step` is 1 or -1. A number that passes either end is no longer below KEYS. */
static void judge_scan(judge *work, size_t step) {
    const bool forward = step == 1;
    og_cursor *cursor = cursor_on(work->in, NULL);
    bool is_lost = false;
    for (size_t number = forward ? 0 : KEYS - 1; !is_lost || number < KEYS; number += step) {
        const og_status status = is_lost ? (forward ? og_cursor_seek : og_cursor_floor)(
                                               cursor, sample_key(work->index, number))
                                         : (forward ? og_cursor_next : og_cursor_prev)(cursor);
        is_lost = is_damage(work, status);
        if (is_lost) {
            number += LEAP_KEYS * step;
            continue;
        }
        while (number < KEYS && work->editions[number] == 0)
            number += step;
        assert_status(status, number < KEYS ? OG_OK : OG_NOT_FOUND);
        if (number >= KEYS)
            break;
        og_slice key, value;
        assert_ok(og_cursor_row(cursor, &key, NULL));
        assert_same(key, sample_key(work->index, number));
        const og_status read = og_cursor_row(cursor, NULL, &value);
        if (!is_damage(work, read)) {
            assert_ok(read);
            assert_same(value, sample_value(work->index, number, work->editions[number]));
        }
    }
    og_cursor_close(cursor);
}

size_t judge_reads(og_db *handle, const model *rows, const culprits *harmed) {
    judge work = {.harmed = harmed};
    for (; work.index < SPACES; work.index++) {
        work.in = sample_space(handle, work.index);
        work.editions = rows->editions[work.index];
        /* Whichever comes first meets a cold cache. */
        (work.index == 0 ? judge_batch : judge_gets)(&work);
        judge_scan(&work, 1);
        judge_scan(&work, SIZE_MAX);
        (work.index == 0 ? judge_gets : judge_batch)(&work);
    }
    return work.failures;
}
