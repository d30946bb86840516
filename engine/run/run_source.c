#include "engine/run/run_source.h"

#include "engine/run/data_page.h"
#include "engine/run/erasure_reader.h"
#include "pager/page_reader.h"

#include <stdlib.h>

#define AHEAD_GROWTH 4
#define MAX_AHEAD_AT_SEEK 16
#define AHEAD_BUDGET_SHARE 128
#define READY_ROWS 32

typedef struct run_source {
    og_source base;
    og_data_page page; /* pinned, or in the stream buffer; `bytes` is NULL if there is none */
    uint32_t slot;     /* of the last row that was read */
    uint32_t page_number, file_position;
    const uint8_t *next_page; /* a guess, for prefetching */
    const og_run *run;
    og_pager *pager;
    og_run_file *file;
    uint32_t ahead;        /* pages to read at the next miss */
    uint32_t pages_walked; /* since the last seek: the best guess at the next scan's length */
    og_region stream;
    og_section streamed;         /* the pages of `file` that the stream buffer holds */
    og_erasure_reader *erasures; /* or NULL until needed */
    og_row ready[READY_ROWS];
    og_key_copy keys; /* those of the current and the ready rows, end to end */
} run_source;

static const og_source_ops run_source_ops;

static void leave_page(run_source *source) {
    if (!source->stream.data)
        og_page_cache_unpin(&source->pager->cache, source->page.bytes);
    source->page.bytes = NULL;
    source->base.has_row = false;
    source->base.ready = source->base.ready_end;
}

/* The pages to read for a miss at `number`. Each miss in a row reads further ahead. */
static og_section next_window(run_source *source, uint32_t number, og_direction direction,
                              size_t limit) {
    const og_section data = source->file->info.data;
    const uint32_t left =
        direction == OG_FORWARD ? data.first + data.count - number : number - data.first + 1;
    const uint32_t count = (uint32_t)og_min(og_min(source->ahead, limit), left);
    source->ahead = (uint32_t)og_min((size_t)source->ahead * AHEAD_GROWTH, limit);
    return (og_section){direction == OG_FORWARD ? number : number - count + 1, count};
}

static og_status read_streamed(run_source *source, uint32_t number, og_direction direction,
                               const uint8_t **page) {
    og_section *held = &source->streamed;
    if (number - held->first >= held->count) {
        const og_section window =
            next_window(source, number, direction, source->stream.size / OG_PAGE_BYTES);
        held->count = 0;
        OG_TRY(og_any_pages_read(&source->file->pages, &og_data_page_type, window.first,
                                 window.count, source->stream.data));
        *held = window;
    }
    *page = (const uint8_t *)source->stream.data + (number - held->first) * OG_PAGE_BYTES;
    return OG_OK;
}

/* The pages ahead are left unpinned: as the cache's newest, they stay until they are reached. */
static og_status read_ahead(run_source *source, uint32_t number, og_direction direction,
                            const uint8_t **page) {
    const size_t share = source->pager->budget.limit_bytes / OG_PAGE_BYTES / AHEAD_BUDGET_SHARE;
    const og_section window =
        next_window(source, number, direction, og_clamp(share, 1, OG_FETCH_PAGES));
    og_paged_file *file = &source->file->pages;
    og_page_request requests[OG_FETCH_PAGES];
    for (uint32_t i = 0; i < window.count; i++)
        requests[i] = (og_page_request){file, &og_data_page_type, window.first + i, NULL};
    *page = NULL;
    if (og_any_pages_fetch(requests, window.count) == OG_OK) {
        for (uint32_t i = 0; i < window.count; i++) {
            if (requests[i].number == number)
                *page = requests[i].page;
            else
                og_page_cache_unpin(&source->pager->cache, requests[i].page);
        }
    }
    /* Trouble with a page that the scan may never reach is not the scan's failure. */
    return *page ? OG_OK : og_any_page_pin(file, &og_data_page_type, number, page);
}

