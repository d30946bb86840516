/* Gets and loans. While its pages are cached, a get takes no lock, allocates nothing
 * and writes to no memory that another thread reads. */
#include "engine/background/upkeep.h"
#include "engine/memory_shares.h"
#include "engine/read/find.h"
#include "engine/read/large_values.h"
#include "engine/txn.h"
#include "pager/epoch.h"

#define WASTE_PER_FILE_NS 80
#define FILES_PER_WASTE_REPORT 4096
#define MAX_ABSENCE_TREND 16

/* What this thread's recent lookups met. */
static _Thread_local struct {
    uint32_t absence_trend; /* rises with each key that the last run lacked, and falls otherwise */
    uint32_t extra_files;   /* not yet reported */
} habits;

static inline bool expects_absence(void) {
    return habits.absence_trend >= MAX_ABSENCE_TREND / 2;
}

static inline og_status conclude(og_space *space, const og_lookup *lookup) {
    if (lookup->missed_last_run)
        habits.absence_trend = (uint32_t)og_min(habits.absence_trend + 2, MAX_ABSENCE_TREND);
    else
        habits.absence_trend -= habits.absence_trend > 0;
    habits.extra_files += lookup->extra_files;
    if (OG_UNLIKELY(habits.extra_files >= FILES_PER_WASTE_REPORT)) {
        og_space_add_waste(space, (uint64_t)habits.extra_files * WASTE_PER_FILE_NS);
        habits.extra_files = 0;
    }
    if (OG_UNLIKELY(lookup->wants_filter))
        og_upkeep_ask(space->db, &space->db->wants_filters);
    if (lookup->status != OG_OK)
        lookup->value->size = 0;
    return lookup->status;
}

/* Lets a transaction's own writes answer, and otherwise notes the read. Not inside an epoch. */
static og_status ask_txn(og_txn *txn, uint32_t space_id, og_lookup *lookup) {
    og_memtable *own = NULL;
    OG_TRY(og_txn_own_writes(txn, &own));
    if (own)
        og_lookup_ask_memtable(lookup, own, og_memtable_mark(own), space_id);
    if (lookup->stage == OG_STAGE_PICK_FILE)
        og_read_set_add_key(&txn->reads, space_id, lookup->key);
    return OG_OK;
}

/* With a loan, `value` is its storage. */
static inline __attribute__((always_inline)) og_status
get(og_space *space, og_txn *txn, og_slice key, og_buffer *value, og_loan *loan) {
    OG_TRY(og_key_check(key));
    og_db *db = space->db;
    og_lookup lookup;
    og_lookup_init(&lookup, key, value, expects_absence());
    if (txn)
        og_snapshot_admit(db, txn->reads.snapshot);
    if (OG_UNLIKELY(txn && txn->mode == OG_WRITE))
        OG_TRY(ask_txn(txn, space->id, &lookup));

    og_epoch_reader *reader = og_epoch_enter();
    const og_snapshot snapshot = txn ? txn->reads.snapshot : og_snapshot_now(&db->view);
    og_lookup_start(&lookup, snapshot, space->id);
    og_lookup_advance(&lookup);
    og_version *version =
        OG_UNLIKELY(lookup.stage != OG_STAGE_DONE) ? og_version_ref(snapshot.view->version) : NULL;
    og_epoch_leave(reader);

    if (OG_UNLIKELY(version != NULL)) {
        og_lookups_finish(&db->caches.rows, &lookup, 1);
        og_lookups_read_values(&db->caches.values, &lookup, 1, loan);
        og_version_unref(version);
    }
    return conclude(space, &lookup);
}

og_status og_get(og_space *space, og_txn *txn, og_slice key, og_buffer *value) {
    OG_TRY(og_access_check(space, txn));
    if (OG_UNLIKELY(!value))
        return og_fail(OG_INVALID, "og_get() needs a buffer for the value");
    return get(space, txn, key, value, NULL);
}

static void prepare(og_lookup *lookup, og_space *space, og_txn *txn, og_slice key,
                    og_buffer *value) {
    og_status status = og_key_check(key);
    og_lookup_init(lookup, status == OG_OK ? key : og_slice_of(NULL, 0), value, expects_absence());
    if (status == OG_OK && txn && txn->mode == OG_WRITE)
        status = ask_txn(txn, space->id, lookup);
    if (status != OG_OK)
        lookup->stage = og_lookup_end(lookup, status);
}

