#include "engine/txn.h"

#include "engine/memory_shares.h"
#include "engine/write/commit.h"

#include <stdlib.h>

/* The last transaction is kept for the next, buffer and all, unless that has grown past this. */
#define MAX_SPARE_BYTES (256 * OG_KIB)

/* Uncommitted writes are counted against their common limit in steps of this. */
#define COUNTING_STEP_BYTES (16 * OG_KIB)

static og_status txn_new(og_db *db, og_txn_mode mode, og_txn **txn) {
    og_txn *made = atomic_exchange(&db->spare_txn, NULL);
    if (!made) {
        if (!(made = calloc(1, sizeof *made)))
            return og_fail_memory();
        made->db = db;
        made->reads.batch.budget = &db->pager.budget;
        made->reads.all_bytes = &db->read_set_bytes;
        og_write_set_init(&made->writes, &db->workshop);
    }
    made->mode = mode;
    *txn = made;
    return OG_OK;
}

static void txn_free(og_txn *txn) {
    if (txn)
        og_write_set_free(&txn->writes);
    free(txn);
}

static void txn_recycle(og_txn *txn) {
    og_db *db = txn->db;
    if (txn->counted_bytes > 0)
        atomic_fetch_sub(&db->txn_bytes, txn->counted_bytes);
    txn->counted_bytes = 0;
    txn->failure.status = OG_OK;
    og_write_set_clear(&txn->writes);
    if (txn->writes.batch.record.capacity > og_min(MAX_SPARE_BYTES, og_txn_share_bytes(db) / 8))
        og_batch_free(&txn->writes.batch);
    txn_free(atomic_exchange(&db->spare_txn, txn));
}

void og_txn_free_spare(og_db *db) {
    txn_free(atomic_exchange(&db->spare_txn, NULL));
}

og_status og_txn_begin(og_db *db, og_txn_mode mode, og_txn **txn) {
    if (!txn)
        return og_fail(OG_INVALID, "og_txn_begin() has nowhere to put the transaction");
    *txn = NULL;
    if (mode != OG_READ && mode != OG_WRITE)
        return og_fail(OG_INVALID, "a transaction's mode is OG_READ or OG_WRITE");
    OG_TRY(mode == OG_WRITE ? og_db_check_writable(db) : og_db_check(db));
    OG_TRY(txn_new(db, mode, txn));
    (*txn)->reads.commit_count = atomic_load(&db->commit_count);
    (*txn)->reads.snapshot = og_snapshot_take(&db->view);
    atomic_fetch_add(&db->open_count, 1);
    return OG_OK;
}

void og_txn_remove_guest(og_txn *txn, const og_txn_guest *guest) {
    og_txn_guest **link = &txn->guests;
    while (*link != guest)
        link = &(*link)->next;
    *link = guest->next;
}

static void evict_guests(og_txn *txn) {
    while (txn->guests)
        txn->guests->evict(txn->guests);
}

void og_txn_abort(og_txn *txn) {
    if (!txn || txn->db->lock.is_inherited)
        return;
    og_db *db = txn->db;
    evict_guests(txn);
    og_read_set_clear(&txn->reads);
    txn_recycle(txn);
    atomic_fetch_sub(&db->open_count, 1);
}

og_status og_txn_commit(og_txn *txn) {
    if (!txn)
        return og_fail(OG_INVALID, "the transaction is NULL");
    OG_TRY(og_db_check(txn->db));
    evict_guests(txn);
    if (og_read_set_is_empty(&txn->reads))
        og_read_set_clear(
            &txn->reads); /* it may be about to wait for its own snapshot's memtable to go */
    og_status status = og_failure_raise(&txn->failure);
    if (status == OG_OK)
        status = og_commit(txn->db, &txn->writes, &txn->reads);
    og_txn_abort(txn);
    return status;
}

static og_status count_bytes(og_txn *txn) {
    og_db *db = txn->db;
    const size_t need = og_memtable_need_bytes(&txn->writes.batch.totals);
    const size_t share = og_txn_share_bytes(db);
    if (need > share)
        return og_fail(OG_TOO_BIG,
                       "the transaction needs more than the %zu KiB of memory that one may use; "
                       "commit in smaller parts, load in bulk with og_bulk_begin(), or raise "
                       "memory_bytes",
                       share / OG_KIB);
    const size_t added = txn->writes.batch.totals.bytes - txn->counted_bytes;
    txn->counted_bytes += added;
    if (atomic_fetch_add(&db->txn_bytes, added) + added > share)
        return og_fail(OG_BUSY, "uncommitted transactions fill their share of the memory budget; "
                                "try again when some have ended");
    return OG_OK;
}

static og_status add_write(og_txn *txn, const og_write *write) {
    OG_TRY(og_write_check(write));
    if (txn->mode != OG_WRITE)
        return og_fail(OG_INVALID, "the transaction was begun with OG_READ");
    OG_TRY(og_write_set_add(&txn->writes, write));
    return txn->writes.batch.totals.bytes - txn->counted_bytes >= COUNTING_STEP_BYTES
               ? count_bytes(txn)
               : OG_OK;
}

/* A failed write dooms a write transaction, so that its other writes cannot go in without it. */
static og_status doom(og_txn *txn, og_status status) {
    return txn && txn->mode == OG_WRITE && txn->failure.status == OG_OK
               ? og_failure_keep(&txn->failure, status)
               : status;
}

static og_status write_alone(og_db *db, const og_write *write) {
    og_txn *txn = NULL;
    OG_TRY(og_write_check(write));
    OG_TRY(og_db_check_writable(db));
    OG_TRY(txn_new(db, OG_WRITE, &txn));
    og_status status = og_write_set_add(&txn->writes, write);
    if (status == OG_OK)
        status = og_commit(db, &txn->writes, NULL);
    txn_recycle(txn);
    return status;
}

static inline og_status write_to(og_space *space, og_txn *txn, og_write write) {
    og_status status = og_access_check(space, txn);
    if (status != OG_OK)
        return doom(txn, status);
    write.space = space->id;
    if (!txn)
        return write_alone(space->db, &write);
    status =
        txn->failure.status == OG_OK ? add_write(txn, &write) : og_failure_raise(&txn->failure);
    return OG_LIKELY(status == OG_OK) ? OG_OK : doom(txn, status);
}

og_status og_put(og_space *space, og_txn *txn, og_slice key, og_slice value) {
    return write_to(space, txn, (og_write){.kind = OG_ROW_VALUE, .key = key, .value = value});
}

og_status og_delete(og_space *space, og_txn *txn, og_slice key) {
    return write_to(space, txn, (og_write){.kind = OG_ROW_DELETED, .key = key});
}

static og_status check_range(const og_space *space, const og_txn *txn, og_span span) {
    OG_TRY(og_access_check(space, txn));
    OG_TRY(og_db_check_writable(space->db));
    return og_span_check(span);
}

og_status og_delete_range(og_space *space, og_txn *txn, og_slice from, og_slice to) {
    const og_span span = {from, to};
    const og_status status = check_range(space, txn, span);
    if (status != OG_OK)
        return doom(txn, status);
    return og_bound_compare(from, to) == 0 ? OG_OK
                                           : write_to(space, txn, og_write_of_span(0, span));
}
