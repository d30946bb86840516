/* Reading any page of a paged file, stored as it is or packed. */
#ifndef OG_PAGER_PAGE_READER_H
#define OG_PAGER_PAGE_READER_H

#include "pager/paged_file.h"

/* As og_pages_fetch(). */
og_status og_any_pages_fetch(og_page_request *requests, size_t count);

og_status og_any_page_pin(og_paged_file *file, const og_page_type *type, uint32_t number,
                          const uint8_t **page);

/* As og_paged_file_read(). The pages are all stored ones or all packed ones. */
og_status og_any_pages_read(og_paged_file *file, const og_page_type *type, uint32_t first,
                            uint32_t count, uint8_t *pages);

#endif
