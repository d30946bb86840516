#include "index/pgm/boundary.h"

og_boundary og_boundary_between(og_slice last, og_slice next) {
    const size_t shared = og_key_shared_bytes(last, next);
    return (og_boundary){
        .next = og_slice_of(next.data, og_min(next.size, shared + 8)),
        .last_word = og_key_word(last, shared),
        .last_size = (uint16_t)og_min(last.size, shared + 8),
        .shared_bytes = (uint16_t)shared,
    };
}

og_slice og_boundary_last(const og_boundary *boundary, uint8_t buffer[OG_MAX_KEY_BYTES]) {
    const size_t shared = boundary->shared_bytes;
    uint8_t word[8];
    og_store_be64(word, boundary->last_word);
    memcpy(buffer, boundary->next.data, shared);
    memcpy(buffer + shared, word, boundary->last_size - shared);
    return og_slice_of(buffer, boundary->last_size);
}

/* The keys lie end to end in the order of their boundaries. */
static void point_at_keys(og_boundary_queue *queue) {
    og_boundary *items = queue->items.data;
    const uint8_t *key = queue->keys.data;
    for (size_t i = 0; i < queue->count; i++) {
        items[i].next.data = key;
        key += items[i].next.size;
    }
}

og_status og_boundary_queue_push(og_boundary_queue *queue, og_budget *budget,
                                 og_boundary boundary) {
    OG_TRY(og_region_grow(&queue->items, budget, (queue->count + 1) * sizeof boundary));
    if (queue->key_bytes + boundary.next.size > queue->keys.size) {
        OG_TRY(og_region_grow(&queue->keys, budget, queue->key_bytes + boundary.next.size));
        point_at_keys(queue);
    }
    uint8_t *key = (uint8_t *)queue->keys.data + queue->key_bytes;
    memcpy(key, boundary.next.data, boundary.next.size);
    boundary.next.data = key;
    ((og_boundary *)queue->items.data)[queue->count++] = boundary;
    queue->key_bytes += boundary.next.size;
    return OG_OK;
}

void og_boundary_queue_drop(og_boundary_queue *queue, size_t count) {
    if (count == 0)
        return;
    og_boundary *items = queue->items.data;
    for (size_t i = 0; i < count; i++)
        queue->key_bytes -= items[i].next.size;
    queue->count -= count;
    if (queue->count == 0)
        return;
    memmove(queue->keys.data, items[count].next.data, queue->key_bytes);
    memmove(items, items + count, queue->count * sizeof *items);
    point_at_keys(queue);
}

size_t og_boundary_queue_bytes(const og_boundary_queue *queue) {
    return queue->items.size + queue->keys.size;
}

void og_boundary_queue_free(og_boundary_queue *queue) {
    og_region_free(&queue->items);
    og_region_free(&queue->keys);
    *queue = (og_boundary_queue){0};
}
