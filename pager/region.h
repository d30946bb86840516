/* Zeroed memory that is charged to a budget. A large region is a mapping of its own, so that
 * freeing it really returns it to the system. */
#ifndef OG_PAGER_REGION_H
#define OG_PAGER_REGION_H

#include "pager/budget.h"
#include "pager/bytes.h"
#include "pager/status.h"

#define OG_HUGE_PAGE_BYTES (2 * OG_MIB)

/* A reservation of at least this size uses huge pages: the rounding no longer matters. */
#define OG_HUGE_RESERVATION_BYTES (32 * OG_MIB)

/* A region of at least this size is a mapping. Any of whole pages is aligned for direct I/O. */
#define OG_MAPPED_REGION_BYTES (32 * OG_KIB)

/* A zeroed og_region is empty, and may be freed. */
typedef struct og_region {
    void *data;
    size_t size;
    size_t charged_bytes;
    og_budget *budget;
} og_region;

/* Charges all of it at once. */
og_status og_region_new(og_region *region, og_budget *budget, size_t size);

/* Reserves addresses only. Call og_region_use() before touching a longer prefix of them. */
og_status og_region_reserve(og_region *region, og_budget *budget, size_t size);
void og_region_use(og_region *region, size_t prefix_bytes);

/* For an array in a reservation whose owner does the charging: call it once, before the array grows
 * past its first huge page's worth. */
void og_region_allow_huge(void *start, size_t size);

/* Makes a region from og_region_new(), or an empty one, at least `size` long, with room to spare.
 * The contents are kept but may move. */
og_status og_region_grow(og_region *region, og_budget *budget, size_t size);

/* Gives the system back the whole pages among these bytes. Their addresses stay usable. */
void og_region_discard(void *start, size_t size);

/* Says whether such an array's huge page at `offset` is partly discarded. Unless told, the kernel
 * fills such gaps in the background, to make the page whole. */
void og_region_set_sparse(void *start, size_t size, size_t offset, bool is_sparse);

/* Stops charging for a region whose bytes no longer take our memory. */
void og_region_discharge(og_region *region);

void og_region_free(og_region *region);

#endif
