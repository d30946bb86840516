#include "pager/paged_file.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>

/* A pager may always have this share of its limit, however many descriptors the others hold. */
#define ASSURED_SHARE 4

/* The process has one limit, so its handles and backups keep one count. */
static _Atomic size_t all_open_files;

static void close_descriptor(og_paged_file *file) {
    if (file->file.folder)
        atomic_fetch_sub(&all_open_files, 1);
    og_file_close(&file->file);
}

void og_paged_file_init(og_paged_file *file, og_pager *pager, const char *name, uint64_t id,
                        uint32_t page_count) {
    og_paged_file_init_packed(file, pager, name, id, page_count, (og_packing){0});
}

void og_paged_file_init_packed(og_paged_file *file, og_pager *pager, const char *name, uint64_t id,
                               uint32_t page_count, og_packing packing) {
    *file = (og_paged_file){.pager = pager, .id = id, .page_count = page_count, .packing = packing};
    file->first_page_id = og_page_cache_new_ids(&pager->cache, page_count + packing.page_count);
    (void)snprintf(file->name, sizeof file->name, "%s", name);
}

void og_paged_file_destroy(og_paged_file *file) {
    og_pager *pager = file->pager;
    if (!pager)
        return;
    pthread_mutex_lock(&pager->mutex);
    if (file->file.folder)
        og_lru_remove(&pager->open_files, &file->link);
    pthread_mutex_unlock(&pager->mutex);
    close_descriptor(file);
    if (file->was_opened)
        og_page_cache_forget(&pager->cache, file->first_page_id,
                             file->page_count + file->packing.page_count);
}

/* ---- Descriptors ---- */

static bool is_unused(og_lru_link *link) {
    return OG_CONTAINER_OF(link, og_paged_file, link)->users == 0;
}

static bool has_descriptor_to_spare(const og_pager *pager) {
    return pager->open_files.count < og_divide_up(pager->open_file_limit, ASSURED_SHARE) ||
           atomic_load(&all_open_files) < pager->open_file_limit;
}

/* False if all the descriptors that the pager may have are in use. */
static bool make_room(og_pager *pager) {
    while (!has_descriptor_to_spare(pager)) {
        og_lru_link *victim = og_lru_evict(&pager->open_files, is_unused);
        if (!victim)
            return false;
        close_descriptor(OG_CONTAINER_OF(victim, og_paged_file, link));
    }
    return true;
}

static og_status open_descriptor(og_paged_file *file) {
    og_pager *pager = file->pager;
    const og_status status =
        og_file_open(&file->file, &pager->folder, file->name, OG_FILE_READ_PAGES);
    if (status == OG_NOT_FOUND)
        return og_fail_damage(&pager->folder, file->name, "the file is missing");
    OG_TRY(status);
    og_lru_add(&pager->open_files, &file->link);
    atomic_fetch_add(&all_open_files, 1);
    file->was_opened = true;
    return OG_OK;
}

/* Only a thread that holds no descriptor may wait for one. Any other gets OG_BUSY. */
static og_status acquire(og_paged_file *file, bool may_wait) {
    og_pager *pager = file->pager;
    pthread_mutex_lock(&pager->mutex);
    bool is_crowded = false;
    while ((is_crowded = !file->file.folder && !make_room(pager)) && may_wait)
        pthread_cond_wait(&pager->descriptor_released, &pager->mutex);
    const og_status status = is_crowded          ? OG_BUSY
                             : file->file.folder ? OG_OK
                                                 : open_descriptor(file);
    if (status == OG_OK) {
        file->users++;
        og_lru_touch(&file->link);
    }
    pthread_mutex_unlock(&pager->mutex);
    return status;
}

static void release(og_paged_file *file) {
    pthread_mutex_lock(&file->pager->mutex);
    if (--file->users == 0)
        pthread_cond_broadcast(&file->pager->descriptor_released);
    pthread_mutex_unlock(&file->pager->mutex);
}

og_status og_paged_file_check_size(og_paged_file *file) {
    OG_TRY(acquire(file, true));
    uint64_t size = 0;
    const og_status status = og_file_size(&file->file, &size);
    release(file);
    OG_TRY(status);
    if (size != file->page_count * OG_PAGE_BYTES)
        return og_fail_damage(&file->pager->folder, file->name,
                              "the file has %" PRIu64 " bytes and should have %zu", size,
                              file->page_count * OG_PAGE_BYTES);
    return OG_OK;
}

