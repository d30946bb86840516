#include "pager/page_cache.h"

#include "pager/epoch.h"

#define SMALL_CHUNK_FRAMES 16
#define FIRST_CHUNK_STEP_FRAMES 32
#define EVICTION_BATCH 32
#define MAX_FRAMES ((size_t)1 << 31)
#define FRAME_COST_BYTES (OG_PAGE_BYTES + sizeof(og_frame))

/* Set in `pins` from a frame's eviction until it is published again. A reader that finds it set
 * takes its pin back. */
#define UNPINNABLE ((uint32_t)1 << 31)

/* A frame's link.tag is one of these, or CACHED plus its rank. */
enum {
    ABSENT, /* no memory behind it */
    FREE,
    BUSY, /* being read into, or cooling */
    CACHED
};

/* Memory comes and goes a chunk at a time, so that huge pages stay whole. */
struct og_frame_chunk {
    uint32_t present_frames;
    uint32_t worth; /* of its cached pages: the least worthy chunk is given up first */
    bool tried, is_sparse;
};

static const uint32_t rank_worth[OG_RANK_COUNT] = {1, 16, 64};

static size_t chunk_table_bytes(const og_page_cache *cache) {
    return cache->chunk_count * sizeof(og_frame_chunk);
}

static size_t all_frames(const og_page_cache *cache) {
    return cache->chunk_count * cache->chunk_frames;
}

/* | buckets | chunks | frames | pages |   One mapping, since each costs a short-lived handle dear.
 */
static og_status reserve(og_page_cache *cache) {
    const size_t bucket_count = og_power_of_two(all_frames(cache));
    const size_t chunks_at = bucket_count * sizeof(uint32_t);
    const size_t frames_at = og_round_up(chunks_at + chunk_table_bytes(cache), OG_CACHE_LINE_BYTES);
    const size_t pages_at = og_round_up(frames_at + all_frames(cache) * sizeof(og_frame),
                                        cache->chunk_frames * OG_PAGE_BYTES);
    OG_TRY(og_region_reserve(&cache->memory, cache->budget,
                             pages_at + all_frames(cache) * OG_PAGE_BYTES));
    og_budget_charge(cache->budget, chunk_table_bytes(cache));
    uint8_t *start = cache->memory.data;
    cache->buckets = cache->memory.data;
    cache->chunks = (og_frame_chunk *)(start + chunks_at);
    cache->frames = (og_frame *)(start + frames_at);
    cache->pages = start + pages_at;
    cache->bucket_mask = bucket_count - 1;
    /* Memory that is read before it is written faults twice. */
    atomic_init(cache->buckets, 0);
    *cache->chunks = (og_frame_chunk){0};
    cache->frames->link.tag = ABSENT;
    return OG_OK;
}

og_status og_page_cache_init(og_page_cache *cache, og_budget *budget) {
    *cache = (og_page_cache){.budget = budget, .mutex = PTHREAD_MUTEX_INITIALIZER};
    OG_TRY(og_epoch_start());
    cache->chunk_frames = budget->limit_bytes >= OG_HUGE_RESERVATION_BYTES
                              ? OG_HUGE_PAGE_BYTES / OG_PAGE_BYTES
                              : SMALL_CHUNK_FRAMES;
    cache->chunk_count =
        og_min(budget->limit_bytes / OG_PAGE_BYTES, MAX_FRAMES) / cache->chunk_frames;
    return reserve(cache);
}

void og_page_cache_destroy(og_page_cache *cache) {
    if (!cache->memory.data)
        return;
    const size_t used_buckets = og_min(atomic_load(&cache->next_page_id), cache->bucket_mask + 1);
    og_budget_release(cache->budget, atomic_load(&cache->held_bytes) + chunk_table_bytes(cache) +
                                         used_buckets * sizeof(uint32_t));
    og_region_free(&cache->memory);
}

uint64_t og_page_cache_new_ids(og_page_cache *cache, uint32_t count) {
    const uint64_t first = atomic_fetch_add(&cache->next_page_id, count);
    const uint64_t bucket_count = cache->bucket_mask + 1;
    if (first < bucket_count) /* these ids bring more buckets into use */
        og_budget_charge(cache->budget, og_min(count, bucket_count - first) * sizeof(uint32_t));
    return first;
}

