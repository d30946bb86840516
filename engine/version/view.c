#include "engine/version/view.h"

#include "engine/memtable/memtable_source.h"
#include "engine/run/run_source.h"
#include "pager/epoch.h"

#include <stdlib.h>

og_status og_view_new(size_t memtable_capacity, og_view **view) {
    *view = calloc(1, sizeof **view + memtable_capacity * sizeof(og_memtable *));
    if (!*view)
        return og_fail_memory();
    (*view)->refs = 1;
    return OG_OK;
}

void og_view_add_memtables(og_view *view, og_memtable *const *memtables, size_t count) {
    for (size_t i = 0; i < count; i++)
        view->memtables[view->memtable_count++] = og_memtable_ref(memtables[i]);
}

void og_view_unref(og_view *view) {
    if (!view || !og_refs_drop(&view->refs))
        return;
    for (uint32_t i = 0; i < view->memtable_count; i++)
        og_memtable_unref(view->memtables[i]);
    og_version_unref(view->version);
    free(view);
}

og_snapshot og_snapshot_take(_Atomic(og_view *) *published) {
    og_epoch_reader *reader = og_epoch_enter();
    const og_snapshot snapshot = og_snapshot_now(published);
    og_refs_take(&snapshot.view->refs);
    og_epoch_leave(reader);
    return snapshot;
}

og_status og_snapshot_add_sources(og_snapshot snapshot, uint32_t space_id, og_merger *merger) {
    const og_tree *tree = NULL;
    OG_TRY(og_snapshot_tree(snapshot, space_id, &tree));
    if (!tree)
        return OG_OK;
    for (uint32_t i = 0; i < snapshot.view->memtable_count; i++)
        OG_TRY(og_memtable_add_sources(snapshot.view->memtables[i],
                                       og_snapshot_mark_of(snapshot, i), space_id, merger));
    for (uint32_t i = 0; i < tree->run_count; i++) {
        og_source *source = NULL;
        OG_TRY(og_run_source_open(tree->runs[i], 0, &source));
        OG_TRY(og_merger_add(merger, source));
    }
    return OG_OK;
}
