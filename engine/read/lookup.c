#include "engine/read/lookup.h"

#include "engine/run/data_page.h"
#include "index/filter/filter.h"

/* How often a file whose filter did not fit asks again. */
#define MISSES_BETWEEN_REQUESTS 4096

static inline bool is_in_last_run(const og_lookup *lookup) {
    return lookup->position / 2 + 1 == lookup->tree->run_count;
}

static inline og_lookup_stage pick_file(og_lookup *lookup) {
    for (; lookup->position < 2 * lookup->tree->run_count; lookup->position++) {
        const og_run *run = lookup->tree->runs[lookup->position / 2];
        const bool wants_erasures = lookup->position % 2 == 1;
        lookup->file = wants_erasures ? run->erasures : og_run_file_for(run, lookup->key);
        if (!lookup->file)
            continue;
        lookup->number = og_section_root(lookup->file->info.index);
        lookup->filter = wants_erasures ? OG_FILTER_PASSED : OG_FILTER_PUT_OFF;
        return wants_erasures || (is_in_last_run(lookup) && !lookup->expects_absence)
                   ? OG_STAGE_DESCEND
                   : OG_STAGE_FIND_FILTER;
    }
    return og_lookup_end(lookup, OG_NOT_FOUND);
}

static inline og_lookup_stage leave_file(og_lookup *lookup) {
    if (OG_UNLIKELY(lookup->filter == OG_FILTER_ABSENT)) {
        const uint32_t misses = atomic_fetch_add(&lookup->file->unfiltered_misses, 1) + 1;
        lookup->wants_filter |=
            misses % MISSES_BETWEEN_REQUESTS == og_misses_to_want_filter(lookup->file);
    }
    if (is_in_last_run(lookup)) {
        lookup->missed_last_run = true;
        return og_lookup_end(lookup, OG_NOT_FOUND);
    }
    lookup->extra_files++;
    lookup->position++;
    return OG_STAGE_PICK_FILE;
}

/* A filter that is not in memory is skipped: reading it would cost as much as the page. */
static inline og_lookup_stage find_filter(og_lookup *lookup) {
    const og_run_file *file = lookup->file;
    uint32_t number = og_section_root(file->info.directory);
    const uint8_t *page = og_paged_file_find(&file->pages, number);
    for (bool is_target = false; page && !is_target;) {
        if (!og_index_follow(page, lookup->key, file->info.directory, file->info.filter, &number,
                             &is_target))
            return og_lookup_end(lookup, og_fail_index_page(file, number));
        page = og_paged_file_find(&file->pages, number);
    }
    lookup->page = page;
    lookup->filter = page ? OG_FILTER_PASSED : OG_FILTER_ABSENT;
    __builtin_prefetch(page);
    return OG_STAGE_PROBE_FILTER;
}

static inline og_lookup_stage probe_filter(og_lookup *lookup) {
    if (lookup->page && !og_filter_page_may_contain(lookup->page, lookup->key, lookup->hash))
        return leave_file(lookup);
    return lookup->number == og_section_root(lookup->file->info.index) ? OG_STAGE_DESCEND
                                                                       : OG_STAGE_FIND_PAGE;
}

static inline const uint8_t *take_page(og_lookup *lookup) {
    const uint8_t *fetched = lookup->fetched;
    lookup->fetched = NULL;
    return OG_UNLIKELY(fetched != NULL) ? fetched
                                        : og_paged_file_find(&lookup->file->pages, lookup->number);
}

/* How much of its data page a lookup asks for. One that is alone has nothing else to do, and the
 * whole page comes sooner than the heads and then the row. One that takes turns leaves the others
 * their share of memory's bandwidth: it asks for what a search of the file's average page reads. */
static inline size_t lines_to_prefetch(const og_lookup *lookup, bool is_alone) {
    if (is_alone)
        return OG_PAGE_LINES;
    const size_t rows = lookup->file->info.rows / lookup->file->info.data.count;
    const size_t bytes =
        OG_DATA_HEADER_BYTES + lookup->key.size + rows * (OG_HEAD_BYTES + OG_START_BYTES);
    return og_min(bytes / OG_CACHE_LINE_BYTES + 1, OG_PAGE_LINES);
}