static og_status enter_page(run_source *source, uint32_t number, og_direction direction) {
    leave_page(source);
    const uint8_t *bytes = NULL;
    if (source->stream.data) {
        OG_TRY(read_streamed(source, number, direction, &bytes));
        source->next_page = bytes;
    } else {
        og_page_cache *cache = &source->pager->cache;
        const uint64_t page_id = source->file->pages.first_page_id + number;
        /* Only a seek's page has not been prefetched already. */
        if (source->pages_walked == 0)
            og_page_cache_prefetch(cache, page_id, OG_PAGE_LINES);
        source->next_page = og_page_cache_guess(cache, page_id + (uint64_t)direction);
        bytes = og_page_cache_pin(cache, page_id, source->pages_walked == 0);
        if (!bytes)
            OG_TRY(read_ahead(source, number, direction, &bytes));
    }
    source->page = og_data_page_of(bytes);
    source->page_number = number;
    source->pages_walked++;
    return OG_OK;
}

static void enter_file(run_source *source, uint32_t position) {
    og_run_file *file = source->run->files[position];
    if (file != source->file)
        source->streamed.count = 0;
    source->file_position = position;
    source->file = file;
}

static uint32_t edge_page(const run_source *source, og_direction direction) {
    const og_section data = source->file->info.data;
    return direction == OG_FORWARD ? data.first : data.first + data.count - 1;
}

/* Makes `slot` the current row, after turning the page if it lies just off either edge. */
static og_status land(run_source *source, uint32_t slot, og_direction direction) {
    if (slot >= source->page.count) {
        uint32_t number = source->page_number + (uint32_t)direction;
        if (number - source->file->info.data.first >= source->file->info.data.count) {
            const uint32_t position = source->file_position + (uint32_t)direction;
            leave_page(source);
            if (position >= source->run->file_count)
                return OG_OK;
            enter_file(source, position);
            number = edge_page(source, direction);
        }
        OG_TRY(enter_page(source, number, direction));
        slot = direction == OG_FORWARD ? 0 : source->page.count - 1;
    }
    source->slot = slot;
    og_data_page_read(&source->page, slot, source->keys.bytes, &source->base.row);
    source->base.has_row = !source->run->has_floor || direction == OG_FORWARD ||
                           og_key_compare(source->base.row.key, source->run->first_key) >= 0;
    return OG_OK;
}

/* Each page is in order in itself, but a forged one need not be with its neighbours or the index.
 * Walks end, and merges stay within their buffers, only if keys never turn back. */
static og_status check_order(run_source *source, og_target target) {
    const int least = target.inclusive ? 0 : 1;
    if (!source->base.has_row ||
        og_bound_compare(source->base.row.key, target.key) * target.direction >= least)
        return OG_OK;
    leave_page(source);
    return og_fail_page(&source->file->pages, source->page_number, "has keys out of order");
}

static __attribute__((noinline)) og_status turn_page(run_source *source, og_direction direction) {
    og_key_copy passed;
    og_key_copy_set(&passed, source->base.row.key);
    OG_TRY(land(source, source->page.count, direction));
    return check_order(source, (og_target){og_key_copy_get(&passed), direction, false});
}

static inline void read_row(const og_data_page *page, const uint8_t *next_page, uint32_t slot,
                            uint8_t *key, og_row *row) {
    /* Hardware prefetching stops at a page's end, so bring the next page in as this one is read. */
    const uint8_t *ahead = next_page + og_data_page_start(page, slot);
    __builtin_prefetch(ahead - OG_CACHE_LINE_BYTES / 2);
    __builtin_prefetch(ahead + OG_CACHE_LINE_BYTES / 2);
    og_data_page_read(page, slot, key, row);
}

/* Rebuilds keys some rows before they are wanted: a long key is written in pieces, and a load that
 * spans them must wait until they have reached the cache. */
static __attribute__((noinline)) og_status step_and_read_on(run_source *source, uint32_t slot,
                                                            og_direction direction) {
    const og_data_page page = source->page;
    const uint8_t *next_page = source->next_page;
    og_row *row = source->ready;
    for (size_t used_bytes = 0; slot < page.count && row < source->ready + READY_ROWS; row++) {
        const size_t key_bytes = page.prefix.size + og_data_page_row(&page, slot).suffix_bytes;
        if (used_bytes + key_bytes > OG_MAX_KEY_BYTES)
            break;
        read_row(&page, next_page, slot, source->keys.bytes + used_bytes, row);
        used_bytes += key_bytes;
        slot += (uint32_t)direction;
    }
    source->slot = slot - (uint32_t)direction;
    source->base.ready = source->ready;
    source->base.ready_end = row;
    (void)og_source_take_ready(&source->base);
    return OG_OK;
}

