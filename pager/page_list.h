/* Pages built in memory, waiting to be written. A zeroed list is empty. */
#ifndef OG_PAGER_PAGE_LIST_H
#define OG_PAGER_PAGE_LIST_H

#include "pager/page.h"
#include "pager/region.h"

typedef struct og_page_list {
    og_region region;
    uint32_t count;
} og_page_list;

static inline uint8_t *og_page_list_at(const og_page_list *list, uint32_t position) {
    return (uint8_t *)list->region.data + position * OG_PAGE_BYTES;
}

/* Adds a zeroed page. Earlier pages may move. */
static inline og_status og_page_list_add(og_page_list *list, og_budget *budget, uint8_t **page) {
    OG_TRY(og_region_grow(&list->region, budget, (list->count + 1) * OG_PAGE_BYTES));
    *page = og_page_list_at(list, list->count++);
    return OG_OK;
}

static inline void og_page_list_free(og_page_list *list) {
    og_region_free(&list->region);
    list->count = 0;
}

#endif
