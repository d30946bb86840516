#include "pager/page.h"

#include "pager/bytes.h"
#include "pager/checksum.h"

static uint64_t page_checksum(const uint8_t *page, uint64_t file_id, uint32_t number) {
    return og_checksum(page, OG_PAGE_PAYLOAD_BYTES, file_id + number);
}

void og_page_seal(uint8_t *page, uint64_t file_id, uint32_t number) {
    og_store_u64(page + OG_PAGE_PAYLOAD_BYTES, page_checksum(page, file_id, number));
}

bool og_page_is_intact(const uint8_t *page, uint64_t file_id, uint32_t number) {
    return og_load_u64(page + OG_PAGE_PAYLOAD_BYTES) == page_checksum(page, file_id, number);
}
