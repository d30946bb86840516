/* What a store holds and what its handle has done, from memory and the index alone. */
#include "engine/db.h"
#include "engine/format.h"
#include "engine/memtable/memtable_source.h"

static const og_span everything = {{NULL, 0}, {NULL, SIZE_MAX}};

static void add_file(og_stats *stats, const og_run_file *file) {
    const og_run_file_info *info = &file->info;
    stats->files++;
    stats->data_pages += og_run_file_data_pages(file);
    stats->index_bytes += (info->index.count + (uint64_t)info->packing.map.count) * OG_PAGE_BYTES;
    stats->filter_bytes += (info->filter.count + (uint64_t)info->directory.count) * OG_PAGE_BYTES;
}

static og_status add_space(og_stats *stats, og_snapshot snapshot, const og_tree *tree) {
    stats->runs += tree->run_count;
    stats->disk_bytes += tree->bytes;
    stats->files += tree->values.count;
    for (uint32_t i = 0; i < tree->run_count; i++) {
        const og_run *run = tree->runs[i];
        stats->rows += run->rows - run->tombstones;
        stats->rows_exact &= i == 0 && !run->has_floor;
        for (uint32_t file = 0; file < run->file_count; file++)
            add_file(stats, run->files[file]);
        if (run->erasures)
            add_file(stats, run->erasures);
    }
    for (uint32_t i = 0; i < snapshot.view->memtable_count; i++) {
        og_memtable *memtable = snapshot.view->memtables[i];
        uint64_t rows = 0, bytes = 0;
        if (snapshot.view->version->next_space_id == 1) /* all its keys are this space's */
            rows = atomic_load(&memtable->key_count);
        else
            OG_TRY(og_memtable_estimate(memtable, tree->space.id, everything, &rows, &bytes));
        stats->rows += rows;
        stats->rows_exact &= rows == 0 && atomic_load(&memtable->newest_erasure) == 0;
    }
    return OG_OK;
}

static void add_size_of(og_stats *stats, og_folder *folder, const char *name, og_file_mode mode) {
    og_file file;
    uint64_t size = 0;
    if (og_file_open(&file, folder, name, mode) == OG_OK && og_file_size(&file, &size) == OG_OK)
        stats->disk_bytes += size;
    og_file_close(&file);
}

static void add_logs_and_manifest(og_stats *stats, og_folder *folder, const og_version *version) {
    for (uint64_t i = 0; i < 2; i++)
        add_size_of(stats, folder, og_file_name_of(OG_KIND_LOG, version->log.number + i).text,
                    OG_FILE_READ);
    add_size_of(stats, folder, OG_MANIFEST_NAME, OG_FILE_READ);
    add_size_of(stats, folder, og_file_name_of(OG_KIND_MANIFEST_COPY, version->number).text,
                OG_FILE_READ);
    add_size_of(stats, folder, OG_RESERVE_NAME, OG_FILE_READ);
}

/* Only opening a file as for pages finds out whether the file system takes direct I/O. */
static bool has_direct_io(og_folder *folder) {
    og_file file;
    if (atomic_load(&folder->direct_io) &&
        og_file_open(&file, folder, OG_MANIFEST_NAME, OG_FILE_READ_PAGES) == OG_OK)
        og_file_close(&file);
    return atomic_load(&folder->direct_io);
}

