#include "engine/write/churn.h"

#define LOGS_PER_STORE 48

/* Hidden rows, in thousandths of the live ones: where the delay begins, and reaches a nanosecond a
 * byte. It grows with the square. */
#define SLOWED_PERMILLE 190
#define STEP_PERMILLE 8

void og_churn_note_flush(og_db *db, const og_new_runs *runs) {
    const og_new_run *entries = runs->entries.data;
    uint64_t bytes = 0, replaced_bytes = 0;
    for (size_t i = 0; i < runs->entries.size / sizeof *entries; i++) {
        const og_run *run = entries[i].run;
        bytes += og_run_whole_bytes(run);
        if (run->tombstones < run->rows / 2)
            replaced_bytes += og_min(run->hiding_bytes, og_run_whole_bytes(run));
    }
    atomic_store(&db->workshop.is_churning, replaced_bytes > bytes / 2);
}

/* Garbage counts for less than hidden rows, since more of it is tolerated. */
static uint64_t overdue_bytes(const og_tree *tree) {
    return og_tree_dead_bytes(tree) + tree->garbage_bytes / 8 * 5;
}

void og_churn_note_version(og_db *db, const og_version *version) {
    uint64_t dead_bytes = 0;
    for (uint32_t i = 0; i < version->tree_count; i++)
        dead_bytes += og_min(overdue_bytes(version->trees[i]), version->trees[i]->bytes);
    const uint64_t live_bytes = og_max(og_version_bytes(version) - dead_bytes, OG_MIN_CHURN_BYTES);
    const bool is_on = atomic_load(&db->workshop.is_churning);
    const uint64_t permille = dead_bytes / (live_bytes / 1000);
    const uint64_t excess = is_on && permille > SLOWED_PERMILLE ? permille - SLOWED_PERMILLE : 0;
    atomic_store(&db->churn.delay_ns_per_kib,
                 og_min(excess * excess * OG_KIB / STEP_PERMILLE / STEP_PERMILLE, 64 * OG_KIB));
    atomic_store(&db->churn.max_log_bytes, is_on ? live_bytes / LOGS_PER_STORE : UINT64_MAX);
}
