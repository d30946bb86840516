/* RocksDB: a 10-bit Bloom filter, a clock cache, pinned gets, batched MultiGet, no compression.
 * Its indexes and filters stay in memory on top of the budget, which is its fastest arrangement. */
#include "bench/adapters/adapter.h"
#include "bench/fail.h"

#include <rocksdb/c.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#define BLOOM_BITS_PER_KEY 10
#define CACHE_ENTRY_BYTES 4000 /* a block; a low guess is the harmless one */
#define MAX_MEMTABLE_BYTES ((size_t)64 << 20)
#define MEMTABLES 3
#define MIN_BLOB_BYTES 4096
#define POLL_MICROSECONDS 1000

#if BENCH_ROCKSDB_IO_URING
#define BATCH_CAVEAT ""
#else
#define BATCH_CAVEAT                                                                               \
    "This RocksDB build has no io_uring, so a cold batch reads one block at a time. "
#endif

#if BENCH_ROCKSDB_CLOCK_CACHE
#define CACHE_CAVEAT ""
#define create_cache(bytes) rocksdb_cache_create_hyper_clock(bytes, CACHE_ENTRY_BYTES)
#else
#define CACHE_CAVEAT "This RocksDB's C API has no clock cache, so it runs with its LRU cache. "
#define create_cache(bytes) rocksdb_cache_create_lru(bytes)
#endif

/* A build that has io_uring uses it only if the program defines this. */
bool RocksDbIOUringEnable(void);
bool RocksDbIOUringEnable(void) {
    return true;
}

typedef struct rocks_store {
    rocksdb_t *db;
    rocksdb_column_family_handle_t *family;
    rocksdb_readoptions_t *read_options;
    rocksdb_writeoptions_t *write_options;
    rocksdb_writebatch_t *batch;
    rocksdb_iterator_t *iterator;
    rocksdb_pinnableslice_t *pins[BENCH_BATCH_KEYS]; /* the last call's values */
    size_t pin_count;
} rocks_store;

static void check(const char *error) {
    if (error)
        bench_fail("rocksdb: %s", error);
}

static const char *rocks_version(void) {
    return BENCH_ROCKSDB_VERSION;
}

static void tune(rocksdb_options_t *options, const bench_config *config) {
    size_t cache_bytes = config->memory_bytes;
    if (config->writes) {
        size_t memtable_bytes = MIN(config->memory_bytes / (MEMTABLES + 1), MAX_MEMTABLE_BYTES);
        rocksdb_options_set_write_buffer_size(options, memtable_bytes);
        rocksdb_options_set_max_write_buffer_number(options, MEMTABLES);
        cache_bytes -= MEMTABLES * memtable_bytes;
    }
    rocksdb_options_increase_parallelism(options, (int)MAX(sysconf(_SC_NPROCESSORS_ONLN), 2));
    rocksdb_options_set_level_compaction_dynamic_level_bytes(options, true);
    rocksdb_options_set_compression(options, rocksdb_no_compression);
    rocksdb_options_set_use_direct_reads(options, config->cold);
    rocksdb_options_set_use_direct_io_for_flush_and_compaction(options, config->cold);

    rocksdb_block_based_table_options_t *table = rocksdb_block_based_options_create();
    rocksdb_cache_t *cache = create_cache(cache_bytes);
    rocksdb_block_based_options_set_block_cache(table, cache);
    rocksdb_block_based_options_set_filter_policy(
        table, rocksdb_filterpolicy_create_bloom_full(BLOOM_BITS_PER_KEY));
    rocksdb_options_set_block_based_table_factory(options, table);
    /* Its own remedy for large values, which compactions then need not rewrite. */
    if (bench_value_bytes >= MIN_BLOB_BYTES) {
        rocksdb_options_set_enable_blob_files(options, true);
        rocksdb_options_set_min_blob_size(options, MIN_BLOB_BYTES);
        rocksdb_options_set_blob_cache(options, cache);
    }
    rocksdb_cache_destroy(cache);
    rocksdb_block_based_options_destroy(table);
}

