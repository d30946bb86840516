#include "tests/damage/sample.h"

#include "engine/background/flush.h"
#include "engine/open.h"
#include "engine/run/run_merge.h"
#include "engine/write/install.h"
#include "tests/engine/behaviour/outside.h"
#include "tests/support/random.h"

#include <stdio.h>
#include <unistd.h>

#define LONG_KEY_BYTES 160
#define FIRST_LOGGED_EDITION 4
#define OLDER "older"

const char *const space_names[SPACES] = {"", "words"};

/* What the child process that makes the store works from. */
static ending wanted_ending;
static uint64_t flavour;

og_slice sample_key(size_t space_index, size_t number) {
    static uint8_t bytes[LONG_KEY_BYTES];
    if (space_index == 0)
        return numbered_key(bytes, number);
    memset(bytes, 'k', sizeof bytes);
    og_store_be32(bytes, (uint32_t)number);
    return og_slice_of(bytes, sizeof bytes);
}

size_t sample_number_of(size_t space_index, og_slice key) {
    require(key.size == (space_index == 0 ? 8 : LONG_KEY_BYTES));
    const size_t number = space_index == 0 ? og_load_be64(key.data) : og_load_be32(key.data);
    require(number < KEYS && og_key_equal(key, sample_key(space_index, number)));
    return number;
}

og_slice sample_value(size_t space_index, size_t number, uint8_t edition) {
    static uint8_t bytes[6000];
    const size_t size = number % 67 == 6 ? sizeof bytes - edition : 60 + number % 40;
    test_random random = {((flavour * SPACES + space_index) * KEYS + number) << 8 | edition};
    memset(bytes, edition, size);
    test_random_fill(&random, bytes, size / 2);
    return og_slice_of(bytes, size);
}

og_space *sample_space(og_db *handle, size_t space_index) {
    og_space *found = og_main_space(handle);
    if (space_index > 0)
        assert_ok(og_space_open(handle, space_names[space_index], &found));
    return found;
}

size_t sample_commits_in(og_db *handle) {
    const og_status status = og_get(og_main_space(handle), NULL, sample_key(0, COUNTER_KEY), &got);
    if (status == OG_NOT_FOUND)
        return 0;
    assert_ok(status);
    const size_t commits = ((const uint8_t *)got.data)[got.size - 1] + 1u - FIRST_LOGGED_EDITION;
    require(commits <= LOGGED_COMMITS);
    return commits;
}

log_tail log_tail_of(const image_file *log) {
    log_tail tail = {OG_LOG_HEADER_BYTES, OG_LOG_HEADER_BYTES};
    while (tail.end + OG_RECORD_HEADER_BYTES <= log->bytes.size) {
        const size_t size = og_load_u32((const uint8_t *)log->bytes.data + tail.end);
        if (size == 0)
            break;
        tail = (log_tail){tail.end, tail.end + OG_RECORD_HEADER_BYTES + size};
    }
    return tail;
}

/* ---- Each write goes to the model, and to the store if there is a transaction ---- */

static void put(model *rows, og_txn *txn, size_t index, size_t number, uint8_t edition) {
    rows->editions[index][number] = edition;
    const og_slice key = sample_key(index, number);
    if (txn && edition == 0)
        assert_ok(og_delete(sample_space(db, index), txn, key));
    else if (txn)
        assert_ok(og_put(sample_space(db, index), txn, key, sample_value(index, number, edition)));
}

static void erase(model *rows, og_txn *txn, size_t index, size_t from, size_t to) {
    uint8_t start[LONG_KEY_BYTES];
    const og_slice key = sample_key(index, from);
    memcpy(start, key.data, key.size);
    memset(&rows->editions[index][from], 0, to - from);
    if (txn)
        assert_ok(og_delete_range(sample_space(db, index), txn, og_slice_of(start, key.size),
                                  to == KEYS ? OG_END : sample_key(index, to)));
}

static void write_edition(model *rows, og_txn *txn, uint8_t edition) {
    const bool is_logged = edition >= FIRST_LOGGED_EDITION;
    const size_t stride = is_logged ? 61 : edition;
    for (size_t index = 0; index < SPACES; index++) {
        for (size_t from = 3; edition == 3 && from < KEYS - 20; from += 11)
            erase(rows, txn, index, from, from + 1 + from % 3);
        if (edition == 2)
            erase(rows, txn, index, 100, 190);
        if (edition == 3)
            erase(rows, txn, index, KEYS - 9, KEYS);
        if (is_logged && wanted_ending == CRASHED) /* it would make a close flush the log */
            erase(rows, txn, index, 30u * edition, 30u * edition + 4);
        for (size_t number = edition % stride; number < COUNTER_KEY; number += stride)
            if (number % 10 != 9)
                put(rows, txn, index, number, edition > 1 && number % 7 == 0 ? 0 : edition);
    }
    if (is_logged)
        put(rows, txn, 0, COUNTER_KEY, edition);
}