static inline og_lookup_stage descend(og_lookup *lookup, bool is_alone) {
    const og_run_file *file = lookup->file;
    for (bool is_target = false; !is_target;) {
        const uint8_t *page = take_page(lookup);
        if (OG_UNLIKELY(!page))
            return OG_STAGE_NEED_INDEX;
        if (!og_index_follow(page, lookup->key, file->info.index, file->info.data, &lookup->number,
                             &is_target))
            return og_lookup_end(lookup, og_fail_index_page(file, lookup->number));
    }
    og_page_cache_prefetch(&file->pages.pager->cache, file->pages.first_page_id + lookup->number,
                           lines_to_prefetch(lookup, is_alone));
    return OG_STAGE_FIND_PAGE;
}

static inline og_lookup_stage find_page(og_lookup *lookup) {
    lookup->page = take_page(lookup);
    if (OG_LIKELY(lookup->page != NULL))
        return OG_STAGE_SEARCH_PAGE;
    return lookup->filter == OG_FILTER_PUT_OFF ? OG_STAGE_FIND_FILTER : OG_STAGE_NEED_DATA;
}

static inline og_lookup_stage search_erasures(og_lookup *lookup, const og_data_page *page) {
    bool equal = false;
    const uint32_t not_above = og_data_page_search(page, lookup->key, &equal) + equal;
    const bool covered = not_above > 0 ? og_data_page_row(page, not_above - 1).kind == OG_ROW_VALUE
                                       : og_data_page_row(page, 0).kind == OG_ROW_DELETED;
    return covered ? og_lookup_end(lookup, OG_NOT_FOUND) : leave_file(lookup);
}

static inline og_lookup_stage try_slot(og_lookup *lookup, const og_data_page *page, uint32_t slot) {
    lookup->slot = slot;
    if (slot == page->count)
        return leave_file(lookup);
    const size_t start = og_data_page_start(page, slot), end = og_data_page_start(page, slot + 1);
    __builtin_prefetch(page->bytes + start);
    __builtin_prefetch(page->bytes + (start + end) / 2);
    __builtin_prefetch(page->bytes + end - 1);
    return OG_STAGE_MATCH_ROW;
}

static inline og_lookup_stage search_page(og_lookup *lookup) {
    const og_data_page page = og_data_page_of(lookup->page);
    if (OG_UNLIKELY(lookup->position % 2 == 1))
        return search_erasures(lookup, &page);
    return try_slot(lookup, &page, og_data_page_candidate(&page, lookup->key, lookup->hash));
}

static inline og_lookup_stage match_row(og_lookup *lookup) {
    const og_data_page page = og_data_page_of(lookup->page);
    const og_stored_row row = og_data_page_row(&page, lookup->slot);
    if (og_data_page_holds(&page, &row, lookup->key))
        return og_lookup_accept(lookup, row.kind, row.value,
                                &lookup->tree->runs[lookup->position / 2]->values);
    return try_slot(
        lookup, &page,
        og_data_page_next_candidate(&page, lookup->slot + 1, lookup->key, lookup->hash));
}

static inline og_lookup_stage step(og_lookup *lookup, og_lookup_stage stage, bool is_alone) {
    switch (stage) {
    case OG_STAGE_PICK_FILE:
        return pick_file(lookup);
    case OG_STAGE_FIND_FILTER:
        return find_filter(lookup);
    case OG_STAGE_PROBE_FILTER:
        return probe_filter(lookup);
    case OG_STAGE_DESCEND:
        return descend(lookup, is_alone);
    case OG_STAGE_FIND_PAGE:
        return find_page(lookup);
    case OG_STAGE_SEARCH_PAGE:
        return search_page(lookup);
    case OG_STAGE_MATCH_ROW:
        return match_row(lookup);
    default:
        return stage;
    }
}

/* Flattened, so that each step jumps straight to the next. */
__attribute__((flatten)) void og_lookup_advance(og_lookup *lookup) {
    og_lookup_stage stage = lookup->stage;
    while (stage < OG_STAGE_NEED_INDEX)
        stage = step(lookup, stage, true);
    lookup->stage = stage;
}

__attribute__((flatten)) void og_lookups_advance(og_lookup *lookups, size_t count) {
    for (bool any = true; any;) {
        any = false;
        for (og_lookup *lookup = lookups; lookup < lookups + count; lookup++) {
            lookup->stage = step(lookup, lookup->stage, false);
            any |= og_lookup_can_go_on(lookup);
        }
    }
}
