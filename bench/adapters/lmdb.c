/* LMDB: a writable map unless commits are durable, one long read transaction, values in place. */
#include "bench/adapters/adapter.h"
#include "bench/fail.h"

#include <lmdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define MAP_BYTES_PER_DATA_BYTE 8
#define MAP_SPARE_BYTES (UINT64_C(1) << 30)
#define MIN_PREFETCHED_BYTES 4096

typedef struct lmdb_store {
    MDB_env *env;
    MDB_dbi dbi;
    unsigned put_flags;
    bool prefetches;
    MDB_txn *reader;
    bool reader_is_reset; /* by a commit, since an old snapshot would keep pages from reuse */
    MDB_cursor *cursor;
} lmdb_store;

static void check(int result) {
    if (result != MDB_SUCCESS)
        bench_fail("lmdb: %s", mdb_strerror(result));
}

static bool found(int result) {
    if (result != MDB_NOTFOUND)
        check(result);
    return result == MDB_SUCCESS;
}

static MDB_val to_val(og_slice slice) {
    return (MDB_val){slice.size, (void *)slice.data};
}

static og_slice to_slice(MDB_val val) {
    return og_slice_of(val.mv_data, val.mv_size);
}

static const char *lmdb_version(void) {
    static char text[40];
    int major, minor, patch;
    (void)mdb_version(&major, &minor, &patch);
    (void)snprintf(text, sizeof text, "%d.%d.%d", major, minor, patch);
    return text;
}

uint64_t bench_lmdb_map_bytes(uint64_t data_bytes) {
    return MAP_BYTES_PER_DATA_BYTE * data_bytes + MAP_SPARE_BYTES;
}

static void *lmdb_open(const char *folder, const bench_config *config) {
    lmdb_store *store = bench_allocated(calloc(1, sizeof *store));
    check(mdb_env_create(&store->env));
    unsigned flags = 0;
    if (!config->defaults) {
        check(mdb_env_set_mapsize(store->env, bench_lmdb_map_bytes(config->data_bytes)));
        /* With a writable map, each durable commit would msync the whole of it. */
        if (config->writes && !config->durable)
            flags |= MDB_NOSYNC | MDB_WRITEMAP;
        if (config->cold)
            flags |= MDB_NORDAHEAD;
        store->prefetches = config->cold && bench_value_bytes >= MIN_PREFETCHED_BYTES;
        store->put_flags = config->in_order ? MDB_APPEND : 0;
    }
    check(mdb_env_open(store->env, folder, flags, 0600));
    check(mdb_txn_begin(store->env, NULL, MDB_RDONLY, &store->reader));
    check(mdb_dbi_open(store->reader, NULL, 0, &store->dbi));
    return store;
}

static MDB_txn *reader(lmdb_store *store) {
    if (store->reader_is_reset)
        check(mdb_txn_renew(store->reader));
    store->reader_is_reset = false;
    return store->reader;
}

static void release_reader(lmdb_store *store) {
    if (store->cursor)
        mdb_cursor_close(store->cursor);
    store->cursor = NULL;
    if (!store->reader_is_reset)
        mdb_txn_reset(store->reader);
    store->reader_is_reset = true;
}

static void *lmdb_join(void *handle) {
    const lmdb_store *first = handle;
    lmdb_store *store = bench_allocated(calloc(1, sizeof *store));
    *store = (lmdb_store){.env = first->env, .dbi = first->dbi, .prefetches = first->prefetches};
    check(mdb_txn_begin(store->env, NULL, MDB_RDONLY, &store->reader));
    release_reader(store);
    return store;
}

static void lmdb_leave(void *handle) {
    lmdb_store *store = handle;
    release_reader(store);
    mdb_txn_abort(store->reader);
    free(store);
}

static void lmdb_close(void *handle) {
    MDB_env *env = ((lmdb_store *)handle)->env;
    lmdb_leave(handle);
    mdb_env_close(env);
}

static void lmdb_commit(void *handle, const og_slice *keys, const og_slice *values, size_t count) {
    lmdb_store *store = handle;
    release_reader(store);
    MDB_txn *txn;
    check(mdb_txn_begin(store->env, NULL, 0, &txn));
    for (size_t i = 0; i < count; i++) {
        MDB_val key = to_val(keys[i]), value = values ? to_val(values[i]) : (MDB_val){0};
        check(values ? mdb_put(txn, store->dbi, &key, &value, store->put_flags)
                     : mdb_del(txn, store->dbi, &key, NULL));
    }
    check(mdb_txn_commit(txn));
}

static void lmdb_flush(void *handle) {
    const lmdb_store *store = handle;
    check(mdb_env_sync(store->env, 1));
}

/* Without read-ahead, a value of many pages would otherwise come in one fault at a time. */
static inline og_slice value_of(const lmdb_store *store, MDB_val value) {
    if (store->prefetches) {
        size_t lead_bytes = (uintptr_t)value.mv_data % (size_t)getpagesize();
        (void)madvise((char *)value.mv_data - lead_bytes, lead_bytes + value.mv_size,
                      MADV_WILLNEED);
    }
    return to_slice(value);
}

static og_slice lmdb_get(void *handle, og_slice wanted) {
    lmdb_store *store = handle;
    MDB_val key = to_val(wanted), value;
    return found(mdb_get(reader(store), store->dbi, &key, &value)) ? value_of(store, value)
                                                                   : og_slice_of(NULL, 0);
}

static MDB_cursor *cursor_of(lmdb_store *store) {
    if (!store->cursor)
        check(mdb_cursor_open(reader(store), store->dbi, &store->cursor));
    return store->cursor;
}

BENCH_SCAN_LOOP walk(lmdb_store *store, MDB_val key, MDB_cursor_op move, MDB_cursor_op step,
                     bench_scan scan) {
    MDB_cursor *cursor = cursor_of(store);
    MDB_val value;
    while (found(mdb_cursor_get(cursor, &key, &value, move)) &&
           bench_scan_take(&scan, to_slice(key), value_of(store, value)))
        move = step;
    return scan;
}

static bench_scan lmdb_scan(void *handle, og_slice from, bench_scan scan) {
    /* It has no empty key. */
    return walk(handle, to_val(from), from.size > 0 ? MDB_SET_RANGE : MDB_FIRST, MDB_NEXT, scan);
}

static bench_scan lmdb_scan_back(void *handle, og_slice from, bench_scan scan) {
    MDB_val key = to_val(from);
    MDB_cursor_op move = MDB_LAST;
    if (from.size > 0 && found(mdb_cursor_get(cursor_of(handle), &key, NULL, MDB_SET_RANGE))) {
        bool exact = key.mv_size == from.size && memcmp(key.mv_data, from.data, from.size) == 0;
        move = exact ? MDB_GET_CURRENT : MDB_PREV;
    }
    return walk(handle, key, move, MDB_PREV, scan);
}

static bench_structure_sizes lmdb_sizes(void *handle) {
    const lmdb_store *store = handle;
    MDB_stat stats;
    check(mdb_env_stat(store->env, &stats));
    return (bench_structure_sizes){.index_bytes = stats.ms_branch_pages * stats.ms_psize};
}

const bench_adapter bench_lmdb = {
    .name = "lmdb",
    .version = lmdb_version,
    .lives_in_os_cache = true,
    .open = lmdb_open,
    .close = lmdb_close,
    .join = lmdb_join,
    .leave = lmdb_leave,
    .commit = lmdb_commit,
    .flush = lmdb_flush,
    .get = lmdb_get,
    .scan = lmdb_scan,
    .scan_back = lmdb_scan_back,
    .sizes = lmdb_sizes,
};
