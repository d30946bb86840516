/* Writes a new file of checksummed pages from front to back. Page 0, the header, is given last. */
#ifndef OG_PAGER_PAGE_WRITER_H
#define OG_PAGER_PAGE_WRITER_H

#include "pager/pager.h"

/* A zeroed writer is closed. */
typedef struct og_page_writer {
    og_file file;
    uint64_t id;
    uint32_t page_count;    /* so far, with the header */
    uint32_t written_count; /* the rest are in the buffer */
    og_region buffer;
} og_page_writer;

og_status og_page_writer_open(og_page_writer *writer, og_pager *pager, const char *name,
                              uint64_t id, size_t buffer_bytes);

/* Adds a page, whose whole payload the caller fills before its next call. */
og_status og_page_writer_add(og_page_writer *writer, uint8_t **page);

/* Writes the rest and the header's payload, and syncs the file, though not its name. */
og_status og_page_writer_finish(og_page_writer *writer, const uint8_t *header);

/* Leaves the file, finished or not. */
void og_page_writer_close(og_page_writer *writer);

#endif
