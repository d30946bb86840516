#include "engine/background/merge_policy.h"

#include "engine/background/value_sweep.h"
#include "engine/run/workshop.h"

#define MERGE_NS_PER_BYTE 2
#define MERGE_FIXED_NS 4000000 /* its syncs */
#define TIDY_RUNS 4

static bool is_overlapped(const og_tree *tree, const og_run_file *file) {
    const og_slice first = file->info.first_key, last = file->info.last_key;
    for (uint32_t i = 0; i + 1 < tree->run_count; i++) {
        const og_run *run = tree->runs[i];
        if (og_run_overlaps(run, first, last))
            return true;
        const og_span erased = run->erasures ? og_run_erased_extent(run) : (og_span){0};
        if (og_key_compare(erased.from, last) <= 0 && og_bound_compare(first, erased.to) < 0)
            return true;
    }
    return false;
}

/* Merging everything leaves alone the files of the last run that nothing overlaps. */
static og_merge_plan plan_all(const og_tree *tree) {
    const og_run *last = tree->runs[tree->run_count - 1];
    og_merge_plan plan = {
        .count = tree->run_count, .cost_bytes = tree->row_bytes, .repays_waste = true};
    for (uint32_t i = 0; i < last->file_count; i++)
        if (og_large_values_are_listed(&last->files[i]->info.large) &&
            !is_overlapped(tree, last->files[i]))
            plan.cost_bytes -= og_run_file_bytes(last->files[i]);
    return plan;
}

/* The runs from `start` on that are not much larger than the largest before them. */
static og_merge_plan plan_tier(const og_tree *tree, uint32_t start, uint32_t end) {
    og_merge_plan plan = {0};
    for (uint64_t largest = 0; start + plan.count < end; plan.count++) {
        const uint64_t bytes = tree->runs[start + plan.count]->bytes;
        if (plan.count > 0 && bytes > largest * 5 / 2)
            break;
        largest = og_max(largest, bytes);
        plan.cost_bytes += bytes;
    }
    plan.older_count = tree->run_count - start - plan.count;
    return plan;
}

og_merge_plan og_merge_plan_thinning(const og_tree *tree, uint32_t count) {
    og_merge_plan best = {.older_count = tree->run_count - 2,
                          .count = 2,
                          .cost_bytes = tree->runs[0]->bytes + tree->runs[1]->bytes};
    bool is_tier = false;
    for (uint32_t start = 0; start < count;) {
        const og_merge_plan tier = plan_tier(tree, start, count);
        if (tier.count >= 2 &&
            (!is_tier || tier.cost_bytes / (tier.count - 1) < best.cost_bytes / (best.count - 1))) {
            best = tier;
            is_tier = true;
        }
        start += tier.count;
    }
    return best;
}

static bool can_join(const og_run *newer, const og_run *older, uint64_t scrap_bytes) {
    if (newer->bytes < scrap_bytes * newer->file_count || newer->erasures || newer->has_floor ||
        older->has_floor || newer->tombstones > 0)
        return false;
    for (uint32_t i = 0; i < newer->file_count; i++)
        if (og_run_overlaps(older, newer->files[i]->info.first_key, newer->files[i]->info.last_key))
            return false;
    return true;
}

static bool plan_cheap(const og_tree *tree, og_merge_terms terms, og_merge_plan *plan) {
    for (uint32_t i = tree->run_count - 1; i > 0; i--) {
        *plan =
            (og_merge_plan){.older_count = tree->run_count - i - 1, .count = 2, .is_join = true};
        if (can_join(tree->runs[i - 1], tree->runs[i], og_scrap_bytes(terms.file_bytes)))
            return true;
    }
    for (uint32_t start = 0; start < tree->run_count; start += plan->count) {
        *plan = plan_tier(tree, start, tree->run_count);
        if (plan->count >= TIDY_RUNS && plan->cost_bytes <= terms.small_bytes)
            return true;
    }
    return false;
}

uint64_t og_tree_dead_bytes(const og_tree *tree) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < tree->run_count; i++) {
        const og_run *run = tree->runs[i];
        bytes += run->hiding_bytes + run->tombstones * (run->bytes / og_max(run->rows, 1));
        if (run->has_floor) /* left by a merge that was cut short */
            bytes += og_run_file_bytes(run->files[0]) / 2;
    }
    return bytes;
}

/* On a full disk even the pages that every file has are worth saving. Merges that failed there have
 * also lost count of what the upper runs hide, so a share of their size stands in for it. */
static bool is_worth_its_room(const og_tree *tree, uint64_t cost_bytes, bool is_disk_full) {
    const uint64_t dead_bytes = og_tree_dead_bytes(tree);
    if (!is_disk_full)
        return dead_bytes > cost_bytes / 6;
    const uint64_t upper_bytes = tree->row_bytes - tree->runs[tree->run_count - 1]->bytes;
    return og_max(dead_bytes, upper_bytes / 4) + (tree->run_count - 1) * OG_MIN_RUN_FILE_BYTES / 2 >
           cost_bytes / 64;
}

/* As with renting skis: merge once reads have lost as much time as the merge will take. */
static bool is_repaid(uint64_t wasted_ns, uint64_t cost_bytes) {
    return wasted_ns >= cost_bytes * MERGE_NS_PER_BYTE + MERGE_FIXED_NS;
}

static bool is_compressed_as_wanted(const og_tree *tree, const og_run *run) {
    for (uint32_t i = 0; i < run->file_count; i++)
        if (og_run_file_is_packed(run->files[i]) != (tree->space.compression == OG_COMPRESSION_LZ4))
            return false;
    return true;
}

static bool plan_for_rows(const og_tree *tree, og_merge_terms terms, og_merge_plan *plan) {
    const uint32_t count = tree->run_count;
    const og_run *last = tree->runs[count - 1];
    const uint64_t upper_bytes = tree->row_bytes - last->bytes;
    if (count == 1 && last->tombstones == 0 && !last->erasures && !last->has_floor &&
        (terms.goal != OG_GOAL_COMPACT || is_compressed_as_wanted(tree, last)))
        return false;
    if (terms.goal == OG_GOAL_DUE && plan_cheap(tree, terms, plan))
        return true;

    *plan = plan_all(tree);
    if (terms.goal != OG_GOAL_DUE)
        return terms.goal == OG_GOAL_COMPACT || upper_bytes > tree->row_bytes / 4;
    if (is_worth_its_room(tree, plan->cost_bytes, terms.is_disk_full) ||
        is_repaid(terms.wasted_ns, plan->cost_bytes))
        return true;

    *plan = (og_merge_plan){
        .older_count = 1, .count = count - 1, .cost_bytes = upper_bytes, .repays_waste = true};
    if (count > 2 && upper_bytes < tree->row_bytes / 2 &&
        is_repaid(terms.wasted_ns / (count - 1) * (count - 2), upper_bytes))
        return true;
    if (count < OG_CROWDED_RUNS)
        return false;
    *plan = og_merge_plan_thinning(tree, count);
    return true;
}

bool og_merge_plan_for(const og_tree *tree, og_merge_terms terms, og_merge_plan *plan) {
    if (tree->run_count == 0)
        return false;
    if (!terms.only_sweeps && plan_for_rows(tree, terms, plan))
        return true;
    *plan = plan_all(tree);
    plan->is_sweep = true;
    return terms.goal == OG_GOAL_COMPACT
               ? og_tree_has_old_garbage(tree, terms)
               : tree->garbage_bytes > og_tree_tolerated_garbage_bytes(tree, terms.is_disk_full);
}
