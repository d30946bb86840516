#include "engine/read/row_cache.h"

#include "index/key.h"
#include "pager/buffer.h"

#define BUDGET_BYTES_PER_BUCKET 768
#define BUDGET_BYTES_PER_LARGE_BUCKET (64 * OG_KIB)
#define BLOCKS_PER_BUDGET 512
#define MAX_ROW_BYTES (OG_PAGE_BYTES / 3) /* a larger row is no denser than its page */
#define VALUE_SIZE_BITS 19
#define MIN_ROWS_PER_BLOCK 4
#define BLOCK_GROWTH_BYTES OG_MIB /* a cache that is little used takes little */
#define LARGEST_VALUE_SHARE 128   /* of the budget */
#define PINNED_SHARE 6
#define NO_PAGE UINT64_MAX

/* | entry | key | value | */
typedef struct entry {
    struct entry *next; /* in its bucket */
    union {
        uint64_t page_id;
        og_row_block *block; /* of a large value, which is in no page */
    };
    uint32_t hash;
    unsigned key_bytes : 12, value_bytes : VALUE_SIZE_BITS, is_referenced : 1;
} entry;

typedef struct bucket {
    entry *first;
    uint32_t present; /* a bit for each row, and perhaps for rows since dropped: misses end here */
    uint8_t refused[4]; /* a few bits of each row lately turned away */
} bucket;

/* It heads its own memory. */
struct og_row_block {
    og_lru_link link;
    og_region memory;
    size_t used_bytes;
    _Atomic uint32_t pins; /* taken under the mutex */
};

void og_row_cache_init(og_row_cache *cache, og_pager *pager, bool is_for_large_values) {
    *cache = (og_row_cache){.pager = pager,
                            .mutex = PTHREAD_MUTEX_INITIALIZER,
                            .budget_bytes_per_bucket = is_for_large_values
                                                           ? BUDGET_BYTES_PER_LARGE_BUCKET
                                                           : BUDGET_BYTES_PER_BUCKET};
}

static size_t entry_bytes(size_t key_bytes, size_t value_bytes) {
    return og_round_up(sizeof(entry) + key_bytes + value_bytes, _Alignof(entry));
}

static bucket *bucket_of(const og_row_cache *cache, uint32_t hash) {
    const uint64_t count = cache->buckets.size / sizeof(bucket);
    return (bucket *)cache->buckets.data + (hash * count >> 32);
}

static uint32_t present_bit(uint32_t hash) {
    return (uint32_t)1 << hash % 32;
}

static entry *find(const og_row_cache *cache, uint64_t page_id, og_slice key, uint32_t hash) {
    bucket *home = cache->buckets.data ? bucket_of(cache, hash) : NULL;
    if (!home || !(home->present & present_bit(hash)))
        return NULL;
    uint32_t present = 0;
    for (entry *row = home->first; row; row = row->next) {
        if (row->hash == hash && (page_id == NO_PAGE || row->page_id == page_id) &&
            og_key_equal(og_slice_of(row + 1, row->key_bytes), key))
            return row;
        present |= present_bit(row->hash);
    }
    home->present = present;
    return NULL;
}

static bool try_pin(og_row_cache *cache, og_row_block *block) {
    og_budget *budget = &cache->pager->budget;
    if (atomic_fetch_add(&block->pins, 1) > 0 ||
        atomic_fetch_add(&budget->pinned_bytes, block->memory.size) + block->memory.size <=
            budget->limit_bytes / PINNED_SHARE)
        return true;
    og_row_cache_unpin(cache, block);
    return false;
}

void og_row_cache_unpin(og_row_cache *cache, og_row_block *pin) {
    if (!pin)
        return;
    const size_t bytes = pin->memory.size;
    if (atomic_fetch_sub(&pin->pins, 1) == 1)
        atomic_fetch_sub(&cache->pager->budget.pinned_bytes, bytes);
}

/* With `pin` NULL it always copies. */
static og_status get(og_row_cache *cache, uint64_t page_id, og_slice key, uint64_t hash,
                     og_buffer *storage, og_slice *value, og_row_block **pin) {
    if (atomic_load_explicit(&cache->held_bytes, memory_order_relaxed) == 0)
        return OG_NOT_FOUND;
    og_status status = OG_NOT_FOUND;
    pthread_mutex_lock(&cache->mutex);
    entry *row = find(cache, page_id, key, (uint32_t)hash);
    if (row) {
        row->is_referenced = true;
        if (page_id == NO_PAGE)
            og_lru_touch(&row->block->link);
        atomic_fetch_add_explicit(&cache->hits, 1, memory_order_relaxed);
        *value = og_slice_of((uint8_t *)(row + 1) + row->key_bytes, row->value_bytes);
        status = OG_OK;
        if (pin && try_pin(cache, row->block)) {
            *pin = row->block;
        } else {
            status = og_buffer_assign(storage, *value);
            *value = og_buffer_slice(storage);
        }
    }
    pthread_mutex_unlock(&cache->mutex);
    return status;
}

