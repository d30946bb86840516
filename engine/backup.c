/* A backup is one snapshot written as a new store. */
#include "engine/new_store.h"
#include "engine/run/run_copy.h"
#include "engine/write/new_runs.h"

/* The runs of a snapshot's space, oldest first: its files, and then its memtables written out. */
static og_status copy_layer(og_run_copier *work, og_snapshot snapshot, const og_tree *tree,
                            uint32_t layer, og_run **run) {
    if (layer < tree->run_count)
        return og_run_copy(work, tree->runs[tree->run_count - 1 - layer], run);
    const uint32_t position = snapshot.view->memtable_count - 1 - (layer - tree->run_count);
    og_run_writer writer = {.workshop = work->to,
                            .file_bytes = 64 * OG_MIB,
                            .is_last = layer == 0,
                            .is_packed = tree->space.compression == OG_COMPRESSION_LZ4};
    OG_TRY(og_memtable_write_run(snapshot.view->memtables[position],
                                 og_snapshot_mark_of(snapshot, position), tree->space.id, &writer,
                                 run));
    return *run ? og_run_copier_verify(work, *run) : OG_OK;
}

static og_status copy_snapshot(og_run_copier *work, og_snapshot snapshot, og_version *copy) {
    const og_version *version = snapshot.view->version;
    copy->next_space_id = version->next_space_id;
    og_run_copier_expect(work, og_version_bytes(version));
    for (uint32_t i = 0; i < version->tree_count; i++) {
        const og_tree *tree = version->trees[i];
        for (uint32_t layer = 0; layer < tree->run_count + snapshot.view->memtable_count; layer++) {
            og_run *run = NULL;
            og_status status = copy_layer(work, snapshot, tree, layer, &run);
            if (status == OG_OK)
                status = og_version_edit(copy, tree->space, (og_splice){.runs = &run, .added = 1});
            og_run_unref(run);
            OG_TRY(status);
        }
    }
    return OG_OK;
}

typedef struct backup {
    og_db *db;
    og_run_copier copier;
} backup;

static og_status fill(void *context, og_workshop *workshop, og_version *copy) {
    backup *work = context;
    work->copier.to = workshop;
    const og_snapshot snapshot = og_snapshot_take(&work->db->view);
    const og_status status = copy_snapshot(&work->copier, snapshot, copy);
    og_value_set_free(&work->copier.values);
    og_view_unref(snapshot.view);
    return status;
}

og_status og_backup(og_db *db, const char *dir, og_copy_mode mode, og_progress progress,
                    void *context) {
    OG_TRY(og_db_check(db));
    OG_TRY(og_copy_mode_check(mode));
    if (!dir || !*dir)
        return og_fail(OG_INVALID, "og_backup() needs a folder's path");
    const size_t memory_bytes = og_clamp(db->pager.budget.limit_bytes / 4, OG_MIB, 16 * OG_MIB);
    backup work = {db, {.mode = mode, .progress = progress, .context = context}};
    og_budget_charge(&db->pager.budget, memory_bytes);
    const og_status status =
        og_new_store_write(db->pager.folder.ops, dir, memory_bytes, fill, &work);
    og_budget_release(&db->pager.budget, memory_bytes);
    return status;
}
