/* The unit of I/O and of caching.
 *
 *     | payload: 4,088 bytes | checksum: 8 bytes |
 *
 * The checksum covers the payload, the page's number and its file's random id, so a page that is
 * whole but in the wrong place fails too. Because it comes last, an 8-byte load that starts
 * anywhere in the payload stays inside the page. */
#ifndef OG_PAGER_PAGE_H
#define OG_PAGER_PAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define OG_PAGE_BYTES ((size_t)4096)
#define OG_PAGE_PAYLOAD_BYTES (OG_PAGE_BYTES - sizeof(uint64_t))

void og_page_seal(uint8_t *page, uint64_t file_id, uint32_t number);
bool og_page_is_intact(const uint8_t *page, uint64_t file_id, uint32_t number);

#endif
