#include "tests/fuzz/store_trial.h"

#include "engine/open.h"

#include <errno.h>

#define PROBES 34

typedef struct trial {
    bool is_sound; /* by og_check() */
    bool has_forged_index;
    uint64_t digest;
    og_buffer values[PROBES];
} trial;

/* Sanitizers cannot see what the kernel reads into a ring's buffers. */
static int deny_queue(const og_file_ops *ops, void **queue) {
    (void)ops;
    (void)queue;
    return -ENOSYS;
}

og_db *store_trial_open(bool read_only) {
    static og_file_ops ops;
    ops = og_system_file_ops;
    ops.queue_open = deny_queue;
    og_options options = OG_OPTIONS_INIT;
    options.memory_bytes = OG_MIN_MEMORY_BYTES;
    options.read_only = read_only;
    og_db *db = NULL;
    const og_status status = og_open_with(&ops, SAMPLE_FOLDER, &options, &db);
    if (status != OG_OK && !(status == OG_INVALID && strstr(og_error(), "format version")))
        assert_status(status, OG_CORRUPT);
    return db;
}

static bool succeeds(const trial *work, og_status status) {
    if (status != OG_OK && status != OG_NOT_FOUND)
        assert_status(status, work->is_sound ? OG_OK : OG_CORRUPT);
    return status == OG_OK;
}

/* The sum of the rows' hashes. */
static uint64_t scan(trial *work, og_space *space, og_cursor *cursor, int direction) {
    og_status (*const move)(og_cursor *) = direction > 0 ? og_cursor_next : og_cursor_prev;
    og_key_copy previous = {0};
    uint64_t sum = 0;
    og_status status = direction > 0 ? og_cursor_first(cursor) : og_cursor_last(cursor);
    for (bool is_first = true; succeeds(work, status); is_first = false, status = move(cursor)) {
        og_slice key, value;
        assert_ok(og_cursor_row(cursor, &key, NULL));
        require(is_first || og_key_compare(key, og_key_copy_get(&previous)) * direction > 0);
        og_key_copy_set(&previous, key);
        if (!succeeds(work, og_cursor_row(cursor, NULL, &value)))
            continue;
        sum += XXH3_64bits_withSeed(value.data, value.size, og_key_hash(key));
        if (direction < 0)
            continue;
        const bool is_found = succeeds(work, og_get(space, NULL, key, work->values));
        require(!work->is_sound ||
                (is_found && work->values->size == value.size &&
                 (value.size == 0 || memcmp(work->values->data, value.data, value.size) == 0)));
    }
    return sum;
}

/* Whether the cursor lands on the key itself. */
static bool seek(const trial *work, og_cursor *cursor, og_slice key, int direction) {
    og_slice found;
    if (!succeeds(work, direction > 0 ? og_cursor_seek(cursor, key) : og_cursor_floor(cursor, key)))
        return false;
    assert_ok(og_cursor_row(cursor, &found, NULL));
    require(og_key_compare(found, key) * direction >= 0);
    return og_key_equal(found, key);
}

static void probe(trial *work, og_space *space, og_cursor *cursor) {
    static og_key_copy copies[PROBES];
    og_slice keys[PROBES];
    og_status statuses[PROBES];
    for (unsigned i = 0; i < PROBES; i++)
        keys[i] = sample_key(i * 7 % SAMPLE_KEYS, &copies[i]);
    (void)succeeds(work, og_get_many(space, NULL, keys, PROBES, work->values, statuses));
    for (unsigned i = 0; i < PROBES; i++) {
        const bool is_found = succeeds(work, statuses[i]);
        require(seek(work, cursor, keys[i], i % 2 ? 1 : -1) == is_found || !work->is_sound);
    }
    (void)succeeds(work, og_estimate_range(space, keys[1], keys[11], &(uint64_t){0}, NULL));
}

static void read_space(trial *work, og_space *space) {
    og_cursor *cursor = NULL;
    assert_ok(og_cursor_open(space, NULL, &cursor));
    probe(work, space, cursor);
    const uint64_t sum = scan(work, space, cursor, 1);
    require(scan(work, space, cursor, -1) == sum || !work->is_sound);
    work->digest = work->digest * 31 + sum;
    og_cursor_close(cursor);
}

/* False if the store does not open. */
static bool read_store(trial *work) {
    og_db *db = store_trial_open(true);
    if (!db)
        return false;
    work->is_sound = succeeds(work, og_check(db, NULL)) && !work->has_forged_index;
    work->digest = 0;
    read_space(work, og_main_space(db));
    og_buffer names = {0};
    assert_ok(og_space_list(db, &names));
    for (size_t at = 0; at < names.size; at += strlen((const char *)names.data + at) + 1) {
        og_space *space = NULL;
        assert_ok(og_space_open(db, (const char *)names.data + at, &space));
        read_space(work, space);
    }
    og_buffer_free(&names);
    assert_ok(og_stat(db, &(og_stats){0}, sizeof(og_stats)));
    assert_ok(og_close(db));
    return true;
}

/* A merge judges the room that it needs by the manifest, before it reads a file. */
static bool is_written(const trial *work, og_status status) {
    if ((status == OG_FULL && !work->is_sound) ||
        (status == OG_TOO_BIG && strstr(og_error(), "used up")))
        return false;
    return succeeds(work, status);
}

static void merge_store(trial *work) {
    og_db *db = store_trial_open(false);
    require(db);
    const bool is_merged = is_written(work, og_compact(db));
    (void)is_written(work, og_close(db));
    const trial before = *work;
    if (is_merged)
        require(read_store(work) && (work->digest == before.digest || !before.is_sound));
    work->is_sound = before.is_sound;
}

bool store_trial_run(bool has_forged_index) {
    trial work = {.has_forged_index = has_forged_index};
    if (read_store(&work))
        merge_store(&work);
    for (size_t i = 0; i < PROBES; i++)
        og_buffer_free(&work.values[i]);
    return work.is_sound;
}
