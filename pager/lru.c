#include "pager/lru.h"

void og_lru_add(og_lru *queue, og_lru_link *link) {
    atomic_store_explicit(&link->referenced, false, memory_order_relaxed);
    link->newer = NULL;
    link->older = queue->newest;
    *(queue->newest ? &queue->newest->newer : &queue->oldest) = link;
    queue->newest = link;
    queue->count++;
}

void og_lru_remove(og_lru *queue, og_lru_link *link) {
    *(link->newer ? &link->newer->older : &queue->newest) = link->older;
    *(link->older ? &link->older->newer : &queue->oldest) = link->newer;
    queue->count--;
}

og_lru_link *og_lru_evict(og_lru *queue, bool (*claim)(og_lru_link *link)) {
    /* The second lap ignores the bits, which readers may set as fast as the first clears them. */
    const size_t count = queue->count;
    for (size_t step = 0; step < 2 * count; step++) {
        og_lru_link *link = queue->oldest;
        og_lru_remove(queue, link);
        const bool spared =
            step < count && atomic_load_explicit(&link->referenced, memory_order_relaxed);
        if (!spared && (!claim || claim(link)))
            return link;
        og_lru_add(queue, link);
    }
    return NULL;
}