og_status og_row_cache_get(og_row_cache *cache, uint64_t page_id, og_slice key, uint64_t hash,
                           og_buffer *value) {
    return get(cache, page_id, key, hash, value, &(og_slice){0}, NULL);
}

og_status og_row_cache_lend(og_row_cache *cache, og_slice key, uint64_t hash, og_buffer *storage,
                            og_slice *value, og_row_block **pin) {
    *pin = NULL;
    return get(cache, NO_PAGE, key, hash, storage, value, pin);
}

/* Drops a block's rows, except with `spare_referenced` those that were hit, which close up. */
static void sweep(og_row_cache *cache, og_row_block *block, bool spare_referenced) {
    uint8_t *start = block->memory.data;
    size_t kept = sizeof *block;
    for (size_t offset = kept; offset < block->used_bytes;) {
        entry *row = (entry *)(start + offset);
        const size_t size = entry_bytes(row->key_bytes, row->value_bytes);
        entry **link = &bucket_of(cache, row->hash)->first;
        while (*link != row)
            link = &(*link)->next;
        if (spare_referenced && row->is_referenced) {
            row->is_referenced = false;
            *link = memmove(start + kept, row, size);
            kept += size;
        } else {
            *link = row->next;
        }
        offset += size;
    }
    block->used_bytes = kept;
}

static bool is_unpinned(og_lru_link *link) {
    return atomic_load(&OG_CONTAINER_OF(link, og_row_block, link)->pins) == 0;
}

static og_row_block *take_oldest(og_row_cache *cache) {
    og_lru_link *link = og_lru_evict(&cache->blocks, is_unpinned);
    return link ? OG_CONTAINER_OF(link, og_row_block, link) : NULL;
}

bool og_row_cache_shrink(og_row_cache *cache) {
    og_region memory = {0};
    pthread_mutex_lock(&cache->mutex);
    og_row_block *block = take_oldest(cache);
    if (block) {
        sweep(cache, block, false);
        cache->filling = block == cache->filling ? NULL : cache->filling;
        memory = block->memory;
    } else if (!cache->is_growing && cache->blocks.count == 0) {
        memory = cache->buckets;
        cache->buckets = (og_region){0};
    }
    const size_t freed = memory.size;
    atomic_fetch_sub(&cache->held_bytes, freed);
    pthread_mutex_unlock(&cache->mutex);
    og_region_free(&memory);
    return freed > 0;
}

void og_row_cache_age(og_row_cache *cache) {
    const uint64_t evicted_bytes =
        atomic_load_explicit(&cache->pager->cache.evicted_pages, memory_order_relaxed) *
        OG_PAGE_BYTES;
    if (evicted_bytes <= atomic_load_explicit(&cache->aged_bytes, memory_order_relaxed))
        return;
    pthread_mutex_lock(&cache->mutex);
    og_lru_link *oldest = cache->blocks.oldest;
    const bool is_idle = oldest && !atomic_load(&oldest->referenced);
    atomic_store(&cache->aged_bytes,
                 evicted_bytes +
                     (oldest ? OG_CONTAINER_OF(oldest, og_row_block, link)->memory.size : OG_MIB));
    if (oldest && !is_idle) {
        og_lru_remove(&cache->blocks, oldest);
        og_lru_add(&cache->blocks, oldest);
    }
    pthread_mutex_unlock(&cache->mutex);
    if (is_idle)
        (void)og_row_cache_shrink(cache);
}

void og_row_cache_destroy(og_row_cache *cache) {
    while (og_row_cache_shrink(cache)) {
    }
}

/* Rows may take three quarters of what is free, or that the caches hold beyond indexes and filters.
 */
static bool may_grow(const og_row_cache *cache, size_t bytes) {
    const og_page_cache *pages = &cache->pager->cache;
    const og_budget *budget = &cache->pager->budget;
    const size_t rows = atomic_load(&cache->held_bytes);
    return (rows + bytes) / 3 * 4 + og_page_cache_guide_bytes(pages) +
               atomic_load(&budget->used_bytes) <=
           rows + atomic_load(&pages->held_bytes) + budget->limit_bytes;
}

