/* What the benchmark needs from an engine. An adapter ends the program if its engine fails. */
#ifndef OG_BENCH_ADAPTERS_ADAPTER_H
#define OG_BENCH_ADAPTERS_ADAPTER_H

#include "bench/value.h"

#define BENCH_BATCH_KEYS 64

/* Starts a loop that serves both directions. Inlined, it costs neither an indirect call. */
#define BENCH_SCAN_LOOP __attribute__((always_inline)) static inline bench_scan

typedef struct bench_config {
    bool defaults; /* the engine as it comes; ignore all that follows */
    size_t memory_bytes;
    bool cold;     /* direct I/O, or as near as the engine gets */
    bool writes;   /* otherwise none of the memory is needed for writing */
    bool durable;  /* each commit outlives a power cut; otherwise only the process */
    bool in_order; /* each key written is above all others */
    uint64_t data_bytes;
} bench_config;

/* 0 where the engine has no such thing, or does not tell. */
typedef struct bench_structure_sizes {
    uint64_t index_bytes, filter_bytes;
} bench_structure_sizes;

typedef struct bench_adapter {
    const char *name;
    const char *(*version)(void);
    const char *caveat;     /* what a reader of its figures should know, or NULL */
    bool lives_in_os_cache; /* so no setting holds it to a budget */

    /* `folder` exists, and is empty or holds what this adapter left there. */
    void *(*open)(const char *folder, const bench_config *config);
    void (*close)(void *store);

    /* Another handle on an open store, for the calling thread, which must leave() it too. */
    void *(*join)(void *store);
    void (*leave)(void *store);

    /* Writes the rows as one commit, or deletes them if `values` is NULL. Later reads see it. */
    void (*commit)(void *store, const og_slice *keys, const og_slice *values, size_t count);
    /* Makes all commits durable in their final form, and awaits the background work then due. */
    void (*flush)(void *store);

    /* Values are valid until the next call. An absent key's has NULL for its data. */
    og_slice (*get)(void *store, og_slice key);
    /* BENCH_BATCH_KEYS keys at once. NULL if the engine has no such call. */
    void (*get_batch)(void *store, const og_slice *keys, og_slice *values);

    /* Feeds bench_scan_take() the rows from the first that is >= `from`. All scans use one cursor,
     * which the adapter lets go of at a commit or a flush, so that it pins no old version. */
    bench_scan (*scan)(void *store, og_slice from, bench_scan scan);
    /* The same backwards, from the last row that is <= `from`, or the last of all if it is empty.
     */
    bench_scan (*scan_back)(void *store, og_slice from, bench_scan scan);

    /* NULL if it can tell neither. */
    bench_structure_sizes (*sizes)(void *store);
} bench_adapter;

extern const bench_adapter bench_ogive, bench_lmdb, bench_rocksdb, bench_wiredtiger;

/* A map that is ample for a store with this much data. */
uint64_t bench_lmdb_map_bytes(uint64_t data_bytes);

#endif