void og_paged_file_leave_behind(og_paged_file *file, uint32_t count) {
    if (count == 0 || acquire(file, false) != OG_OK)
        return;
    const og_file_ops *ops = file->pager->folder.ops;
    ops->drop_from_cache(ops, file->file.fd, 0, count * OG_PAGE_BYTES);
    release(file);
}

/* ---- Reading ---- */

static og_status verify(const og_paged_file *file, const og_page_type *type, uint32_t number,
                        const uint8_t *page) {
    if (!og_page_is_intact(page, file->id, number))
        return og_fail_page(file, number, "fails its checksum");
    if (type->is_valid && !type->is_valid(page))
        return og_fail_page(file, number, "is malformed");
    return OG_OK;
}

static og_status fail_past_end(const og_paged_file *file, uint64_t number) {
    return og_fail_page(file, number, "is past the end of the file");
}

static og_read read_of(const og_page_span *span, struct iovec *part) {
    *part = (struct iovec){span->memory, span->pages.count * OG_PAGE_BYTES};
    return (og_read){.fd = span->file->file.fd,
                     .part_count = 1,
                     .parts = part,
                     .offset = span->pages.first * OG_PAGE_BYTES,
                     .done_bytes = span->done_bytes};
}

void og_page_spans_try(og_page_span *spans, size_t count) {
    assert(count <= OG_FETCH_PAGES);
    struct iovec parts[OG_FETCH_PAGES];
    og_read reads[OG_FETCH_PAGES];
    size_t taken = 0;
    for (; count > 1 && taken < count && acquire(spans[taken].file, false) == OG_OK; taken++)
        reads[taken] = read_of(&spans[taken], &parts[taken]);
    if (taken > 0)
        og_pager_read_together(spans->file->pager, reads, taken);
    for (size_t i = 0; i < taken; i++) {
        spans[i].done_bytes = reads[i].done_bytes;
        release(spans[i].file);
    }
}

og_status og_page_span_read(og_page_span *span) {
    const size_t bytes = span->pages.count * OG_PAGE_BYTES;
    if (span->done_bytes == bytes)
        return OG_OK;
    OG_TRY(acquire(span->file, true));
    struct iovec part;
    og_read read = read_of(span, &part);
    const og_status status = og_file_finish_read(&span->file->file, &read);
    release(span->file);
    span->done_bytes = read.done_bytes;
    if (status == OG_OK && span->done_bytes < bytes)
        return fail_past_end(span->file, span->pages.first + span->done_bytes / OG_PAGE_BYTES);
    return status;
}

og_status og_paged_file_read(og_paged_file *file, const og_page_type *type, uint32_t first,
                             uint32_t count, uint8_t *pages) {
    OG_TRY(og_page_span_read(&(og_page_span){file, {first, count}, pages, 0}));
    for (uint32_t i = 0; i < count; i++)
        OG_TRY(verify(file, type, first + i, pages + i * OG_PAGE_BYTES));
    return OG_OK;
}

/* The pages of one fetch that the cache lacks, and the reads that will bring them. */
typedef struct fetch {
    og_page_request *missing[OG_FETCH_PAGES];
    uint8_t *frames[OG_FETCH_PAGES];
    struct iovec parts[OG_FETCH_PAGES];
    og_read reads[OG_FETCH_PAGES];
    bool is_verified[OG_FETCH_PAGES];
    size_t frame_count, planned_count, read_count;
} fetch;

static og_status verify_arrival(const og_page_request *request, const uint8_t *page,
                                const og_read *read) {
    if ((request->number + (uint64_t)1) * OG_PAGE_BYTES > read->offset + read->done_bytes)
        return fail_past_end(request->file, request->number);
    return verify(request->file, request->type, request->number, page);
}

static void verify_early(og_read *read) {
    fetch *work = read->context;
    const size_t first = (size_t)(read->parts - work->parts);
    for (size_t i = first; i < first + read->done_bytes / OG_PAGE_BYTES; i++) {
        const og_page_request *request = work->missing[i];
        work->is_verified[i] = verify_arrival(request, work->frames[i], read) == OG_OK;
    }
}