static og_status step(og_source *base, og_direction direction) {
    run_source *source = (run_source *)base;
    const uint32_t slot = source->slot + (uint32_t)direction;
    if (OG_UNLIKELY(slot >= source->page.count))
        return turn_page(source, direction);
    if (OG_UNLIKELY(direction == OG_BACKWARD && source->run->has_floor))
        return land(source, slot, direction);
    if (base->row.key.size > sizeof(uint64_t))
        return step_and_read_on(source, slot, direction);
    source->slot = slot;
    read_row(&source->page, source->next_page, slot, source->keys.bytes, &base->row);
    return OG_OK;
}

static og_status seek(og_source *base, og_target target) {
    run_source *source = (run_source *)base;
    const og_run *run = source->run;
    const og_direction direction = target.direction;
    leave_page(source);
    source->ahead = source->stream.data || source->pages_walked <= 1
                        ? 1
                        : (uint32_t)og_min(source->pages_walked + 1, MAX_AHEAD_AT_SEEK);
    source->pages_walked = 0;

    uint32_t position = og_run_locate(run, target.key);
    bool at_edge = position == run->file_count ||
                   og_key_compare(target.key, og_run_first_key_of(run, position)) < 0;
    if (at_edge && direction == OG_BACKWARD)
        position--;
    if (position >= run->file_count)
        return OG_OK;
    if (at_edge && direction == OG_FORWARD && position == 0 && run->has_floor) {
        target = (og_target){run->first_key, OG_FORWARD, true};
        at_edge = false;
    }

    enter_file(source, position);
    const og_run_file_info *info = &source->file->info;
    uint32_t number = edge_page(source, direction);
    if (!at_edge)
        OG_TRY(og_run_file_search(source->file, info->index, info->data, target.key, &number));
    OG_TRY(enter_page(source, number, direction));
    bool equal = false;
    uint32_t slot = direction == OG_FORWARD ? 0 : source->page.count;
    if (!at_edge)
        slot = og_data_page_search(&source->page, target.key, &equal);
    slot += equal && og_target_passes_equal(target);
    OG_TRY(land(source, direction == OG_FORWARD ? slot : slot - 1, direction));
    return check_order(source, target);
}

static og_status find_erasure(og_source *base, og_slice key, og_direction direction,
                              og_span *erasure) {
    run_source *source = (run_source *)base;
    if (!source->erasures)
        OG_TRY(og_erasure_reader_open(source->run->erasures, &source->erasures));
    return og_erasure_reader_find(source->erasures, key, direction, erasure);
}

static void close_source(og_source *base) {
    run_source *source = (run_source *)base;
    leave_page(source);
    og_region_free(&source->stream);
    og_erasure_reader_close(source->erasures);
    og_budget_release(&source->pager->budget, sizeof *source);
    free(source);
}

static const og_source_ops run_source_ops = {seek, step, find_erasure, close_source};

og_status og_run_source_open(const og_run *run, size_t stream_bytes, og_source **source) {
    *source = NULL;
    run_source *made = malloc(sizeof *made);
    if (!made)
        return og_fail_memory();
    memset(made, 0, offsetof(run_source, ready));
    made->base.ops = &run_source_ops;
    made->base.has_erasures = run->erasures != NULL;
    made->base.row.values = &run->values;
    made->run = run;
    made->pager = (run->erasures ? run->erasures : run->files[0])->pages.pager;
    og_budget_charge(&made->pager->budget, sizeof *made);
    const og_status status = stream_bytes == 0
                                 ? OG_OK
                                 : og_region_new(&made->stream, &made->pager->budget,
                                                 og_round_up(stream_bytes, OG_PAGE_BYTES));
    if (status != OG_OK)
        close_source(&made->base);
    else
        *source = &made->base;
    return status;
}

og_run_file *og_source_entered_file(const og_source *base) {
    const run_source *source = (const run_source *)base;
    return base->ops == &run_source_ops && source->slot == 0 &&
                   source->page_number == source->file->info.data.first
               ? source->file
               : NULL;
}