static void add_handle(og_stats *stats, og_db *db, const og_view *view) {
    og_pager *pager = &db->pager;
    const og_io_counters *counters = &pager->folder.counters;
    stats->memory_budget_bytes = pager->budget.limit_bytes;
    stats->memory_used_bytes = atomic_load(&pager->budget.used_bytes);
    for (uint32_t i = 0; i < view->memtable_count; i++)
        stats->memtable_bytes += og_memtable_bytes(view->memtables[i]);
    stats->page_cache_bytes = atomic_load(&pager->cache.held_bytes);
    stats->row_cache_bytes = og_caches_bytes(&db->caches);
    stats->direct_io = has_direct_io(&pager->folder);
    stats->io_uring = og_pager_has_queues(pager);
    stats->read_requests = atomic_load(&counters->read_requests);
    stats->read_bytes = atomic_load(&counters->read_bytes);
    stats->write_requests = atomic_load(&counters->write_requests);
    stats->written_bytes = atomic_load(&counters->written_bytes);
    stats->syncs = atomic_load(&counters->syncs);
    stats->row_cache_hits =
        atomic_load(&db->caches.rows.hits) + atomic_load(&db->caches.values.hits);
    stats->merge_rows = atomic_load(&db->merge_rows);
    stats->merge_rows_done = og_min(atomic_load(&db->merge_rows_done), stats->merge_rows);
    stats->flushes = atomic_load(&db->flush_count);
    stats->merges = atomic_load(&db->merge_count);
}

static og_status add_spaces(og_stats *stats, og_db *db, const og_space *only,
                            og_snapshot snapshot) {
    const og_version *version = snapshot.view->version;
    if (only) {
        const og_tree *tree = NULL;
        OG_TRY(og_snapshot_tree(snapshot, only->id, &tree));
        return tree ? add_space(stats, snapshot, tree) : OG_OK;
    }
    for (uint32_t i = 0; i < version->tree_count; i++)
        OG_TRY(add_space(stats, snapshot, version->trees[i]));
    add_logs_and_manifest(stats, &db->pager.folder, version);
    return OG_OK;
}

static og_status gather(og_db *db, const og_space *only, og_stats *stats, size_t stats_bytes) {
    if (!stats)
        return og_fail(OG_INVALID, "there is nowhere to put the statistics");
    og_stats all = {.rows_exact = true};
    const og_snapshot snapshot = og_snapshot_take(&db->view);
    const og_status status = add_spaces(&all, db, only, snapshot);
    add_handle(&all, db, snapshot.view);
    og_view_unref(snapshot.view);
    memset(stats, 0, stats_bytes);
    memcpy(stats, &all, og_min(stats_bytes, sizeof all));
    return status;
}

og_status og_stat(og_db *db, og_stats *stats, size_t stats_bytes) {
    OG_TRY(og_db_check(db));
    return gather(db, NULL, stats, stats_bytes);
}

og_status og_space_stat(og_space *space, og_stats *stats, size_t stats_bytes) {
    OG_TRY(og_space_check(space));
    return gather(space->db, space, stats, stats_bytes);
}

static og_status estimate(og_snapshot snapshot, uint32_t space_id, og_span span, uint64_t *rows,
                          uint64_t *bytes) {
    const og_tree *tree = NULL;
    OG_TRY(og_snapshot_tree(snapshot, space_id, &tree));
    for (uint32_t i = 0; i < snapshot.view->memtable_count; i++)
        OG_TRY(og_memtable_estimate(snapshot.view->memtables[i], space_id, span, rows, bytes));
    og_estimate sum = {0};
    for (uint32_t i = 0; tree && i < tree->run_count; i++)
        OG_TRY(og_run_estimate(tree->runs[i], span, &sum));
    *rows += sum.rows;
    *bytes += sum.bytes + sum.large_bytes;
    return OG_OK;
}

og_status og_estimate_range(og_space *space, og_slice from, og_slice to, uint64_t *rows,
                            uint64_t *bytes) {
    const og_span span = {from, to};
    OG_TRY(og_space_check(space));
    OG_TRY(og_span_check(span));
    uint64_t found_rows = 0, found_bytes = 0;
    const og_snapshot snapshot = og_snapshot_take(&space->db->view);
    const og_status status = estimate(snapshot, space->id, span, &found_rows, &found_bytes);
    og_view_unref(snapshot.view);
    if (rows)
        *rows = found_rows;
    if (bytes)
        *bytes = found_bytes;
    return status;
}
