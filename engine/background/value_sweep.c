#include "engine/background/value_sweep.h"

#include "engine/run/workshop.h"

#include <stdlib.h>

#define TIDY_FILES 4

/* Emptied files go only as the merge ends, so one merge moves about this share of a space. */
#define MOVED_SHARE 32

uint64_t og_tree_tolerated_garbage_bytes(const og_tree *tree, bool is_disk_full) {
    return (tree->bytes - tree->garbage_bytes) / (is_disk_full ? 16 : 4);
}

static bool has_old_garbage(const og_value_use *use, og_merge_terms terms) {
    return og_garbage_bytes(use) > 0 && use->file->info.number < terms.next_file_number;
}

bool og_tree_has_old_garbage(const og_tree *tree, og_merge_terms terms) {
    for (size_t i = 0; i < tree->values.count; i++)
        if (has_old_garbage(&tree->values.uses[i], terms))
            return true;
    return false;
}

uint64_t og_sweep_wanted_bytes(const og_tree *tree, const og_merge_plan *plan,
                               og_merge_terms terms) {
    return og_max(og_max(terms.file_bytes, tree->bytes / MOVED_SHARE), plan->cost_bytes);
}

typedef struct choice {
    og_value_use *candidates;
    size_t count;
    uint64_t moved_bytes, wanted_bytes, room_bytes;
    og_sweep *chosen;
} choice;

static int order_of(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int compare_live_shares(const void *left, const void *right) {
    const og_value_use *a = left, *b = right;
    return order_of(a->live_bytes * b->file->info.value_bytes,
                    b->live_bytes * a->file->info.value_bytes);
}

static int compare_live_bytes(const void *left, const void *right) {
    return order_of(((const og_value_use *)left)->live_bytes,
                    ((const og_value_use *)right)->live_bytes);
}

static bool can_take(const choice *work, const og_value_use *use) {
    return work->moved_bytes < work->wanted_bytes &&
           work->moved_bytes + use->live_bytes <= work->room_bytes &&
           !og_value_set_find(&work->chosen->wasteful, &use->file->info);
}

static og_status take(choice *work, const og_value_use *use, og_value_set *set) {
    work->moved_bytes += use->live_bytes;
    return og_value_set_add(set, use->file, use->live_bytes);
}

/* The emptiest first. Rows are rewritten too, so a sweep gets well below what is tolerated. */
static og_status take_garbage(choice *work, const og_tree *tree, const og_merge_plan *plan,
                              og_merge_terms terms) {
    const uint64_t tolerated = og_tree_tolerated_garbage_bytes(tree, terms.is_disk_full);
    const uint64_t goal = tolerated - og_min(tolerated, tree->row_bytes / 4);
    uint64_t garbage = plan->count == tree->run_count ? tree->garbage_bytes : 0;
    qsort(work->candidates, work->count, sizeof *work->candidates, compare_live_shares);
    for (const og_value_use *use = work->candidates; use < work->candidates + work->count; use++) {
        const bool is_due = terms.goal == OG_GOAL_COMPACT
                                ? has_old_garbage(use, terms)
                                : og_garbage_bytes(use) > (garbage > goal ? 0 : use->live_bytes);
        if (is_due && can_take(work, use)) {
            garbage -= og_min(garbage, og_garbage_bytes(use));
            OG_TRY(take(work, use, &work->chosen->wasteful));
        }
    }
    return OG_OK;
}

/* Small files are gathered, but none before the smaller ones come to half its size. */
static og_status take_scraps(choice *work, uint64_t scrap_bytes) {
    qsort(work->candidates, work->count, sizeof *work->candidates, compare_live_bytes);
    size_t end = 0;
    uint64_t smaller_bytes = 0;
    for (size_t i = 0; i < work->count && work->candidates[i].live_bytes < scrap_bytes; i++) {
        if (i + 1 >= TIDY_FILES && work->candidates[i].live_bytes <= 2 * smaller_bytes)
            end = i + 1;
        smaller_bytes += work->candidates[i].live_bytes;
    }
    for (const og_value_use *use = work->candidates; use < work->candidates + end; use++)
        if (can_take(work, use))
            OG_TRY(take(work, use, &work->chosen->scraps));
    return OG_OK;
}

og_status og_sweep_choose(const og_tree *tree, const og_merge_plan *plan, og_merge_terms terms,
                          uint64_t room_bytes, og_sweep *chosen, uint64_t *moved_bytes) {
    og_run *const *runs = og_merge_plan_runs(plan, tree);
    og_value_set used = {0};
    og_status status = OG_OK;
    for (uint32_t i = 0; status == OG_OK && !plan->is_join && i < plan->count; i++)
        status = og_value_set_add_all(&used, &runs[i]->values);
    for (size_t i = 0; i < used.count; i++) /* an unfinished merge may have left others using it */
        used.uses[i].live_bytes =
            og_value_set_find(&tree->values, &used.uses[i].file->info)->live_bytes;

    choice work = {.candidates = used.uses,
                   .count = used.count,
                   .wanted_bytes = og_sweep_wanted_bytes(tree, plan, terms),
                   .room_bytes = room_bytes,
                   .chosen = chosen};
    if (status == OG_OK && work.count > 0)
        status = take_garbage(&work, tree, plan, terms);
    if (status == OG_OK && work.count > 0)
        status = take_scraps(&work, og_scrap_bytes(terms.file_bytes));
    og_value_set_free(&used);
    *moved_bytes = work.moved_bytes;
    return status;
}

void og_sweep_free(og_sweep *sweep) {
    og_value_set_free(&sweep->wasteful);
    og_value_set_free(&sweep->scraps);
}