size_t og_page_cache_guide_bytes(const og_page_cache *cache) {
    return (atomic_load(&cache->rank_pages[OG_RANK_FILTER]) +
            atomic_load(&cache->rank_pages[OG_RANK_INDEX])) *
           FRAME_COST_BYTES;
}

static og_frame *frame_of_link(og_lru_link *link) {
    return OG_CONTAINER_OF(link, og_frame, link);
}

static og_frame *frame_of_page(const og_page_cache *cache, const uint8_t *page) {
    return &cache->frames[(size_t)(page - cache->pages) / OG_PAGE_BYTES];
}

static uint8_t *page_of(const og_page_cache *cache, const og_frame *frame) {
    return cache->pages + (size_t)(frame - cache->frames) * OG_PAGE_BYTES;
}

static og_frame_chunk *chunk_of(const og_page_cache *cache, const og_frame *frame) {
    return &cache->chunks[(size_t)(frame - cache->frames) / cache->chunk_frames];
}

const uint8_t *og_page_cache_pin(og_page_cache *cache, uint64_t page_id, bool hit) {
    og_epoch_reader *reader = og_epoch_enter();
    const uint32_t slot = og_page_cache_locate(cache, page_id);
    og_frame *frame = slot != 0 ? &cache->frames[slot - 1] : NULL;
    if (frame && (atomic_fetch_add(&frame->pins, 1) & UNPINNABLE)) {
        atomic_fetch_sub(&frame->pins, 1);
        frame = NULL;
    }
    og_epoch_leave(reader);
    if (frame && hit)
        og_lru_touch(&frame->link);
    return frame ? page_of(cache, frame) : NULL;
}

void og_page_cache_unpin(og_page_cache *cache, const uint8_t *page) {
    if (page)
        atomic_fetch_sub(&frame_of_page(cache, page)->pins, 1);
}

/* ---- All that follows runs under the mutex. Readers never take it inside an epoch (E1), so it is
 * safe to wait for them while holding it. ---- */

static void make_free(og_page_cache *cache, og_frame *frame) {
    frame->link.tag = FREE;
    og_lru_add(&cache->free, &frame->link);
}

static bool claim_unpinned(og_lru_link *link) {
    uint32_t unpinned = 0;
    return atomic_compare_exchange_strong(&frame_of_link(link)->pins, &unpinned, UNPINNABLE);
}

/* Takes a claimed frame, already off its queue, out of its bucket. Its own `next` is left for the
 * readers that are passing through it. */
static void start_cooling(og_page_cache *cache, og_frame *frame) {
    const uint32_t slot = (uint32_t)(frame - cache->frames) + 1;
    _Atomic uint32_t *link = &cache->buckets[frame->page_id & cache->bucket_mask];
    while (atomic_load(link) != slot)
        link = &cache->frames[atomic_load(link) - 1].next;
    atomic_store(link, atomic_load(&frame->next));

    const int rank = frame->link.tag - CACHED;
    chunk_of(cache, frame)->worth -= rank_worth[rank];
    atomic_fetch_sub(&cache->rank_pages[rank], 1);
    frame->link.tag = BUSY;
    og_lru_add(&cache->cooling, &frame->link);
}

static void finish_cooling(og_page_cache *cache) {
    if (cache->cooling.count > 0)
        og_epoch_wait(cache->cooling_epoch);
    while (cache->cooling.count > 0)
        make_free(cache, frame_of_link(og_lru_evict(&cache->cooling, NULL)));
}

static void evict_if_unpinned(og_page_cache *cache, og_frame *frame) {
    if (frame->link.tag >= CACHED && claim_unpinned(&frame->link)) {
        og_lru_remove(&cache->ranks[frame->link.tag - CACHED], &frame->link);
        start_cooling(cache, frame);
    }
}

static void evict_batch(og_page_cache *cache, og_page_rank rank) {
    og_lru *queue = &cache->ranks[rank];
    const size_t batch = og_min(EVICTION_BATCH, queue->count / 16 + 1);
    for (size_t i = 0; i < batch; i++) {
        og_lru_link *victim = og_lru_evict(queue, claim_unpinned);
        if (!victim)
            break;
        start_cooling(cache, frame_of_link(victim));
        atomic_fetch_add_explicit(&cache->evicted_pages, 1, memory_order_relaxed);
    }
    cache->cooling_epoch = og_epoch_advance();
}