static void search_cached(og_lookup *lookups, size_t count, og_snapshot snapshot,
                          uint32_t space_id) {
    og_epoch_reader *reader = og_epoch_enter();
    for (uint32_t i = 0; i < snapshot.view->memtable_count; i++)
        for (size_t key = 0; key < count && og_snapshot_mark_of(snapshot, i) != OG_EMPTY_MARK;
             key++)
            og_memtable_prefetch(snapshot.view->memtables[i], space_id, lookups[key].hash);
    for (size_t key = 0; key < count; key++)
        og_lookup_start(&lookups[key], snapshot, space_id);
    og_lookups_advance(lookups, count);
    og_epoch_leave(reader);
}

/* One of `values` and `loans` is NULL. */
static og_status get_many(og_space *space, og_txn *txn, const og_slice *keys, size_t count,
                          og_buffer *values, og_loan *loans, og_status *statuses) {
    if (count > 0 && (!keys || (!values && !loans) || !statuses))
        return og_fail(OG_INVALID, "a batch needs arrays of keys, values and statuses");
    og_status result = og_access_check(space, txn);
    if (result != OG_OK) {
        for (size_t i = 0; i < count; i++)
            statuses[i] = result;
        return result;
    }
    const og_snapshot snapshot = txn ? txn->reads.snapshot : og_snapshot_take(&space->db->view);
    og_snapshot_admit(space->db, snapshot);
    for (size_t done = 0; done < count; done += OG_FETCH_PAGES) {
        og_lookup lookups[OG_FETCH_PAGES];
        const size_t batch = og_min(count - done, OG_FETCH_PAGES);
        for (size_t i = 0; i < batch; i++)
            prepare(&lookups[i], space, txn, keys[done + i],
                    loans ? &loans[done + i].storage : &values[done + i]);
        search_cached(lookups, batch, snapshot, space->id);
        og_lookups_finish(&space->db->caches.rows, lookups, batch);
        og_lookups_read_values(&space->db->caches.values, lookups, batch,
                               loans ? loans + done : NULL);
        for (size_t i = 0; i < batch; i++) {
            const og_status status = statuses[done + i] = conclude(space, &lookups[i]);
            result = status == OG_OK || status == OG_NOT_FOUND ? result : status;
        }
    }
    if (!txn)
        og_view_unref(snapshot.view);
    return result;
}

og_status og_get_many(og_space *space, og_txn *txn, const og_slice *keys, size_t count,
                      og_buffer *values, og_status *statuses) {
    return get_many(space, txn, keys, count, values, NULL, statuses);
}

/* ---- Loans ---- */

static void leave_store(og_loan *loan) {
    og_db *db = loan->db;
    if (db && !db->lock.is_inherited) {
        og_loan_return(&db->caches.values, loan);
        atomic_fetch_sub(&db->open_count, 1);
    }
    *loan = (og_loan){.storage = loan->storage};
}

static void renew(og_loan *loan, og_db *db) {
    if (loan->db != db) {
        leave_store(loan);
        loan->db = db;
        atomic_fetch_add(&db->open_count, 1);
    }
    og_loan_return(&db->caches.values, loan);
}

/* A value that is not large, or is still in a memtable, was copied. */
static void settle(og_loan *loan, og_status status) {
    if (status != OG_OK)
        loan->value = og_slice_of(NULL, 0);
    else if (!loan->value.data)
        loan->value = og_buffer_slice(&loan->storage);
}

og_status og_borrow(og_space *space, og_txn *txn, og_slice key, og_loan *loan) {
    OG_TRY(og_access_check(space, txn));
    if (OG_UNLIKELY(!loan))
        return og_fail(OG_INVALID, "og_borrow() needs a loan to fill");
    renew(loan, space->db);
    const og_status status = get(space, txn, key, &loan->storage, loan);
    settle(loan, status);
    return status;
}

og_status og_borrow_many(og_space *space, og_txn *txn, const og_slice *keys, size_t count,
                         og_loan *loans, og_status *statuses) {
    for (size_t i = 0; loans && i < count && og_access_check(space, txn) == OG_OK; i++)
        renew(&loans[i], space->db);
    const og_status status = get_many(space, txn, keys, count, NULL, loans, statuses);
    for (size_t i = 0; keys && loans && statuses && i < count; i++)
        settle(&loans[i], statuses[i]);
    return status;
}

void og_loan_end(og_loan *loan) {
    if (!loan)
        return;
    leave_store(loan);
    og_buffer_free(&loan->storage);
}