static void commit_edition(uint8_t edition) {
    og_txn *txn = begin(OG_WRITE);
    write_edition(&(model){0}, txn, edition);
    if (edition == FIRST_LOGGED_EDITION)
        put_text(space_named("dropped"), txn, "gone=1");
    assert_ok(og_txn_commit(txn));
}

static og_status replace_two_oldest(void *context, og_version *draft) {
    const og_run_merge *merge = context;
    return og_version_edit(draft, draft->trees[0]->space,
                           (og_splice){1, 2, merge->runs, merge->count});
}

static void merge_one_file(void) {
    og_version *version = og_db_version(db);
    const og_run_writer writer = {
        .workshop = &db->workshop, .file_bytes = 2 * OG_PAGE_BYTES, .is_last = true};
    og_run_merge merge;
    assert_int_equal(version->trees[0]->run_count, 3);
    assert_ok(og_run_merge_open(&merge, writer, version->trees[0]->runs + 1, 2));
    assert_ok(og_run_merge_step(&merge));
    require(!merge.is_done && merge.runs[2]->has_floor);
    assert_ok(og_install(db, (og_change){.edit = replace_two_oldest, .context = &merge}));
    og_run_merge_close(&merge);
    og_version_unref(version);
}

static void make_store(void) {
    og_space *made = NULL;
    assert_ok(og_open_with(hasty_disk(), STORE, OPTIONS(.memory_bytes = 64 * OG_MIB), &db));
    og_worker_stop(&db->merger);
    og_worker_stop(&db->keeper);
    assert_ok(og_space_create(db, "", FORMAT(OG_KEYS_U64), &made));
    assert_ok(og_space_create(
        db, space_names[1],
        &(og_space_options){sizeof(og_space_options), OG_KEYS_HEX, OG_COMPRESSION_LZ4}, &made));
    uint8_t edition = 1;
    for (; edition < FIRST_LOGGED_EDITION; edition++) {
        commit_edition(edition);
        pthread_mutex_lock(&db->write_mutex);
        assert_ok(og_flush_all(db));
        pthread_mutex_unlock(&db->write_mutex);
    }
    merge_one_file();
    for (; edition < FIRST_LOGGED_EDITION + LOGGED_COMMITS; edition++) {
        commit_edition(edition);
        if (edition == FIRST_LOGGED_EDITION) {
            image older = image_read(STORE);
            image_write(&older, OLDER);
            assert_ok(og_space_drop(space_named("dropped")));
        }
        if (wanted_ending == CRASHED && edition == FIRST_LOGGED_EDITION + 2) {
            og_worker_stop(&db->flusher);
            pthread_mutex_lock(&db->write_mutex);
            assert_ok(og_freeze_memtable(db, &(og_write_totals){0}));
            pthread_mutex_unlock(&db->write_mutex);
        }
    }
    if (wanted_ending == CLOSED)
        store_close();
    require(truncate(STORE "/" OG_RESERVE_NAME, 64) == 0); /* to keep the images small */
    require(largest_file("*.wal").size > OG_PAGE_BYTES);
}

void sample_make(sample *made, ending how) {
    *made = (sample){.how = wanted_ending = how};
    flavour = 1;
    child_run(make_store);
    made->foreign = image_read(STORE);
    require(scratch_remove(STORE) == 0);
    flavour = 0;
    child_run(make_store);
    made->files = image_read(STORE);
    made->older = image_read(OLDER);

    for (uint8_t edition = 1; edition < FIRST_LOGGED_EDITION; edition++)
        write_edition(&made->after[0], NULL, edition);
    for (uint8_t commits = 1; commits <= LOGGED_COMMITS; commits++) {
        made->after[commits] = made->after[commits - 1];
        write_edition(&made->after[commits], NULL, (uint8_t)(FIRST_LOGGED_EDITION + commits - 1));
    }
}

void sample_free(sample *made) {
    image_free(&made->files);
    image_free(&made->older);
    image_free(&made->foreign);
}
