/* A memtable that has moved to a file, at the same addresses, for the sake of old snapshots. */
#include "engine/memtable/memtable.h"

/* Its arena, its table and its segments. */
#define MAX_REGIONS (2 + OG_MAX_SEGMENTS)

static size_t list_regions(og_memtable *memtable, og_region *regions[MAX_REGIONS]) {
    regions[0] = &memtable->arena.memory;
    regions[1] = &memtable->table_memory;
    for (uint32_t i = 0; i < memtable->final_segment_count; i++)
        regions[2 + i] = &memtable->segments[i]->records;
    return 2 + (size_t)memtable->final_segment_count;
}

static bool is_in_a_file(const og_region *region) {
    return region->size >= OG_MAPPED_REGION_BYTES && region->charged_bytes == 0;
}

void og_memtable_let_go(og_memtable *memtable) {
    og_region *regions[MAX_REGIONS];
    const size_t count =
        atomic_load(&memtable->paged_out_bytes) > 0 ? list_regions(memtable, regions) : 0;
    for (size_t i = 0; i < count; i++)
        if (is_in_a_file(regions[i]))
            og_region_discard(regions[i]->data, regions[i]->size);
}

static void drop_pages(og_mapping *mapping) {
    og_memtable_let_go(OG_CONTAINER_OF(mapping, og_memtable, mapping));
}

void og_memtable_page_out(og_memtable *memtable, og_folder *folder, bool use_temporary_folder) {
    if (atomic_load(&memtable->paged_out_bytes) > 0)
        return;
    /* Once all its keys are in order, its segments no longer change. */
    memtable->final_segment_count = (uint32_t)og_memtable_sort(memtable, 0);

    og_region *regions[MAX_REGIONS];
    const size_t count = list_regions(memtable, regions);
    size_t moved_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t size = i == 0 ? memtable->arena.end : regions[i]->size;
        og_folder_page_out(folder, use_temporary_folder, regions[i], size);
        moved_bytes += is_in_a_file(regions[i]) ? size : 0;
    }
    memtable->mapping.drop_pages = drop_pages;
    atomic_store(&memtable->paged_out_bytes, moved_bytes);
}
