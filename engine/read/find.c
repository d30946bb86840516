#include "engine/read/find.h"

#include "engine/read/large_values.h"
#include "engine/run/data_page.h"
#include "pager/epoch.h"
#include "pager/page_reader.h"

static uint64_t page_id_of(const og_lookup *lookup) {
    return lookup->file->pages.first_page_id + lookup->number;
}

/* Ends a lookup if that takes no page of a run file. */
static void try_without_page(og_row_cache *rows, og_lookup *lookup) {
    if (lookup->stage == OG_STAGE_NEED_DATA && lookup->value) {
        const og_status status =
            og_row_cache_get(rows, page_id_of(lookup), lookup->key, lookup->hash, lookup->value);
        if (status != OG_NOT_FOUND)
            lookup->stage = og_lookup_end(lookup, status);
    }
}

static void resume(og_row_cache *rows, og_lookup *lookup, const og_page_request *request) {
    const bool is_data = lookup->stage == OG_STAGE_NEED_DATA;
    const uint32_t position = lookup->position;
    lookup->stage = is_data ? OG_STAGE_FIND_PAGE : OG_STAGE_DESCEND;
    lookup->fetched = request->page;
    og_key_copy copy; /* the key may lie in the very buffer that is about to take the value */
    const og_slice key = og_key_copy_set(&copy, lookup->key);
    og_epoch_reader *reader = og_epoch_enter();
    og_lookup_advance(lookup);
    og_epoch_leave(reader);
    og_page_cache_unpin(&rows->pager->cache, request->page);
    if (is_data && lookup->stage == OG_STAGE_DONE && lookup->status == OG_OK &&
        lookup->position == position && lookup->value)
        og_row_cache_offer(rows, page_id_of(lookup), key, lookup->hash,
                           og_buffer_slice(lookup->value));
}

void og_lookups_finish(og_row_cache *rows, og_lookup *lookups, size_t count) {
    for (;;) {
        og_page_request requests[OG_FETCH_PAGES];
        og_lookup *waiting[OG_FETCH_PAGES];
        size_t waiting_count = 0;
        for (og_lookup *lookup = lookups; lookup < lookups + count; lookup++) {
            try_without_page(rows, lookup);
            if (lookup->stage >= OG_STAGE_NEED_VALUE)
                continue;
            const bool is_data = lookup->stage == OG_STAGE_NEED_DATA;
            waiting[waiting_count] = lookup;
            requests[waiting_count++] = (og_page_request){
                &lookup->file->pages, is_data ? &og_data_page_type : &og_index_page_type,
                lookup->number, NULL};
        }
        if (waiting_count == 0)
            return;
        const og_status status = og_any_pages_fetch(requests, waiting_count);
        if (status != OG_OK)
            waiting[0]->stage = og_lookup_end(waiting[0], status);
        for (size_t i = 0; i < waiting_count; i++)
            if (requests[i].page)
                resume(rows, waiting[i], &requests[i]);
    }
}

og_status og_lookup_run(og_caches *caches, og_lookup *lookup, og_snapshot snapshot,
                        uint32_t space_id) {
    og_epoch_reader *reader = og_epoch_enter();
    og_lookup_start(lookup, snapshot, space_id);
    og_lookup_advance(lookup);
    og_epoch_leave(reader);
    og_lookups_finish(&caches->rows, lookup, 1);
    og_lookups_read_values(&caches->values, lookup, 1, NULL);
    return lookup->status;
}