static void *rocks_open(const char *folder, const bench_config *config) {
    rocks_store *store = bench_allocated(calloc(1, sizeof *store));
    rocksdb_options_t *options = rocksdb_options_create();
    rocksdb_options_set_create_if_missing(options, true);
    if (!config->defaults)
        tune(options, config);
    /* Batched MultiGet wants a column family's handle. */
    const char *family_name = "default";
    const rocksdb_options_t *family_options = options;
    char *error = NULL;
    store->db = rocksdb_open_column_families(options, folder, 1, &family_name, &family_options,
                                             &store->family, &error);
    check(error);
    rocksdb_options_destroy(options);
    store->read_options = rocksdb_readoptions_create();
    store->write_options = rocksdb_writeoptions_create();
    rocksdb_writeoptions_set_sync(store->write_options, config->durable);
    store->batch = rocksdb_writebatch_create();
    return store;
}

static void release_pins(rocks_store *store) {
    while (store->pin_count > 0)
        rocksdb_pinnableslice_destroy(store->pins[--store->pin_count]);
}

static void release_iterator(rocks_store *store) {
    if (store->iterator)
        rocksdb_iter_destroy(store->iterator);
    store->iterator = NULL;
}

static void *rocks_join(void *handle) {
    const rocks_store *first = handle;
    rocks_store *store = bench_allocated(calloc(1, sizeof *store));
    *store = (rocks_store){first->db, first->family, first->read_options, first->write_options,
                           .batch = rocksdb_writebatch_create()};
    return store;
}

static void rocks_leave(void *handle) {
    rocks_store *store = handle;
    release_pins(store);
    release_iterator(store);
    rocksdb_writebatch_destroy(store->batch);
    free(store);
}

static void rocks_close(void *handle) {
    rocks_store shared = *(rocks_store *)handle;
    rocks_leave(handle);
    rocksdb_writeoptions_destroy(shared.write_options);
    rocksdb_readoptions_destroy(shared.read_options);
    rocksdb_column_family_handle_destroy(shared.family);
    rocksdb_close(shared.db);
}

static void rocks_commit(void *handle, const og_slice *keys, const og_slice *values, size_t count) {
    rocks_store *store = handle;
    release_iterator(store);
    rocksdb_writebatch_clear(store->batch);
    for (size_t i = 0; i < count; i++) {
        if (values)
            rocksdb_writebatch_put(store->batch, keys[i].data, keys[i].size, values[i].data,
                                   values[i].size);
        else
            rocksdb_writebatch_delete(store->batch, keys[i].data, keys[i].size);
    }
    char *error = NULL;
    rocksdb_write(store->db, store->write_options, store->batch, &error);
    check(error);
}

static uint64_t property(const rocks_store *store, const char *name) {
    uint64_t value;
    if (rocksdb_property_int(store->db, name, &value) != 0)
        bench_fail("rocksdb: no property %s", name);
    return value;
}

static void rocks_flush(void *handle) {
    rocks_store *store = handle;
    release_iterator(store);
    rocksdb_flushoptions_t *options = rocksdb_flushoptions_create();
    rocksdb_flushoptions_set_wait(options, true);
    char *error = NULL;
    rocksdb_flush(store->db, options, &error);
    check(error);
    rocksdb_flushoptions_destroy(options);
    /* Running is asked on both sides, since a compaction stops being pending once it starts, and
     * may make another pending as it ends. */
    while (property(store, "rocksdb.num-running-compactions") > 0 ||
           property(store, "rocksdb.compaction-pending") > 0 ||
           property(store, "rocksdb.num-running-compactions") > 0) {
        if (property(store, "rocksdb.background-errors") > 0)
            bench_fail("rocksdb: a compaction failed; is the disk full?");
        (void)usleep(POLL_MICROSECONDS);
    }
}

static og_slice value_of(const rocksdb_pinnableslice_t *pin) {
    og_slice value = {NULL, 0};
    if (pin)
        value.data = rocksdb_pinnableslice_value(pin, &value.size);
    return value;
}

