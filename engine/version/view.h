/* A view is all that a reader needs: a version and the memtables above it. A snapshot is a view and
 * a mark in its newest memtable, the only part that still grows. */
#ifndef OG_ENGINE_VERSION_VIEW_H
#define OG_ENGINE_VERSION_VIEW_H

#include "engine/memtable/memtable.h"
#include "engine/rows/merger.h"
#include "engine/version/version.h"

typedef struct og_view {
    og_version *version;
    uint64_t bypass_count; /* of the commits so far that went past the memtables, to runs */
    og_refs refs;
    uint32_t memtable_count;
    og_memtable *memtables[]; /* newest first; all but that one are frozen */
} og_view;

/* A view with room for memtables, and nothing in it. */
og_status og_view_new(size_t memtable_capacity, og_view **view);

/* Takes references of its own. */
void og_view_add_memtables(og_view *view, og_memtable *const *memtables, size_t count);

/* Takes NULL. */
void og_view_unref(og_view *view);

typedef struct og_snapshot {
    og_view *view;
    uint32_t mark;
} og_snapshot;

/* The newest snapshot, borrowed until the epoch is left. The view is read twice because a mark
 * taken after it was replaced would show later commits without the runs or spaces that came before
 * them. */
static inline og_snapshot og_snapshot_now(_Atomic(og_view *) *published) {
    og_snapshot snapshot;
    do {
        snapshot.view = atomic_load(published);
        snapshot.mark = og_memtable_mark(snapshot.view->memtables[0]);
    } while (OG_UNLIKELY(snapshot.view != atomic_load(published)));
    return snapshot;
}

/* The same, outside an epoch and with a reference to the view. */
og_snapshot og_snapshot_take(_Atomic(og_view *) *published);

static inline uint32_t og_snapshot_mark_of(og_snapshot snapshot, uint32_t memtable) {
    return memtable == 0 ? snapshot.mark : og_memtable_mark(snapshot.view->memtables[memtable]);
}

/* A space that is younger than the snapshot is empty in it. One dropped before it is OG_INVALID. */
static inline og_status og_snapshot_tree(og_snapshot snapshot, uint32_t space_id,
                                         const og_tree **tree) {
    const og_version *version = snapshot.view->version;
    *tree = og_version_tree(version, space_id);
    if (OG_UNLIKELY(!*tree) && space_id < version->next_space_id)
        return og_fail(OG_INVALID, "the space has been dropped");
    return OG_OK;
}

/* Adds a source for each layer of a space. The caller keeps the snapshot alive. */
og_status og_snapshot_add_sources(og_snapshot snapshot, uint32_t space_id, og_merger *merger);

#endif
