/* Cursors. A cursor travels in legs: a seek to its anchor, then steps in one direction. Turning
 * round, or finding that its transaction has written, starts a new leg at the current row. */
#include "engine/background/upkeep.h"
#include "engine/memory_shares.h"
#include "engine/memtable/memtable_source.h"
#include "engine/read/large_values.h"
#include "engine/txn.h"

#include <stdlib.h>

#define WASTE_PER_SOURCE_NS 400
#define WASTE_PER_HIDDEN_ROW_NS 30
#define WASTE_REPORT_NS 100000

typedef enum cursor_state {
    NEW,
    ON_ROW,
    OFF_END,   /* in the leg's direction */
    AT_ANCHOR, /* with no row, after a refresh */
    LOST,      /* a move failed */
    ENDED      /* with its transaction */
} cursor_state;

struct og_cursor {
    og_merger merger;
    cursor_state state;
    bool has_passed_anchor; /* it ran off the end after that row, and has been refreshed since */
    bool has_sources, has_leg, has_large_value;
    og_space *space;
    og_txn *writer;       /* its transaction, if that can write */
    size_t written_bytes; /* by that, when the sources were made */
    size_t pinned_bytes;  /* in the budget's count */
    og_txn *txn;
    og_txn_guest guest;
    og_snapshot snapshot;
    og_loan large_value;
    og_target leg; /* its key lies in `anchor` */
    og_key_copy anchor;
};

static _Thread_local uint64_t unreported_waste_ns;

static void report_waste(og_cursor *cursor, uint64_t wasted_ns) {
    og_db *db = cursor->space->db;
    if (cursor->merger.hidden_rows >= OG_MANY_DELETES && atomic_load(&db->is_watching_deletes))
        og_upkeep_ask(db, &db->wants_flush);
    unreported_waste_ns += wasted_ns + cursor->merger.hidden_rows * WASTE_PER_HIDDEN_ROW_NS;
    cursor->merger.hidden_rows = 0;
    if (unreported_waste_ns >= WASTE_REPORT_NS) {
        og_space_add_waste(cursor->space, unreported_waste_ns);
        unreported_waste_ns = 0;
    }
}

/* Tells the transaction what the leg has seen: its rows, and that there were no others between. */
static void end_leg(og_cursor *cursor) {
    if (cursor->has_leg && cursor->writer) {
        const bool forward = cursor->leg.direction == OG_FORWARD;
        const og_slice edge = forward ? OG_END : og_slice_of(NULL, 0);
        const og_slice reached = cursor->state == ON_ROW ? cursor->merger.top->row.key : edge;
        og_read_set_add_keys(&cursor->writer->reads, cursor->space->id,
                             forward ? cursor->leg.key : reached,
                             forward ? reached : cursor->leg.key);
    }
    cursor->has_leg = false;
}

static void drop_sources(og_cursor *cursor) {
    report_waste(cursor, 0);
    og_merger_close(&cursor->merger);
    og_cursor_share_release(cursor->space->db, &cursor->pinned_bytes);
    cursor->has_sources = false;
}

static bool has_stale_sources(const og_cursor *cursor) {
    return cursor->writer && cursor->writer->writes.batch.totals.bytes != cursor->written_bytes;
}

static og_status make_sources(og_cursor *cursor) {
    if (cursor->has_sources && !has_stale_sources(cursor))
        return OG_OK;
    drop_sources(cursor);
    og_memtable *own = NULL;
    OG_TRY(og_txn_own_writes(cursor->writer, &own));
    if (own) {
        cursor->written_bytes = cursor->writer->writes.batch.totals.bytes;
        OG_TRY(og_memtable_add_sources(own, og_memtable_mark(own), cursor->space->id,
                                       &cursor->merger));
    }
    OG_TRY(og_snapshot_add_sources(cursor->snapshot, cursor->space->id, &cursor->merger));
    const og_tree *tree = og_version_tree(cursor->snapshot.view->version, cursor->space->id);
    OG_TRY(og_cursor_share_claim(cursor->space->db, tree, &cursor->pinned_bytes));
    cursor->has_sources = true;
    return OG_OK;
}

/* Completes a move that has given `status`. */
static og_status arrive(og_cursor *cursor, og_status status) {
    if (status == OG_OK)
        status = og_merger_skip_dead(&cursor->merger);
    if (cursor->merger.hidden_rows >= OG_MANY_DELETES)
        report_waste(cursor, 0);
    cursor->state = status != OG_OK ? LOST : cursor->merger.top ? ON_ROW : OFF_END;
    return cursor->state == OFF_END ? OG_NOT_FOUND : status;
}

