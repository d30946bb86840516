#include "engine/background/merge_room.h"

#include "engine/run/run_source.h"

bool og_merge_plan_fit(og_merge_plan *plan, const og_tree *tree, uint64_t file_bytes,
                       og_merge_room room) {
    if (plan->is_join)
        return true;
    /* What is left of all the runs may be less than their files. */
    if (plan->count == tree->run_count &&
        plan->cost_bytes <
            room.spare_bytes + (tree->values.count > 0 ? 0 : og_tree_dead_bytes(tree)))
        return true;
    og_run *const *runs = og_merge_plan_runs(plan, tree);
    /* More than two runs can do with less, so they leave room for a flush that comes meanwhile. */
    while (
        og_merge_need_bytes(runs, plan->count, file_bytes) >
        (plan->count > 2 && !plan->is_sweep ? room.spare_bytes / 8 * 7 : room.borrowable_bytes)) {
        if (plan->count <= 2 || plan->is_sweep)
            return false;
        plan->count--;
        plan->older_count++;
    }
    return true;
}

uint64_t og_sweep_room_bytes(const og_merge_plan *plan, const og_tree *tree, uint64_t file_bytes,
                             og_merge_room room) {
    const uint64_t bytes = plan->is_sweep ? room.borrowable_bytes / 8 * 7 : room.spare_bytes / 2;
    return bytes - og_min(bytes, og_merge_need_bytes(og_merge_plan_runs(plan, tree), plan->count,
                                                     file_bytes));
}

static og_status list_uncovered(const og_run *run, og_source *eraser, og_file_list *files) {
    for (uint32_t i = 0; i < run->file_count; i++) {
        const og_slice first = og_run_first_key_of(run, i);
        og_span span = {0};
        const og_status found = eraser->ops->find_erasure(eraser, first, OG_FORWARD, &span);
        if (found != OG_OK && found != OG_NOT_FOUND)
            return found;
        if (found == OG_NOT_FOUND || og_key_compare(span.from, first) > 0 ||
            og_bound_compare(run->files[i]->info.last_key, span.to) >= 0)
            OG_TRY(og_file_list_add(files, run->files[i]));
    }
    return OG_OK;
}

static og_status prune_run(og_run **run, og_source *eraser, uint64_t *freed_bytes) {
    const uint64_t bytes = og_run_whole_bytes(*run);
    og_run_parts parts = og_run_parts_of(*run);
    og_file_list files = {0};
    og_status status = list_uncovered(*run, eraser, &files);
    parts.files = files.files;
    parts.file_count = files.count;
    if (status == OG_OK)
        status = og_run_remake(run, &parts);
    og_file_list_free(&files);
    *freed_bytes += bytes - (*run ? og_run_whole_bytes(*run) : 0);
    return status;
}

/* Prunes the runs after the first by the first's erasures. */
static og_status prune_below(og_run **runs, size_t count, bool *has_pruned) {
    og_source *eraser = NULL;
    uint64_t freed_bytes = 0;
    og_status status = og_run_source_open(runs[0], 0, &eraser);
    for (size_t i = 1; status == OG_OK && i < count; i++)
        if (runs[i])
            status = prune_run(&runs[i], eraser, &freed_bytes);
    if (eraser)
        eraser->ops->close(eraser);
    OG_TRY(status);
    *has_pruned |= freed_bytes > 0;
    og_run_parts parts = og_run_parts_of(runs[0]);
    parts.hiding_bytes -= og_min(parts.hiding_bytes, freed_bytes);
    return og_run_remake(&runs[0], &parts);
}

og_status og_tree_prune(const og_tree *tree, og_run **runs, bool *has_pruned) {
    *has_pruned = false;
    for (uint32_t i = 0; i < tree->run_count; i++)
        runs[i] = og_run_ref(tree->runs[i]);
    for (uint32_t i = 0; i < tree->run_count; i++)
        if (runs[i] && runs[i]->erasures)
            OG_TRY(prune_below(runs + i, tree->run_count - i, has_pruned));
    return OG_OK;
}