static void set_present_frames(og_page_cache *cache, og_frame_chunk *chunk, size_t count) {
    const bool is_sparse = count > 0 && count < cache->chunk_frames;
    if (is_sparse != chunk->is_sparse)
        og_region_set_sparse(cache->pages, all_frames(cache) * OG_PAGE_BYTES,
                             (size_t)(chunk - cache->chunks) * cache->chunk_frames * OG_PAGE_BYTES,
                             is_sparse);
    chunk->is_sparse = is_sparse;
    chunk->present_frames = (uint32_t)count;
}

/* With `overdraw`, adds a chunk even if the budget has no room for it. */
static bool grow(og_page_cache *cache, bool overdraw) {
    const og_budget *budget = cache->budget;
    if (!overdraw && atomic_load(&budget->used_bytes) + FRAME_COST_BYTES * cache->chunk_frames >
                         budget->limit_bytes)
        return false;
    size_t position = 0;
    while (position < cache->chunk_count &&
           cache->chunks[position].present_frames == cache->chunk_frames)
        position++;
    if (position == cache->chunk_count)
        return false;

    og_frame_chunk *chunk = &cache->chunks[position];
    /* The first chunk is on small pages, so it can come a little at a time. */
    const size_t absent = cache->chunk_frames - chunk->present_frames;
    size_t added = position == 0 ? og_min(absent, FIRST_CHUNK_STEP_FRAMES) : absent;
    const size_t bytes = added * FRAME_COST_BYTES;
    if (overdraw)
        atomic_fetch_add(&cache->budget->used_bytes, bytes);
    else if (!og_budget_try_charge(cache->budget, bytes))
        return false;
    atomic_fetch_add(&cache->held_bytes, bytes);
    if (position > 0 && cache->reached_frames <= cache->chunk_frames) {
        og_region_allow_huge(cache->pages, all_frames(cache) * OG_PAGE_BYTES);
        og_region_allow_huge(cache->frames, all_frames(cache) * sizeof(og_frame));
    }
    set_present_frames(cache, chunk, chunk->present_frames + added);
    cache->reached_frames =
        og_max(cache->reached_frames, position * cache->chunk_frames + chunk->present_frames);
    for (og_frame *frame = &cache->frames[position * cache->chunk_frames]; added > 0; frame++) {
        if (frame->link.tag == ABSENT) {
            make_free(cache, frame);
            added--;
        }
    }
    return true;
}

static bool refill(og_page_cache *cache, bool must) {
    if (cache->cooling.count == 0 && grow(cache, false))
        return true;
    for (int rank = 0; rank < OG_RANK_COUNT && cache->cooling.count == 0; rank++)
        if (rank == OG_RANK_DATA || must)
            evict_batch(cache, (og_page_rank)rank);
    finish_cooling(cache);
    if (cache->free.count == 0)
        return must && grow(cache, true);
    /* The next batch cools while this one is used, so that the wait for it is over at once. */
    if (!grow(cache, false) && cache->ranks[OG_RANK_DATA].count > 4 * EVICTION_BATCH)
        evict_batch(cache, OG_RANK_DATA);
    return true;
}

og_status og_page_cache_take(og_page_cache *cache, uint8_t **frames, size_t wanted, size_t *taken) {
    size_t count = 0;
    pthread_mutex_lock(&cache->mutex);
    while (count < wanted && (cache->free.count > 0 || refill(cache, count == 0))) {
        og_frame *frame = frame_of_link(cache->free.oldest);
        og_lru_remove(&cache->free, &frame->link);
        frame->link.tag = BUSY;
        frames[count++] = page_of(cache, frame);
    }
    pthread_mutex_unlock(&cache->mutex);
    *taken = count;
    if (count == 0)
        return og_fail(OG_TOO_BIG, "open cursors hold every page of the memory budget; close some "
                                   "or raise memory_bytes");
    return OG_OK;
}

void og_page_cache_return(og_page_cache *cache, const uint8_t *frame) {
    pthread_mutex_lock(&cache->mutex);
    make_free(cache, frame_of_page(cache, frame));
    pthread_mutex_unlock(&cache->mutex);
}