static og_slice rocks_get(void *handle, og_slice key) {
    rocks_store *store = handle;
    release_pins(store);
    char *error = NULL;
    store->pins[0] = rocksdb_get_pinned(store->db, store->read_options, key.data, key.size, &error);
    store->pin_count = 1;
    check(error);
    return value_of(store->pins[0]);
}

static void rocks_get_batch(void *handle, const og_slice *keys, og_slice *values) {
    rocks_store *store = handle;
    release_pins(store);
    const char *key_data[BENCH_BATCH_KEYS];
    size_t key_sizes[BENCH_BATCH_KEYS];
    char *errors[BENCH_BATCH_KEYS] = {0};
    for (size_t i = 0; i < BENCH_BATCH_KEYS; i++) {
        key_data[i] = keys[i].data;
        key_sizes[i] = keys[i].size;
    }
    rocksdb_batched_multi_get_cf(store->db, store->read_options, store->family, BENCH_BATCH_KEYS,
                                 key_data, key_sizes, store->pins, errors, false);
    store->pin_count = BENCH_BATCH_KEYS;
    for (size_t i = 0; i < BENCH_BATCH_KEYS; i++) {
        check(errors[i]);
        values[i] = value_of(store->pins[i]);
    }
}

static rocksdb_iterator_t *iterator_of(rocks_store *store) {
    if (!store->iterator)
        store->iterator = rocksdb_create_iterator(store->db, store->read_options);
    return store->iterator;
}

BENCH_SCAN_LOOP walk(rocksdb_iterator_t *iterator, void (*step)(rocksdb_iterator_t *),
                     bench_scan scan) {
    for (; rocksdb_iter_valid(iterator); step(iterator)) {
        og_slice key, value;
        key.data = rocksdb_iter_key(iterator, &key.size);
        value.data = rocksdb_iter_value(iterator, &value.size);
        if (!bench_scan_take(&scan, key, value))
            return scan;
    }
    char *error = NULL;
    rocksdb_iter_get_error(iterator, &error);
    check(error);
    return scan;
}

static bench_scan rocks_scan(void *handle, og_slice from, bench_scan scan) {
    rocksdb_iterator_t *iterator = iterator_of(handle);
    rocksdb_iter_seek(iterator, from.data, from.size);
    return walk(iterator, rocksdb_iter_next, scan);
}

static bench_scan rocks_scan_back(void *handle, og_slice from, bench_scan scan) {
    rocksdb_iterator_t *iterator = iterator_of(handle);
    if (from.size > 0)
        rocksdb_iter_seek_for_prev(iterator, from.data, from.size);
    else
        rocksdb_iter_seek_to_last(iterator);
    return walk(iterator, rocksdb_iter_prev, scan);
}

/* Finds "LABEL...=NUMBER". */
static uint64_t number_after(const char *text, const char *label) {
    const char *at = text ? strstr(text, label) : NULL;
    at = at ? strchr(at, '=') : NULL;
    if (!at)
        bench_fail("rocksdb: no \"%s\" among its table properties", label);
    return strtoull(at + 1, NULL, 10);
}

static bench_structure_sizes rocks_sizes(void *handle) {
    const rocks_store *store = handle;
    char *text = rocksdb_property_value(store->db, "rocksdb.aggregated-table-properties");
    bench_structure_sizes sizes = {number_after(text, "index block size"),
                                   number_after(text, "filter block size")};
    rocksdb_free(text);
    return sizes;
}

const bench_adapter bench_rocksdb = {
    .name = "rocksdb",
    .version = rocks_version,
    .caveat = BATCH_CAVEAT CACHE_CAVEAT "Its indexes and filters are not charged to the budget.",
    .open = rocks_open,
    .close = rocks_close,
    .join = rocks_join,
    .leave = rocks_leave,
    .commit = rocks_commit,
    .flush = rocks_flush,
    .get = rocks_get,
    .get_batch = rocks_get_batch,
    .scan = rocks_scan,
    .scan_back = rocks_scan_back,
    .sizes = rocks_sizes,
};
