#include "engine/memory_shares.h"

#include "engine/run/run_sharing.h"

/* A larger memtable would save few merges, and make recovery and a first cursor slow. */
#define MAX_MEMTABLE_BYTES (96 * OG_MIB)
#define MAX_SORT_BYTES (1024 * OG_MIB)
#define MAX_TXN_BYTES (1024 * OG_MIB)

/* Cursors are counted as if no two shared a page, which a small budget could not afford. */
#define EXTRA_CURSOR_BYTES (4 * OG_MIB)

static size_t limit_of(const og_db *db) {
    return db->pager.budget.limit_bytes;
}

/* Reads cannot do with less. */
static size_t cache_floor_bytes(const og_db *db) {
    return limit_of(db) / 16;
}

bool og_reclaim_memory(void *context) {
    og_db *db = context;
    og_page_cache *pages = &db->pager.cache;
    const size_t floor = cache_floor_bytes(db);
    return og_page_cache_shrink(pages, floor + og_page_cache_guide_bytes(pages)) ||
           og_row_cache_shrink(&db->caches.values) || og_row_cache_shrink(&db->caches.rows) ||
           og_page_cache_shrink(pages, floor) || og_budget_drop_mapping(&db->pager.budget, 0);
}

void og_old_view_admit(og_db *db, const og_view *view) {
    for (uint32_t i = 0; i < og_min(view->memtable_count, OG_RESIDENT_MAPPINGS); i++) {
        og_memtable *memtable = view->memtables[i];
        const size_t bytes = atomic_load(&memtable->paged_out_bytes);
        if (bytes > 0)
            og_budget_admit_mapping(&db->pager.budget, &memtable->mapping, bytes);
    }
}

static size_t subtract(size_t from, size_t amount) {
    return from > amount ? from - amount : 0;
}

/* What is free or held by caches. */
static size_t cache_room_bytes(og_db *db) {
    return subtract(limit_of(db) + atomic_load(&db->pager.cache.held_bytes) +
                        og_caches_bytes(&db->caches),
                    atomic_load(&db->pager.budget.used_bytes));
}

/* What writes may take without pushing out an index or a filter, or leaving a flush and a merge
 * without their buffers. */
static size_t spare_bytes(og_db *db) {
    const og_workshop *workshop = &db->workshop;
    const size_t job_bytes = 3 * og_job_output_bytes(workshop) + og_job_guide_bytes(workshop);
    return subtract(cache_room_bytes(db), og_page_cache_guide_bytes(&db->pager.cache) +
                                              atomic_load(&db->pager.budget.pinned_bytes) +
                                              cache_floor_bytes(db) +
                                              (1 + og_sharing_thread_count(workshop)) * job_bytes +
                                              og_job_input_bytes(workshop));
}

size_t og_memtable_max_bytes(const og_db *db) {
    return og_min(limit_of(db) / 8 * 3, MAX_MEMTABLE_BYTES);
}

size_t og_memtable_share_bytes(og_db *db, size_t replaced_bytes) {
    const size_t share = og_max((spare_bytes(db) + replaced_bytes) / 2, limit_of(db) / 8);
    return og_min(share, og_memtable_max_bytes(db));
}

size_t og_bulk_share_bytes(og_db *db) {
    return og_min(og_clamp(spare_bytes(db), limit_of(db) / 8, limit_of(db) / 4 * 3),
                  MAX_SORT_BYTES);
}

bool og_bulk_is_crowded_out(og_db *db, size_t held_bytes) {
    const size_t loads = atomic_load(&db->pager.budget.load_count);
    return held_bytes >= limit_of(db) / 32 &&
           (og_budget_is_overdrawn(&db->pager.budget) ||
            (loads > 1 && held_bytes >= limit_of(db) / 3 / loads));
}

size_t og_txn_share_bytes(const og_db *db) {
    return og_min(limit_of(db) / 4, MAX_TXN_BYTES);
}

og_status og_cursor_share_claim(og_db *db, const og_tree *tree, size_t *bytes) {
    /* The cursor has a copy of a key; so has each run's source, and a page. */
    const size_t runs = tree ? tree->run_count : 0;
    *bytes = (runs + 1) * sizeof(og_key_copy) + runs * OG_PAGE_BYTES;
    if (atomic_fetch_add(&db->pager.budget.pinned_bytes, *bytes) <=
        limit_of(db) / 4 + EXTRA_CURSOR_BYTES)
        return OG_OK;
    og_cursor_share_release(db, bytes);
    return og_fail(OG_TOO_BIG, "open cursors hold their whole share of the memory budget; close "
                               "some or raise memory_bytes");
}

void og_cursor_share_release(og_db *db, size_t *bytes) {
    if (*bytes > 0)
        atomic_fetch_sub(&db->pager.budget.pinned_bytes, *bytes);
    *bytes = 0;
}

size_t og_filter_share_bytes(og_db *db) {
    const size_t index_bytes =
        atomic_load(&db->pager.cache.rank_pages[OG_RANK_INDEX]) * OG_PAGE_BYTES;
    return og_min(limit_of(db) / 2, subtract(cache_room_bytes(db) / 4 * 3, index_bytes));
}
