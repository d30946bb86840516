/* Ogive, with no setting but memory_bytes, direct_io and no_sync. */
#include "bench/adapters/adapter.h"
#include "bench/fail.h"

#include <ogive/ogive.h>

#include <stdlib.h>

/* Values from this size on are borrowed, as the peers lend all of theirs. */
#define BORROWED_BYTES 4096

typedef struct ogive_store {
    og_db *db;
    og_space *space;
    og_cursor *cursor;
    og_buffer values[BENCH_BATCH_KEYS];
    og_loan loans[BENCH_BATCH_KEYS];
} ogive_store;

static void check(og_status status) {
    if (status != OG_OK)
        bench_fail("ogive: %s: %s", og_status_name(status), og_error());
}

static bool found(og_status status) {
    if (status != OG_NOT_FOUND)
        check(status);
    return status == OG_OK;
}

static og_stats statistics(const ogive_store *store) {
    og_stats stats;
    check(og_stat(store->db, &stats, sizeof stats));
    return stats;
}

static void *ogive_open(const char *folder, const bench_config *config) {
    ogive_store *store = bench_allocated(calloc(1, sizeof *store));
    og_options options = OG_OPTIONS_INIT;
    options.memory_bytes = config->memory_bytes;
    options.direct_io = config->cold;
    options.no_sync = !config->durable;
    check(og_open(folder, config->defaults ? NULL : &options, &store->db));
    store->space = og_main_space(store->db);
    if (config->cold && !statistics(store).direct_io)
        bench_fail("ogive: %s refuses direct I/O; give another --scratch", folder);
    return store;
}

static void release_cursor(ogive_store *store) {
    if (store->cursor)
        og_cursor_close(store->cursor);
    store->cursor = NULL;
}

static void *ogive_join(void *handle) {
    const ogive_store *first = handle;
    ogive_store *store = bench_allocated(calloc(1, sizeof *store));
    store->db = first->db;
    store->space = first->space;
    return store;
}

static void ogive_leave(void *handle) {
    ogive_store *store = handle;
    release_cursor(store);
    for (size_t i = 0; i < BENCH_BATCH_KEYS; i++) {
        og_buffer_free(&store->values[i]);
        og_loan_end(&store->loans[i]);
    }
    free(store);
}

static void ogive_close(void *handle) {
    og_db *db = ((ogive_store *)handle)->db;
    ogive_leave(handle);
    check(og_close(db));
}

static void ogive_commit(void *handle, const og_slice *keys, const og_slice *values, size_t count) {
    ogive_store *store = handle;
    release_cursor(store);
    og_txn *txn = NULL;
    if (count > 1)
        check(og_txn_begin(store->db, OG_WRITE, &txn));
    for (size_t i = 0; i < count; i++)
        check(values ? og_put(store->space, txn, keys[i], values[i])
                     : og_delete(store->space, txn, keys[i]));
    if (txn)
        check(og_txn_commit(txn));
}

static void ogive_flush(void *handle) {
    ogive_store *store = handle;
    release_cursor(store);
    check(og_flush(store->db));
}

static og_slice value_of(og_status status, const og_buffer *buffer) {
    return found(status) ? og_slice_of(buffer->data, buffer->size) : og_slice_of(NULL, 0);
}

static og_slice ogive_get(void *handle, og_slice key) {
    ogive_store *store = handle;
    if (bench_value_bytes >= BORROWED_BYTES) {
        (void)found(og_borrow(store->space, NULL, key, store->loans));
        return store->loans->value;
    }
    return value_of(og_get(store->space, NULL, key, store->values), store->values);
}

static void ogive_get_batch(void *handle, const og_slice *keys, og_slice *values) {
    ogive_store *store = handle;
    og_status statuses[BENCH_BATCH_KEYS];
    if (bench_value_bytes >= BORROWED_BYTES) {
        check(og_borrow_many(store->space, NULL, keys, BENCH_BATCH_KEYS, store->loans, statuses));
        for (size_t i = 0; i < BENCH_BATCH_KEYS; i++)
            values[i] = store->loans[i].value;
        return;
    }
    check(og_get_many(store->space, NULL, keys, BENCH_BATCH_KEYS, store->values, statuses));
    for (size_t i = 0; i < BENCH_BATCH_KEYS; i++)
        values[i] = value_of(statuses[i], &store->values[i]);
}

static og_cursor *cursor_of(ogive_store *store) {
    if (!store->cursor)
        check(og_cursor_open(store->space, NULL, &store->cursor));
    return store->cursor;
}

BENCH_SCAN_LOOP walk(og_cursor *cursor, og_status move, og_status (*step)(og_cursor *),
                     bench_scan scan) {
    for (; found(move); move = step(cursor)) {
        og_slice key, value;
        check(og_cursor_row(cursor, &key, &value));
        if (!bench_scan_take(&scan, key, value))
            break;
    }
    return scan;
}

static bench_scan ogive_scan(void *handle, og_slice from, bench_scan scan) {
    og_cursor *cursor = cursor_of(handle);
    return walk(cursor, og_cursor_seek(cursor, from), og_cursor_next, scan);
}

static bench_scan ogive_scan_back(void *handle, og_slice from, bench_scan scan) {
    og_cursor *cursor = cursor_of(handle);
    return walk(cursor, from.size > 0 ? og_cursor_floor(cursor, from) : og_cursor_last(cursor),
                og_cursor_prev, scan);
}

static bench_structure_sizes ogive_sizes(void *handle) {
    og_stats stats = statistics(handle);
    return (bench_structure_sizes){stats.index_bytes, stats.filter_bytes};
}

const bench_adapter bench_ogive = {
    .name = "ogive",
    .version = og_library_version,
    .open = ogive_open,
    .close = ogive_close,
    .join = ogive_join,
    .leave = ogive_leave,
    .commit = ogive_commit,
    .flush = ogive_flush,
    .get = ogive_get,
    .get_batch = ogive_get_batch,
    .scan = ogive_scan,
    .scan_back = ogive_scan_back,
    .sizes = ogive_sizes,
};
