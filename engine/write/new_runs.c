#include "engine/write/new_runs.h"

#include "engine/read/find.h"
#include "engine/run/data_page.h"
#include "engine/run/run_source.h"
#include "pager/epoch.h"
#include "pager/page_reader.h"

#define SAMPLED_ROWS 24
#define SAMPLED_ERASURES 64

/* The bytes that the rows of one page hide, judged by one of them. */
static og_status weigh_page(og_db *db, const og_tree *tree, og_run_file *file, uint32_t number,
                            uint64_t *bytes) {
    const uint8_t *pinned = NULL;
    OG_TRY(og_any_page_pin(&file->pages, &og_data_page_type, number, &pinned));
    const og_data_page page = og_data_page_of(pinned);
    og_key_copy key;
    og_row row;
    og_data_page_read(&page, (file->info.id + number) % page.count, key.bytes, &row);
    og_page_cache_unpin(&db->pager.cache, pinned);

    og_lookup lookup;
    og_lookup_init(&lookup, row.key, NULL, true);
    lookup.tree = tree;
    og_epoch_reader *reader = og_epoch_enter();
    og_lookup_advance(&lookup);
    og_epoch_leave(reader);
    og_lookups_finish(&db->caches.rows, &lookup, 1);
    if (lookup.status == OG_OK)
        *bytes += page.count * (row.key.size + lookup.value_bytes) * og_run_file_data_pages(file) /
                  file->info.data.count;
    return lookup.status == OG_NOT_FOUND ? OG_OK : lookup.status;
}

static og_status weigh_rows(og_db *db, const og_tree *tree, const og_run *run, uint64_t *bytes) {
    uint64_t pages = 0, sampled_bytes = 0, passed = 0;
    for (uint32_t i = 0; i < run->file_count; i++)
        pages += run->files[i]->info.data.count;
    const uint64_t samples = og_min(pages, SAMPLED_ROWS);
    og_run_file *const *file = run->files;
    for (uint64_t i = 0; i < samples; i++) {
        const uint64_t page = (2 * i + 1) * pages / (2 * samples);
        for (; page >= passed + (*file)->info.data.count; file++)
            passed += (*file)->info.data.count;
        OG_TRY(weigh_page(db, tree, *file, (*file)->info.data.first + (uint32_t)(page - passed),
                          &sampled_bytes));
    }
    *bytes += sampled_bytes / og_max(samples, 1) * pages;
    return OG_OK;
}

static og_status weigh_erasures(const og_tree *tree, const og_run *run, og_source *source,
                                uint64_t *bytes) {
    const uint64_t count = og_divide_up(run->erasures->info.rows, 2);
    const uint64_t stride = og_divide_up(count, SAMPLED_ERASURES);
    og_estimate sampled = {0};
    og_key_copy key = {0};
    for (uint64_t i = 0; i < count; i++) {
        og_span span;
        OG_TRY(source->ops->find_erasure(source, og_key_copy_get(&key), OG_FORWARD, &span));
        for (uint32_t older = 0; i % stride == 0 && older < tree->run_count; older++)
            OG_TRY(og_run_estimate(tree->runs[older], span, &sampled));
        og_key_copy_set(&key, span.to);
    }
    *bytes += (sampled.bytes + sampled.large_bytes) * stride;
    return OG_OK;
}

og_status og_run_weigh(og_db *db, const og_tree *tree, og_run **run) {
    if (!*run || !tree || tree->run_count == 0)
        return OG_OK;
    /* Only the timing of merges rests on this, so damage in an older run need not stop a flush. */
    og_run_parts parts = og_run_parts_of(*run);
    og_source *source = NULL;
    (void)weigh_rows(db, tree, *run, &parts.hiding_bytes);
    if (parts.erasures && og_run_source_open(*run, 0, &source) == OG_OK) {
        (void)weigh_erasures(tree, *run, source, &parts.hiding_bytes);
        source->ops->close(source);
    }
    return og_run_remake(run, &parts);
}

og_status og_new_runs_write(og_new_runs *runs, og_db *db, const og_version *version,
                            og_memtable *memtable, bool is_next) {
    for (uint32_t i = 0; i < version->tree_count; i++) {
        const og_tree *tree = version->trees[i];
        og_run_writer writer = {
            .workshop = &db->workshop,
            .file_bytes = og_file_target_bytes(&db->workshop, tree->bytes),
            .is_last = is_next && tree->run_count == 0,
            .helper_count = runs->helper_count,
            .has_small_filter = tree->run_count == 0,
            .kept_log = tree->space.id == runs->kept_log.space_id ? runs->kept_log.file : NULL,
            .is_packed = tree->space.compression == OG_COMPRESSION_LZ4};
        og_new_run added = {.space_id = tree->space.id};
        og_status status = og_memtable_write_run(memtable, og_memtable_mark(memtable),
                                                 added.space_id, &writer, &added.run);
        if (status == OG_OK)
            status = og_run_weigh(db, tree, &added.run);
        if (status == OG_OK && added.run)
            status = og_buffer_append(&runs->entries, og_slice_of(&added, sizeof added));
        if (status != OG_OK) {
            og_run_unref(added.run);
            return status;
        }
    }
    return OG_OK;
}

og_status og_new_runs_add_to(void *context, og_version *draft) {
    const og_new_runs *runs = context;
    const og_new_run *entries = runs->entries.data;
    for (size_t i = 0; i < runs->entries.size / sizeof *entries; i++) {
        const og_tree *tree = og_version_find(draft, entries[i].space_id);
        if (tree)
            OG_TRY(og_version_edit(draft, tree->space,
                                   (og_splice){.runs = &entries[i].run, .added = 1}));
    }
    return OG_OK;
}

void og_new_runs_free(og_new_runs *runs) {
    const og_new_run *entries = runs->entries.data;
    for (size_t i = 0; i < runs->entries.size / sizeof *entries; i++)
        og_run_unref(entries[i].run);
    og_buffer_free(&runs->entries);
    og_run_file_unref(runs->kept_log.file);
    runs->kept_log.file = NULL;
}