static og_status plan_reads(fetch *work) {
    for (size_t i = 0; i < work->frame_count; i++) {
        const og_page_request *request = work->missing[i];
        work->is_verified[i] = false;
        work->parts[i] = (struct iovec){work->frames[i], OG_PAGE_BYTES};
        if (i > 0 && work->missing[i - 1]->file == request->file &&
            work->missing[i - 1]->number + 1 == request->number) {
            work->reads[work->read_count - 1].part_count++;
        } else {
            const og_status status = acquire(request->file, i == 0);
            if (status != OG_OK)
                return i == 0 ? status : OG_OK;
            work->reads[work->read_count++] = (og_read){.fd = request->file->file.fd,
                                                        .part_count = 1,
                                                        .parts = &work->parts[i],
                                                        .offset = request->number * OG_PAGE_BYTES,
                                                        .arrived = verify_early,
                                                        .context = work};
        }
        work->planned_count++;
    }
    return OG_OK;
}

/* Publishes the pages that arrived whole. Returns what became of the first. */
static og_status finish_reads(fetch *work, og_page_cache *cache) {
    og_status first_status = OG_OK;
    size_t next = 0;
    for (og_read *read = work->reads; read < work->reads + work->read_count; read++) {
        og_paged_file *file = work->missing[next]->file;
        const size_t end = next + (size_t)read->part_count;
        const og_status read_status =
            first_status == OG_OK ? og_file_finish_read(&file->file, read) : first_status;
        release(file);
        for (; next < end; next++) {
            og_page_request *request = work->missing[next];
            og_status status = first_status != OG_OK ? first_status : read_status;
            if (status == OG_OK && !work->is_verified[next])
                status = verify_arrival(request, work->frames[next], read);
            if (status == OG_OK)
                request->page = og_page_cache_publish(cache, work->frames[next],
                                                      file->first_page_id + request->number,
                                                      request->type->rank);
            else
                og_page_cache_return(cache, work->frames[next]);
            if (next == 0)
                first_status = status;
        }
    }
    return first_status;
}

static og_status read_missing(fetch *work, og_pager *pager, size_t missing_count) {
    work->planned_count = work->read_count = 0;
    OG_TRY(og_page_cache_take(&pager->cache, work->frames, missing_count, &work->frame_count));
    const og_status status = plan_reads(work);
    for (size_t i = work->planned_count; i < work->frame_count; i++)
        og_page_cache_return(&pager->cache, work->frames[i]);
    OG_TRY(status);
    og_pager_read_together(pager, work->reads, work->read_count);
    return finish_reads(work, &pager->cache);
}

static bool is_already_missing(const fetch *work, size_t count, const og_page_request *request) {
    for (size_t i = 0; i < count; i++)
        if (work->missing[i]->number == request->number && work->missing[i]->file == request->file)
            return true;
    return false;
}

og_status og_pages_fetch(og_page_request *requests, size_t count) {
    assert(count > 0 && count <= OG_FETCH_PAGES);
    og_pager *pager = requests->file->pager;
    fetch work;
    size_t missing_count = 0;
    for (og_page_request *request = requests; request < requests + count; request++) {
        request->page = og_page_cache_pin(
            &pager->cache, request->file->first_page_id + request->number, request == requests);
        if (!request->page && !is_already_missing(&work, missing_count, request))
            work.missing[missing_count++] = request;
    }
    const og_status status = missing_count > 0 ? read_missing(&work, pager, missing_count) : OG_OK;
    if (requests->page)
        return OG_OK;
    assert(status != OG_OK);
    og_pages_unpin(requests, count);
    return status;
}

void og_pages_unpin(og_page_request *requests, size_t count) {
    for (og_page_request *request = requests; request < requests + count; request++) {
        og_page_cache_unpin(&request->file->pager->cache, request->page);
        request->page = NULL;
    }
}

og_status og_paged_file_pin(og_paged_file *file, const og_page_type *type, uint32_t number,
                            const uint8_t **page) {
    og_page_request request = {.file = file, .type = type, .number = number};
    const og_status status = og_pages_fetch(&request, 1);
    *page = request.page;
    return status;
}
