#include "pager/page_reader.h"

#include "pager/packed_pages.h"

static bool is_packed(const og_page_request *request) {
    return request->number >= request->file->page_count;
}

static og_status unpack(og_page_request *request, const uint8_t *stored) {
    og_page_cache *cache = &request->file->pager->cache;
    uint8_t *frame = NULL;
    size_t taken = 0;
    OG_TRY(og_page_cache_take(cache, &frame, 1, &taken));
    const og_status status =
        og_packed_page_decode(request->file, request->type, request->number, stored, frame);
    if (status == OG_OK)
        request->page = og_page_cache_publish(
            cache, frame, request->file->first_page_id + request->number, request->type->rank);
    else
        og_page_cache_return(cache, frame);
    return status;
}

/* The stored pages that some requests come down to. */
typedef struct translation {
    og_page_request stored[OG_FETCH_PAGES];
    size_t stored_count;
    og_page_request *source[OG_FETCH_PAGES]; /* for each request; NULL if it needs none */
} translation;

static og_status translate(translation *work, og_page_request *request, size_t position) {
    og_page_request wanted = *request;
    work->source[position] = NULL;
    if (is_packed(request)) {
        request->page =
            og_page_cache_pin(&request->file->pager->cache,
                              request->file->first_page_id + request->number, position == 0);
        if (request->page)
            return OG_OK;
        wanted.type = &og_stored_page_type;
        OG_TRY(og_packed_page_locate(request->file, request->number, &wanted.number));
        og_page_request *previous = position > 0 ? work->source[position - 1] : NULL;
        if (previous && previous->file == wanted.file && previous->number == wanted.number) {
            work->source[position] = previous;
            return OG_OK;
        }
    }
    work->source[position] = &work->stored[work->stored_count++];
    *work->source[position] = wanted;
    return OG_OK;
}

static og_status fetch_with_packed(og_page_request *requests, size_t count) {
    translation work;
    work.stored_count = 0;
    for (size_t i = 0; i < count; i++)
        requests[i].page = NULL;
    OG_TRY(translate(&work, requests, 0));
    size_t translated = 1;
    while (translated < count && translate(&work, &requests[translated], translated) == OG_OK)
        translated++;

    og_status status =
        work.stored_count > 0 ? og_pages_fetch(work.stored, work.stored_count) : OG_OK;
    for (size_t i = 0; i < translated && status == OG_OK; i++) {
        og_page_request *source = work.source[i];
        if (source && source->page && is_packed(&requests[i])) {
            status = unpack(&requests[i], source->page);
        } else if (source && !is_packed(&requests[i])) {
            requests[i].page = source->page;
            source->page = NULL;
        }
    }
    og_pages_unpin(work.stored, work.stored_count);
    if (requests->page)
        return OG_OK;
    og_pages_unpin(requests, count);
    return status;
}

og_status og_any_pages_fetch(og_page_request *requests, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (is_packed(&requests[i]))
            return fetch_with_packed(requests, count);
    return og_pages_fetch(requests, count);
}

og_status og_any_page_pin(og_paged_file *file, const og_page_type *type, uint32_t number,
                          const uint8_t **page) {
    og_page_request request = {.file = file, .type = type, .number = number};
    const og_status status = og_any_pages_fetch(&request, 1);
    *page = request.page;
    return status;
}

static og_status read_packed(og_paged_file *file, const og_page_type *type, og_section wanted,
                             uint8_t *pages, og_region *buffer) {
    uint32_t first = 0, last = 0;
    OG_TRY(og_packed_page_locate(file, wanted.first, &first));
    OG_TRY(og_packed_page_locate(file, wanted.first + wanted.count - 1, &last));
    if (last - first >= wanted.count)
        return og_fail_page(file, file->packing.map.first, "points out of range");
    OG_TRY(og_region_new(buffer, &file->pager->budget, (last - first + 1) * OG_PAGE_BYTES));
    OG_TRY(og_paged_file_read(file, &og_stored_page_type, first, last - first + 1, buffer->data));
    const uint8_t *stored = buffer->data, *end = stored + buffer->size;
    for (uint32_t i = 0; i < wanted.count; i++) {
        const uint8_t *next = stored + OG_PAGE_BYTES;
        if (next < end && og_packed_page_is_from(file, wanted.first + i, next))
            stored = next;
        OG_TRY(
            og_packed_page_decode(file, type, wanted.first + i, stored, pages + i * OG_PAGE_BYTES));
    }
    return OG_OK;
}

og_status og_any_pages_read(og_paged_file *file, const og_page_type *type, uint32_t first,
                            uint32_t count, uint8_t *pages) {
    if (first < file->page_count)
        return og_paged_file_read(file, type, first, count, pages);
    og_region buffer = {0};
    const og_status status = read_packed(file, type, (og_section){first, count}, pages, &buffer);
    og_region_free(&buffer);
    return status;
}
