#include "engine/background/filter_loader.h"

#include "engine/memory_shares.h"
#include "engine/read/lookup.h"

#define PAGES_AT_A_TIME 32

static void load_section(og_run_file *file, og_section section, const og_page_type *type) {
    og_page_cache *cache = &file->pages.pager->cache;
    for (uint32_t done = 0; done < section.count;) {
        og_page_request requests[PAGES_AT_A_TIME];
        const uint32_t count = (uint32_t)og_min(section.count - done, PAGES_AT_A_TIME);
        for (uint32_t i = 0; i < count; i++)
            requests[i] = (og_page_request){&file->pages, type, section.first + done + i, NULL};
        /* Lookups are right without a filter, and og_check() reports a damaged one. */
        if (og_pages_fetch(requests, count) != OG_OK) {
            done++;
            continue;
        }
        for (uint32_t i = 0; i < count; i++) {
            done += requests[i].page && requests[i].number == section.first + done;
            og_page_cache_unpin(cache, requests[i].page);
        }
    }
}

/* Keys are spread over a run's files, so misses in one speak for all of them. */
static bool is_wanted(const og_run *run) {
    for (uint32_t i = 0; i < run->file_count; i++)
        if (run->files[i]->has_filter_loaded || atomic_load(&run->files[i]->unfiltered_misses) >=
                                                    og_misses_to_want_filter(run->files[i]))
            return true;
    return false;
}

static void load_run(og_db *db, const og_run *run, size_t *room_pages) {
    for (uint32_t i = 0; i < run->file_count && !atomic_load(&db->keeper.is_stopping); i++) {
        og_run_file *file = run->files[i];
        const og_run_file_info *info = &file->info;
        const uint32_t pages = info->filter.count + info->directory.count;
        const bool fits = pages <= *room_pages;
        *room_pages -= og_min(pages, *room_pages);
        if (fits && (!file->has_filter_loaded || atomic_load(&file->unfiltered_misses) > 0)) {
            load_section(file, info->directory, &og_directory_page_type);
            load_section(file, info->filter, &og_filter_page_type);
            atomic_store(&file->unfiltered_misses, 0);
        } else if (!fits && file->has_filter_loaded) {
            og_page_cache_forget(&db->pager.cache, file->pages.first_page_id + info->filter.first,
                                 pages);
        }
        file->has_filter_loaded = fits;
    }
}

void og_filters_load(og_db *db) {
    og_version *version = og_db_version(db);
    size_t room_pages = og_filter_share_bytes(db) / OG_PAGE_BYTES;
    for (uint32_t depth = 0, deepest = 1; depth < deepest; depth++) {
        for (uint32_t i = 0; i < version->tree_count; i++) {
            const og_tree *tree = version->trees[i];
            deepest = (uint32_t)og_max(deepest, tree->run_count);
            if (depth < tree->run_count && is_wanted(tree->runs[depth]))
                load_run(db, tree->runs[depth], &room_pages);
        }
    }
    og_version_unref(version);
}
