/* WiredTiger: 4 KiB leaves, one cursor, and a log that every commit hands to the OS. */
#include "bench/adapters/adapter.h"
#include "bench/fail.h"

#include <stdio.h>
#include <stdlib.h>
#include <wiredtiger.h>

#define TABLE "table:rows"
/* A value above leaf_value_max would be stored apart, and never cached. */
#define TABLE_CONFIG "key_format=u,value_format=u,leaf_page_max=4KB,leaf_value_max=2MB"
#define BASE_CONFIG "create,config_base=false,log=(enabled=true)"

typedef struct tiger_store {
    WT_CONNECTION *connection;
    WT_SESSION *session;
    WT_CURSOR *cursor;
} tiger_store;

static void check(int result) {
    if (result != 0)
        bench_fail("wiredtiger: %s", wiredtiger_strerror(result));
}

static bool found(int result) {
    if (result != WT_NOTFOUND)
        check(result);
    return result == 0;
}

static const char *tiger_version(void) {
    static char text[40];
    int major, minor, patch;
    (void)wiredtiger_version(&major, &minor, &patch);
    (void)snprintf(text, sizeof text, "%d.%d.%d", major, minor, patch);
    return text;
}

static tiger_store *begin_session(WT_CONNECTION *connection, bool creates) {
    tiger_store *store = bench_allocated(calloc(1, sizeof *store));
    store->connection = connection;
    check(connection->open_session(connection, NULL, NULL, &store->session));
    if (creates)
        check(store->session->create(store->session, TABLE, TABLE_CONFIG));
    check(store->session->open_cursor(store->session, TABLE, NULL, NULL, &store->cursor));
    return store;
}

static void *tiger_open(const char *folder, const bench_config *config) {
    char tuned[256];
    (void)snprintf(tuned, sizeof tuned,
                   BASE_CONFIG ",cache_size=%zu,transaction_sync=(enabled=true,method=%s)%s",
                   config->memory_bytes, config->durable ? "fsync" : "none",
                   config->cold ? ",direct_io=[data],mmap=false" : "");
    WT_CONNECTION *connection;
    check(wiredtiger_open(folder, NULL, config->defaults ? BASE_CONFIG : tuned, &connection));
    return begin_session(connection, true);
}

static void *tiger_join(void *handle) {
    return begin_session(((tiger_store *)handle)->connection, false);
}

static void tiger_leave(void *handle) {
    tiger_store *store = handle;
    check(store->session->close(store->session, NULL));
    free(store);
}

static void tiger_close(void *handle) {
    tiger_store *store = handle;
    check(store->connection->close(store->connection, NULL));
    free(store);
}

static void set_key(WT_CURSOR *cursor, og_slice key) {
    cursor->set_key(cursor, &(WT_ITEM){.data = key.data, .size = key.size});
}

static og_slice read_item(WT_CURSOR *cursor, int (*getter)(WT_CURSOR *, ...)) {
    WT_ITEM item;
    check(getter(cursor, &item));
    return og_slice_of(item.data, item.size);
}

static void tiger_commit(void *handle, const og_slice *keys, const og_slice *values, size_t count) {
    const tiger_store *store = handle;
    WT_CURSOR *cursor = store->cursor;
    if (count > 1)
        check(store->session->begin_transaction(store->session, NULL));
    for (size_t i = 0; i < count; i++) {
        set_key(cursor, keys[i]);
        if (values)
            cursor->set_value(cursor, &(WT_ITEM){.data = values[i].data, .size = values[i].size});
        check(values ? cursor->insert(cursor) : cursor->remove(cursor));
    }
    if (count > 1)
        check(store->session->commit_transaction(store->session, NULL));
}

static void tiger_flush(void *handle) {
    const tiger_store *store = handle;
    check(store->cursor->reset(store->cursor));
    check(store->session->checkpoint(store->session, NULL));
}

static og_slice tiger_get(void *handle, og_slice key) {
    WT_CURSOR *cursor = ((tiger_store *)handle)->cursor;
    set_key(cursor, key);
    return found(cursor->search(cursor)) ? read_item(cursor, cursor->get_value)
                                         : og_slice_of(NULL, 0);
}

/* `direction` is 1 or -1. */
BENCH_SCAN_LOOP walk(WT_CURSOR *cursor, og_slice from, int direction, bench_scan scan) {
    int (*step)(WT_CURSOR *) = direction > 0 ? cursor->next : cursor->prev;
    int move, side = -direction;
    if (from.size == 0) {
        move = cursor->reset(cursor);
    } else {
        set_key(cursor, from);
        move = cursor->search_near(cursor, &side);
    }
    if (move == 0 && side * direction < 0)
        move = step(cursor);
    for (; found(move); move = step(cursor))
        if (!bench_scan_take(&scan, read_item(cursor, cursor->get_key),
                             read_item(cursor, cursor->get_value)))
            break;
    return scan;
}

static bench_scan tiger_scan(void *handle, og_slice from, bench_scan scan) {
    return walk(((tiger_store *)handle)->cursor, from, 1, scan);
}

static bench_scan tiger_scan_back(void *handle, og_slice from, bench_scan scan) {
    return walk(((tiger_store *)handle)->cursor, from, -1, scan);
}

const bench_adapter bench_wiredtiger = {
    .name = "wiredtiger",
    .version = tiger_version,
    .caveat = "Its bytes on disk include preallocated log files of 100 MiB each.",
    .open = tiger_open,
    .close = tiger_close,
    .join = tiger_join,
    .leave = tiger_leave,
    .commit = tiger_commit,
    .flush = tiger_flush,
    .get = tiger_get,
    .scan = tiger_scan,
    .scan_back = tiger_scan_back,
};
