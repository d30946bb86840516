#include "engine/background/upkeep.h"

#include "engine/background/filter_loader.h"
#include "engine/background/flush.h"
#include "engine/write/install.h"

/* True while it must keep watch. A busy store's memtable fills up by itself, so it waits for a
 * pause in the writes unless a cursor has complained. */
static bool watch_deletes(og_db *db) {
    if (!atomic_load(&db->is_watching_deletes))
        return false;
    if (pthread_mutex_trylock(&db->write_mutex) != 0)
        return true;
    const uint32_t mark = og_memtable_mark(db->memtable);
    const bool is_time = atomic_exchange(&db->wants_flush, false) || mark == db->watched_mark;
    db->watched_mark = mark;
    if (is_time && og_memtable_frees_much(db->memtable) && og_db_repair_logs(db) == OG_OK)
        (void)og_freeze_memtable(db, &(og_write_totals){0});
    const bool keeps_watch = og_memtable_frees_much(db->memtable);
    atomic_store(&db->is_watching_deletes, keeps_watch);
    pthread_mutex_unlock(&db->write_mutex);
    return keeps_watch;
}

/* A processor that is idle can do the first part of the next flush. */
static void sort_memtable(og_db *db) {
    const og_snapshot snapshot = og_snapshot_take(&db->view);
    og_memtable *memtable = og_memtable_ref(snapshot.view->memtables[0]);
    og_view_unref(snapshot.view);
    og_memtable_sort_ahead(memtable);
    og_memtable_unref(memtable);
}

bool og_upkeep_work(void *context) {
    og_db *db = context;
    if (atomic_exchange(&db->wants_sorting, false))
        sort_memtable(db);
    if (atomic_exchange(&db->wants_filters, false))
        og_filters_load(db);
    if (db->options.read_only)
        return false;
    const bool keeps_watch = watch_deletes(db);
    return og_obsolete_collect(db) || keeps_watch;
}
