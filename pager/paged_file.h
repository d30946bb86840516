/* Reading an immutable file of checksummed pages, through the page cache or past it. A descriptor
 * is opened when needed and closed when others need the room, so a store may have any number. */
#ifndef OG_PAGER_PAGED_FILE_H
#define OG_PAGER_PAGED_FILE_H

#include "pager/pager.h"

/* Pages that belong together. */
typedef struct og_section {
    uint32_t first, count;
} og_section;

/* Where a file keeps its packed pages (see packed_pages.h). Zeroed if it has none. */
typedef struct og_packing {
    og_section stored, map;
    uint32_t page_count;
} og_packing;

typedef struct og_paged_file {
    uint64_t first_page_id;
    og_pager *pager;
    uint64_t id; /* random; seeds the checksums */
    uint32_t page_count;
    og_packing packing;
    uint32_t users; /* of the descriptor */
    bool was_opened;
    og_file file;
    og_lru_link link;
    char name[OG_FILE_NAME_BYTES];
} og_paged_file;

/* What a page should be. Its checksum shows that we wrote it; `is_valid` makes sure that even a
 * forged one is safe to search. Both are checked once, as it is read. */
typedef struct og_page_type {
    og_page_rank rank;
    bool (*is_valid)(const uint8_t *page); /* NULL if any bytes are */
} og_page_type;

typedef struct og_page_request {
    og_paged_file *file;
    const og_page_type *type;
    uint32_t number;
    const uint8_t *page; /* the answer, pinned */
} og_page_request;

/* The most requests in one og_pages_fetch(). */
#define OG_FETCH_PAGES OG_QUEUE_DEPTH

/* Touches no file. */
void og_paged_file_init(og_paged_file *file, og_pager *pager, const char *name, uint64_t id,
                        uint32_t page_count);
void og_paged_file_init_packed(og_paged_file *file, og_pager *pager, const char *name, uint64_t id,
                               uint32_t page_count, og_packing packing);
void og_paged_file_destroy(og_paged_file *file);

/* The cached page, or NULL. Only inside an epoch. */
static inline const uint8_t *og_paged_file_find(const og_paged_file *file, uint32_t number) {
    return og_page_cache_find(&file->pager->cache, file->first_page_id + number);
}

/* Pins pages of one pager, with the reads of the missing ones in flight together and neighbours
 * sharing a request. It answers the first request or fails, pinning nothing. A later one is left
 * NULL if it repeats an earlier one, if memory or descriptors run short, or if its read fails: ask
 * again. */
og_status og_pages_fetch(og_page_request *requests, size_t count);

/* Unpins those that were answered. */
void og_pages_unpin(og_page_request *requests, size_t count);

og_status og_paged_file_pin(og_paged_file *file, const og_page_type *type, uint32_t number,
                            const uint8_t **page);

/* Reads pages into aligned memory in one request, leaving the cache alone. */
og_status og_paged_file_read(og_paged_file *file, const og_page_type *type, uint32_t first,
                             uint32_t count, uint8_t *pages);

/* Pages on their way into aligned memory, past the cache, for a reader that verifies them itself.
 */
typedef struct og_page_span {
    og_paged_file *file;
    og_section pages;
    uint8_t *memory;
    size_t done_bytes;
} og_page_span;

/* Gets what it can of up to OG_FETCH_PAGES spans of one pager, with their reads in flight together.
 */
void og_page_spans_try(og_page_span *spans, size_t count);

/* Reads what is left of a span. */
og_status og_page_span_read(og_page_span *span);

/* Tells the OS that it need not cache the file's first pages. */
void og_paged_file_leave_behind(og_paged_file *file, uint32_t count);

/* Fails unless the file exists and is as long as it should be. */
og_status og_paged_file_check_size(og_paged_file *file);

#define og_fail_page(file, number, what)                                                           \
    og_fail_damage(&(file)->pager->folder, (file)->name, "page %u %s", (unsigned)(number), what)

#endif