static og_status check(const og_cursor *cursor) {
    if (OG_UNLIKELY(!cursor))
        return og_fail(OG_INVALID, "the cursor is NULL");
    if (OG_UNLIKELY(cursor->state == ENDED))
        return og_fail(OG_INVALID, "the cursor's transaction has ended");
    return og_db_check(cursor->space->db);
}

static og_status start_leg(og_cursor *cursor, og_target target) {
    OG_TRY(check(cursor));
    OG_TRY(og_bound_check(target.key));
    end_leg(cursor);
    cursor->leg = target;
    cursor->leg.key = og_key_copy_set(&cursor->anchor, target.key);
    cursor->has_leg = true;
    cursor->has_large_value = false;
    og_status status = make_sources(cursor);
    og_snapshot_admit(cursor->space->db, cursor->snapshot);
    og_row_cache_age(&cursor->space->db->caches.values);
    if (status == OG_OK)
        status = og_merger_seek(&cursor->merger, cursor->leg);
    if (cursor->merger.count > 1)
        report_waste(cursor, (cursor->merger.count - (uint64_t)1) * WASTE_PER_SOURCE_NS);
    return arrive(cursor, status);
}

/* Any move but a step along the current leg. */
static og_status set_out(og_cursor *cursor, og_direction direction) {
    OG_TRY(check(cursor));
    const bool goes_on = direction == cursor->leg.direction;
    if (cursor->state == LOST)
        return og_fail(OG_INVALID, "the cursor lost its place in a failed move; seek again");
    if (cursor->state == ON_ROW)
        return start_leg(cursor, (og_target){cursor->merger.top->row.key, direction, false});
    if (cursor->state == AT_ANCHOR)
        return start_leg(cursor,
                         (og_target){cursor->leg.key, direction,
                                     goes_on ? cursor->leg.inclusive : cursor->has_passed_anchor});
    if (cursor->state == OFF_END && goes_on)
        return OG_NOT_FOUND;
    return start_leg(cursor, direction == OG_FORWARD ? OG_FIRST_ROW : OG_LAST_ROW);
}

static __attribute__((noinline)) og_status step(og_cursor *cursor) {
    const og_status status = og_merger_step(&cursor->merger);
    const og_source *top = cursor->merger.top;
    return OG_LIKELY(status == OG_OK && top && og_row_is_live(&top->row)) ? OG_OK
                                                                          : arrive(cursor, status);
}

/* Its only calls are its last act, so that the usual move needs no stack frame. */
static inline og_status move(og_cursor *cursor, og_direction direction) {
    if (OG_UNLIKELY(!cursor || cursor->state != ON_ROW || cursor->leg.direction != direction ||
                    has_stale_sources(cursor) || cursor->space->db->lock.is_inherited))
        return set_out(cursor, direction);
    cursor->has_large_value = false;
    og_source *top = cursor->merger.top;
    if (!cursor->merger.is_plain || !og_source_take_ready(top))
        return step(cursor);
    return OG_LIKELY(og_row_is_live(&top->row)) ? OG_OK : arrive(cursor, OG_OK);
}

og_status og_cursor_next(og_cursor *cursor) {
    return move(cursor, OG_FORWARD);
}

og_status og_cursor_prev(og_cursor *cursor) {
    return move(cursor, OG_BACKWARD);
}

og_status og_cursor_seek(og_cursor *cursor, og_slice key) {
    return start_leg(cursor, (og_target){key, OG_FORWARD, true});
}

og_status og_cursor_floor(og_cursor *cursor, og_slice key) {
    return start_leg(cursor, (og_target){key, OG_BACKWARD, true});
}

og_status og_cursor_first(og_cursor *cursor) {
    return start_leg(cursor, OG_FIRST_ROW);
}

og_status og_cursor_last(og_cursor *cursor) {
    return start_leg(cursor, OG_LAST_ROW);
}

static __attribute__((noinline)) og_status read_large_value(og_cursor *cursor, const og_row *row,
                                                            og_slice *value) {
    if (!cursor->has_large_value)
        OG_TRY(og_large_value_borrow(&cursor->space->db->caches.values, row, &cursor->large_value));
    *value = cursor->large_value.value;
    cursor->has_large_value = true;
    return OG_OK;
}

static __attribute__((noinline)) og_status explain_no_row(const og_cursor *cursor) {
    OG_TRY(check(cursor));
    return OG_NOT_FOUND;
}

og_status og_cursor_row(og_cursor *cursor, og_slice *key, og_slice *value) {
    if (OG_UNLIKELY(!cursor || cursor->state != ON_ROW || cursor->space->db->lock.is_inherited))
        return explain_no_row(cursor);
    const og_row *row = &cursor->merger.top->row;
    /* Field by field, as they were stored: one wide load could not be served from those stores. */
    if (key)
        *key = og_slice_of(row->key.data, row->key.size);
    if (value && OG_UNLIKELY(row->kind == OG_ROW_LARGE))
        return read_large_value(cursor, row, value);
    if (value)
        *value = og_slice_of(row->value.data, row->value.size);
    return OG_OK;
}

