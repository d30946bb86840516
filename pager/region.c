#include "pager/region.h"

#include "pager/page.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* A huge page is resident from its first touch, so a reservation starts on small pages. */
#define SMALL_PAGES_PREFIX_BYTES OG_HUGE_PAGE_BYTES
#define CHARGE_STEP_BYTES (32 * OG_KIB)

static size_t mapped_bytes(size_t size) {
    return og_round_up(size,
                       size >= OG_HUGE_PAGE_BYTES ? OG_HUGE_PAGE_BYTES : (size_t)getpagesize());
}

static uint8_t *map_anywhere(size_t size) {
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

static size_t bytes_to_boundary(const void *address, size_t unit_bytes) {
    return og_round_up((uintptr_t)address, unit_bytes) - (uintptr_t)address;
}

/* On a huge-page boundary if it can fill one. Recent kernels see to that by themselves. */
static void *map(size_t size) {
    uint8_t *start = map_anywhere(size);
    if (!start || size < OG_HUGE_PAGE_BYTES || bytes_to_boundary(start, OG_HUGE_PAGE_BYTES) == 0)
        return start;
    munmap(start, size);
    start = map_anywhere(size + OG_HUGE_PAGE_BYTES);
    if (!start)
        return NULL;
    const size_t lead = bytes_to_boundary(start, OG_HUGE_PAGE_BYTES);
    if (lead > 0)
        munmap(start, lead);
    munmap(start + lead + size, OG_HUGE_PAGE_BYTES - lead);
    return start + lead;
}

static void *allocate_small(size_t size) {
    if (size == 0 || size % OG_PAGE_BYTES != 0)
        return calloc(1, og_max(size, 1));
    void *data = aligned_alloc(OG_PAGE_BYTES, size);
    return data ? memset(data, 0, size) : NULL;
}

static og_status allocate(og_region *region, og_budget *budget, size_t size) {
    *region = (og_region){0};
    void *data = size >= OG_MAPPED_REGION_BYTES ? map(mapped_bytes(size)) : allocate_small(size);
    if (!data)
        return og_fail_memory();
    *region = (og_region){.data = data, .size = size, .budget = budget};
    return OG_OK;
}

static void charge_up_to(og_region *region, size_t bytes) {
    og_budget_charge(region->budget, bytes - region->charged_bytes);
    region->charged_bytes = bytes;
}

og_status og_region_new(og_region *region, og_budget *budget, size_t size) {
    OG_TRY(allocate(region, budget, size));
    charge_up_to(region, size);
    if (size >= OG_HUGE_PAGE_BYTES)
        (void)madvise(region->data, size, MADV_HUGEPAGE);
    return OG_OK;
}

og_status og_region_reserve(og_region *region, og_budget *budget, size_t size) {
    OG_TRY(allocate(region, budget, size));
    if (size >= OG_HUGE_PAGE_BYTES)
        (void)madvise(region->data, mapped_bytes(size), MADV_NOHUGEPAGE);
    return OG_OK;
}

void og_region_allow_huge(void *start, size_t size) {
    const size_t lead = SMALL_PAGES_PREFIX_BYTES + bytes_to_boundary(start, OG_HUGE_PAGE_BYTES);
    if (size >= OG_HUGE_RESERVATION_BYTES)
        (void)madvise((uint8_t *)start + lead, size - lead, MADV_HUGEPAGE);
}

void og_region_use(og_region *region, size_t prefix_bytes) {
    if (OG_LIKELY(prefix_bytes <= region->charged_bytes))
        return;
    const bool huge =
        region->size >= OG_HUGE_RESERVATION_BYTES && prefix_bytes > SMALL_PAGES_PREFIX_BYTES;
    if (huge && region->charged_bytes <= SMALL_PAGES_PREFIX_BYTES)
        og_region_allow_huge(region->data, region->size);
    const size_t step = huge ? OG_HUGE_PAGE_BYTES : CHARGE_STEP_BYTES;
    charge_up_to(region, og_min(og_round_up(prefix_bytes, step), region->size));
}

og_status og_region_grow(og_region *region, og_budget *budget, size_t size) {
    if (size <= region->size)
        return OG_OK;
    og_region larger;
    OG_TRY(og_region_new(&larger, budget, og_max(size, region->size + region->size / 2)));
    og_copy(larger.data, region->data, region->size);
    og_region_free(region);
    *region = larger;
    return OG_OK;
}

void og_region_discard(void *start, size_t size) {
    const size_t page_bytes = (size_t)getpagesize();
    const size_t lead = bytes_to_boundary(start, page_bytes);
    if (size >= lead + page_bytes)
        (void)madvise((uint8_t *)start + lead, (size - lead) / page_bytes * page_bytes,
                      MADV_DONTNEED);
}

void og_region_set_sparse(void *start, size_t size, size_t offset, bool is_sparse) {
    if (size >= OG_HUGE_RESERVATION_BYTES && offset >= SMALL_PAGES_PREFIX_BYTES)
        (void)madvise((uint8_t *)start + offset, OG_HUGE_PAGE_BYTES,
                      is_sparse ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);
}

void og_region_discharge(og_region *region) {
    og_budget_release(region->budget, region->charged_bytes);
    region->charged_bytes = 0;
}

void og_region_free(og_region *region) {
    if (!region->data)
        return;
    if (region->size >= OG_MAPPED_REGION_BYTES)
        munmap(region->data, mapped_bytes(region->size));
    else
        free(region->data);
    og_region_discharge(region);
    *region = (og_region){0};
}
