/* Pages that are stored compressed. Readers see them as further pages past the file's end, cached
 * decoded like any other, so nothing above the pager knows the difference.
 *
 *   stored page:  | its first page's ordinal: u32 | size: u16 | block | size: u16 | block | ...
 *   map page:     | stored pages begun before: u32 | 0: u32 | a bit for each page: it begins one |
 *
 * A block is one page's used bytes, as LZ4 or, if the size has its top bit set, as they are. No
 * block crosses a stored page, so a page still costs one read. */
#ifndef OG_PAGER_PACKED_PAGES_H
#define OG_PAGER_PACKED_PAGES_H

#include "pager/page_list.h"
#include "pager/page_writer.h"
#include "pager/paged_file.h"

/* The most that a packed page may use: it must fit even if it does not compress. */
#define OG_PACKED_PAYLOAD_BYTES (OG_PAGE_PAYLOAD_BYTES - 6)

/* The pages that one map page covers. */
#define OG_MAPPED_PAGES ((OG_PAGE_PAYLOAD_BYTES - 8) * 8)

extern const og_page_type og_stored_page_type, og_map_page_type;

/* The stored page that holds a packed one. */
og_status og_packed_page_locate(og_paged_file *file, uint32_t number, uint32_t *stored_number);

/* Whether a packed page lies in this stored page or a later one. */
static inline bool og_packed_page_is_from(const og_paged_file *file, uint32_t number,
                                          const uint8_t *stored) {
    return number - file->page_count >= og_load_u32(stored);
}

/* Decodes a packed page out of its stored one, and checks it against its type. */
og_status og_packed_page_decode(const og_paged_file *file, const og_page_type *type,
                                uint32_t number, const uint8_t *stored, uint8_t *page);

/* Zeroed, it has packed nothing. */
typedef struct og_page_packer {
    uint8_t *stored; /* being filled, in the writer's buffer */
    size_t used_bytes;
    uint32_t page_count, stored_count, block_count;
    size_t plain_bytes, packed_bytes; /* of the latest pages */
    og_page_list map;
} og_page_packer;

/* Nothing else may be added to the writer between calls. */
og_status og_page_packer_add(og_page_packer *packer, og_page_writer *writer, const uint8_t *page,
                             size_t used_bytes);

/* How much the next page should use to fill what is left of the stored one. */
size_t og_page_packer_capacity_bytes(const og_page_packer *packer);

#endif