/* A leg that ran off the end saw the edge row last, unless it set out from beyond that. */
static og_status anchor_at_last_row_seen(og_cursor *cursor) {
    const og_direction direction = cursor->leg.direction;
    if (cursor->state == OFF_END) {
        OG_TRY(
            og_merger_seek(&cursor->merger, direction == OG_FORWARD ? OG_LAST_ROW : OG_FIRST_ROW));
        OG_TRY(og_merger_skip_dead(&cursor->merger));
    }
    const og_source *top = cursor->merger.top;
    const bool has_seen_row =
        top && og_bound_compare(top->row.key, cursor->leg.key) * direction >= 0;
    cursor->has_passed_anchor = has_seen_row && cursor->state == OFF_END;
    if (has_seen_row)
        cursor->leg = (og_target){og_key_copy_set(&cursor->anchor, top->row.key), direction, false};
    return OG_OK;
}

og_status og_cursor_refresh(og_cursor *cursor) {
    OG_TRY(check(cursor));
    if (cursor->txn)
        return og_fail(OG_INVALID, "a cursor in a transaction keeps that transaction's snapshot");
    og_status status = OG_OK;
    if (cursor->state == ON_ROW || cursor->state == OFF_END) {
        status = anchor_at_last_row_seen(cursor);
        cursor->state = status == OG_OK ? AT_ANCHOR : LOST;
    }
    drop_sources(cursor);
    og_view_unref(cursor->snapshot.view);
    cursor->snapshot = og_snapshot_take(&cursor->space->db->view);
    return status;
}

static void leave_txn(og_txn_guest *guest) {
    og_cursor *cursor = OG_CONTAINER_OF(guest, og_cursor, guest);
    end_leg(cursor);
    drop_sources(cursor);
    og_txn_remove_guest(cursor->txn, guest);
    cursor->txn = cursor->writer = NULL;
    cursor->snapshot.view = NULL;
    cursor->state = ENDED;
}

og_status og_cursor_open(og_space *space, og_txn *txn, og_cursor **cursor) {
    if (!cursor)
        return og_fail(OG_INVALID, "og_cursor_open() has nowhere to put the cursor");
    *cursor = NULL;
    OG_TRY(og_access_check(space, txn));
    const og_snapshot snapshot = txn ? txn->reads.snapshot : og_snapshot_take(&space->db->view);
    const og_tree *tree = NULL;
    const og_status status = og_snapshot_tree(snapshot, space->id, &tree);
    og_cursor *made = status == OG_OK ? malloc(sizeof *made) : NULL;
    if (!made) {
        og_view_unref(txn ? NULL : snapshot.view);
        return status == OG_OK ? og_fail_memory() : status;
    }
    memset(made, 0, offsetof(og_cursor, anchor));
    made->space = space;
    made->snapshot = snapshot;
    if (txn) {
        made->txn = txn;
        made->writer = txn->mode == OG_WRITE ? txn : NULL;
        made->guest = (og_txn_guest){txn->guests, leave_txn};
        txn->guests = &made->guest;
    }
    atomic_fetch_add(&space->db->open_count, 1);
    *cursor = made;
    return OG_OK;
}

void og_cursor_close(og_cursor *cursor) {
    if (!cursor || cursor->space->db->lock.is_inherited)
        return;
    og_db *db = cursor->space->db;
    if (cursor->txn)
        leave_txn(&cursor->guest);
    drop_sources(cursor);
    og_view_unref(cursor->snapshot.view);
    og_loan_return(&db->caches.values, &cursor->large_value);
    og_buffer_free(&cursor->large_value.storage);
    free(cursor);
    atomic_fetch_sub(&db->open_count, 1);
}

og_status og_prefix_end(og_slice prefix, og_buffer *storage, og_slice *end) {
    if (!storage || !end)
        return og_fail(OG_INVALID, "og_prefix_end() needs a buffer and a slice to fill");
    OG_TRY(og_key_check(prefix));
    while (prefix.size > 0 && ((const uint8_t *)prefix.data)[prefix.size - 1] == UINT8_MAX)
        prefix.size--;
    *end = OG_END;
    if (prefix.size == 0)
        return OG_OK;
    OG_TRY(og_buffer_assign(storage, prefix));
    ((uint8_t *)storage->data)[prefix.size - 1]++;
    *end = og_buffer_slice(storage);
    return OG_OK;
}