/* Adds the buckets or a block, letting go of the mutex meanwhile (B2). */
static void grow(og_row_cache *cache, size_t bytes) {
    og_region memory;
    cache->is_growing = true;
    pthread_mutex_unlock(&cache->mutex);
    const og_status status = og_region_new(&memory, &cache->pager->budget, bytes);
    pthread_mutex_lock(&cache->mutex);
    cache->is_growing = false;
    if (status != OG_OK)
        return;
    atomic_fetch_add(&cache->held_bytes, bytes);
    if (!cache->buckets.data) {
        cache->buckets = memory;
        return;
    }
    cache->filling = memory.data;
    *cache->filling = (og_row_block){.memory = memory, .used_bytes = sizeof(og_row_block)};
    og_lru_add(&cache->blocks, &cache->filling->link);
}

/* Remembers a refusal, and tells whether this row had met one lately. */
static bool was_refused(bucket *home, uint64_t hash) {
    uint8_t *slot = &home->refused[(hash >> 32) % sizeof home->refused];
    const uint8_t tag = (uint8_t)(hash >> 56) | 1;
    const bool seen = *slot == tag;
    *slot = seen ? 0 : tag;
    return seen;
}

static bool has_room(const og_row_block *block, size_t size) {
    return block && block->used_bytes + size <= block->memory.size;
}

static size_t next_growth_bytes(const og_row_cache *cache, size_t size) {
    const size_t limit = cache->pager->budget.limit_bytes;
    if (!cache->buckets.data)
        return og_min(limit / cache->budget_bytes_per_bucket, UINT32_MAX) * sizeof(bucket);
    const size_t usual_bytes =
        og_min(limit / BLOCKS_PER_BUDGET, cache->blocks.count * BLOCK_GROWTH_BYTES);
    return og_round_up(og_max(usual_bytes, MIN_ROWS_PER_BLOCK * size + sizeof(og_row_block)),
                       OG_MAPPED_REGION_BYTES);
}

static bool make_room(og_row_cache *cache, uint64_t hash, size_t size, bool may_replace) {
    if (!cache->buckets.data && !cache->is_growing &&
        may_grow(cache, next_growth_bytes(cache, size)))
        grow(cache, next_growth_bytes(cache, size));
    const size_t next_bytes = next_growth_bytes(cache, size);
    const og_budget *budget = &cache->pager->budget;
    if (cache->buckets.data && may_grow(cache, next_bytes) &&
        (may_replace || atomic_load(&budget->used_bytes) + next_bytes <= budget->limit_bytes)) {
        if (!has_room(cache->filling, size) && !cache->is_growing)
            grow(cache, next_bytes);
        return has_room(cache->filling, size);
    }
    if (!may_replace || cache->blocks.count == 0 ||
        !was_refused(bucket_of(cache, (uint32_t)hash), hash))
        return false;
    if (!has_room(cache->filling, size) && (cache->filling = take_oldest(cache))) {
        sweep(cache, cache->filling, true);
        og_lru_add(&cache->blocks, &cache->filling->link);
    }
    return has_room(cache->filling, size);
}

static void offer(og_row_cache *cache, uint64_t page_id, og_slice key, uint64_t hash,
                  og_slice value, bool may_replace) {
    const size_t size = entry_bytes(key.size, value.size);
    pthread_mutex_lock(&cache->mutex);
    if (make_room(cache, hash, size, may_replace) && !find(cache, page_id, key, (uint32_t)hash)) {
        og_row_block *block = cache->filling;
        bucket *home = bucket_of(cache, (uint32_t)hash);
        entry *row = (entry *)((uint8_t *)block + block->used_bytes);
        *row = (entry){.next = home->first,
                       .page_id = page_id,
                       .hash = (uint32_t)hash,
                       .key_bytes = key.size & 0xFFF,
                       .value_bytes = value.size & ((1U << VALUE_SIZE_BITS) - 1)};
        if (page_id == NO_PAGE)
            row->block = block;
        og_copy(row + 1, key.data, key.size);
        og_copy((uint8_t *)(row + 1) + key.size, value.data, value.size);
        home->first = row;
        home->present |= present_bit((uint32_t)hash);
        block->used_bytes += size;
    }
    pthread_mutex_unlock(&cache->mutex);
}

void og_row_cache_offer(og_row_cache *cache, uint64_t page_id, og_slice key, uint64_t hash,
                        og_slice value) {
    if (atomic_load_explicit(&cache->pager->cache.evicted_pages, memory_order_relaxed) > 0 &&
        entry_bytes(key.size, value.size) <= MAX_ROW_BYTES)
        offer(cache, page_id, key, hash, value, true);
}

void og_row_cache_offer_large(og_row_cache *cache, og_slice key, uint64_t hash, og_slice value,
                              bool may_replace) {
    if (value.size >> VALUE_SIZE_BITS == 0 &&
        value.size <= cache->pager->budget.limit_bytes / LARGEST_VALUE_SHARE)
        offer(cache, NO_PAGE, key, hash, value, may_replace);
}