const uint8_t *og_page_cache_publish(og_page_cache *cache, const uint8_t *filled, uint64_t page_id,
                                     og_page_rank rank) {
    og_frame *frame = frame_of_page(cache, filled);
    pthread_mutex_lock(&cache->mutex);
    const uint32_t existing = og_page_cache_locate(cache, page_id);
    if (existing != 0) {
        make_free(cache, frame);
        frame = &cache->frames[existing - 1];
        atomic_fetch_add(&frame->pins, 1);
    } else {
        _Atomic uint32_t *bucket = &cache->buckets[page_id & cache->bucket_mask];
        frame->page_id = page_id;
        frame->link.tag = (uint8_t)(CACHED + rank);
        atomic_store_explicit(&frame->pins, 1, memory_order_relaxed);
        atomic_store_explicit(&frame->next, atomic_load(bucket), memory_order_relaxed);
        og_lru_add(&cache->ranks[rank], &frame->link);
        chunk_of(cache, frame)->worth += rank_worth[rank];
        atomic_fetch_add(&cache->rank_pages[rank], 1);
        atomic_store(bucket, (uint32_t)(frame - cache->frames) + 1);
    }
    pthread_mutex_unlock(&cache->mutex);
    return page_of(cache, frame);
}

void og_page_cache_forget(og_page_cache *cache, uint64_t first_page_id, uint32_t count) {
    pthread_mutex_lock(&cache->mutex);
    /* By ids or by frames, whichever are fewer: a manifest may claim billions of pages. */
    const size_t frame_count = cache->reached_frames;
    for (uint32_t i = 0; i < og_min(count, frame_count); i++) {
        const uint32_t slot =
            count < frame_count ? og_page_cache_locate(cache, first_page_id + i) : i + 1;
        if (slot != 0 && cache->frames[slot - 1].page_id - first_page_id < count)
            evict_if_unpinned(cache, &cache->frames[slot - 1]);
    }
    cache->cooling_epoch = og_epoch_advance();
    pthread_mutex_unlock(&cache->mutex);
}

/* Returns to the system the frames of a chunk that nobody is using. */
static bool release_chunk(og_page_cache *cache, og_frame_chunk *chunk) {
    og_frame *frames = &cache->frames[(size_t)(chunk - cache->chunks) * cache->chunk_frames];
    for (size_t i = 0; i < cache->chunk_frames; i++)
        evict_if_unpinned(cache, &frames[i]);
    cache->cooling_epoch = og_epoch_advance();
    finish_cooling(cache);

    size_t released = 0;
    for (size_t start = 0, end = 0; start < cache->chunk_frames; start = ++end) {
        for (; end < cache->chunk_frames && frames[end].link.tag == FREE; end++) {
            og_lru_remove(&cache->free, &frames[end].link);
            frames[end].link.tag = ABSENT;
        }
        if (end > start)
            og_region_discard(page_of(cache, &frames[start]), (end - start) * OG_PAGE_BYTES);
        released += end - start;
    }
    set_present_frames(cache, chunk, chunk->present_frames - released);
    atomic_fetch_sub(&cache->held_bytes, released * FRAME_COST_BYTES);
    og_budget_release(cache->budget, released * FRAME_COST_BYTES);
    return released > 0;
}

static og_frame_chunk *least_worthy_untried_chunk(const og_page_cache *cache) {
    og_frame_chunk *least = NULL;
    for (og_frame_chunk *chunk = cache->chunks; chunk < cache->chunks + cache->chunk_count; chunk++)
        if (chunk->present_frames > 0 && !chunk->tried && (!least || chunk->worth <= least->worth))
            least = chunk;
    return least;
}

bool og_page_cache_shrink(og_page_cache *cache, size_t keep_bytes) {
    if (atomic_load(&cache->held_bytes) <= keep_bytes)
        return false;
    pthread_mutex_lock(&cache->mutex);
    for (size_t i = 0; i < cache->chunk_count; i++)
        cache->chunks[i].tried = false;
    og_frame_chunk *chunk = NULL;
    while ((chunk = least_worthy_untried_chunk(cache)) && !release_chunk(cache, chunk))
        chunk->tried = true;
    pthread_mutex_unlock(&cache->mutex);
    return chunk != NULL;
}
