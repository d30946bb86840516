/* Carries lookups through a snapshot: its memtables, its runs, and the reads that they need. */
#ifndef OG_ENGINE_READ_FIND_H
#define OG_ENGINE_READ_FIND_H

#include "engine/read/lookup.h"
#include "engine/read/row_cache.h"
#include "engine/version/view.h"

static inline void og_lookup_init(og_lookup *lookup, og_slice key, og_buffer *value,
                                  bool expects_absence) {
    lookup->key = key;
    lookup->hash = og_key_hash(key);
    lookup->value = value;
    lookup->expects_absence = expects_absence;
    lookup->missed_last_run = lookup->wants_filter = false;
    lookup->extra_files = lookup->position = 0;
    lookup->stage = OG_STAGE_PICK_FILE;
    lookup->fetched = NULL;
}

/* Lets a memtable answer a lookup that is still open. Only inside an epoch. */
static inline void og_lookup_ask_memtable(og_lookup *lookup, const og_memtable *memtable,
                                          uint32_t mark, uint32_t space_id) {
    og_row row;
    if (mark != OG_EMPTY_MARK && lookup->stage == OG_STAGE_PICK_FILE &&
        og_memtable_find(memtable, mark, space_id, lookup->key, lookup->hash, &row))
        lookup->stage = og_lookup_accept(lookup, row.kind, row.value, row.values);
}

/* Asks a snapshot's memtables, and points the lookup at its runs. Only inside an epoch. */
static inline void og_lookup_start(og_lookup *lookup, og_snapshot snapshot, uint32_t space_id) {
    const og_status status = og_snapshot_tree(snapshot, space_id, &lookup->tree);
    if (OG_UNLIKELY(!lookup->tree) && (status != OG_OK || lookup->stage == OG_STAGE_PICK_FILE))
        lookup->stage = og_lookup_end(lookup, status == OG_OK ? OG_NOT_FOUND : status);
    for (uint32_t i = 0; i < snapshot.view->memtable_count; i++)
        og_lookup_ask_memtable(lookup, snapshot.view->memtables[i],
                               og_snapshot_mark_of(snapshot, i), space_id);
}

/* Takes up to OG_FETCH_PAGES lookups that cannot go on to their end or to a large value, with their
 * reads in flight together. The caller keeps their version alive. Not inside an epoch. */
void og_lookups_finish(og_row_cache *rows, og_lookup *lookups, size_t count);

/* One whole lookup in a snapshot that the caller holds. */
og_status og_lookup_run(og_caches *caches, og_lookup *lookup, og_snapshot snapshot,
                        uint32_t space_id);

#endif
