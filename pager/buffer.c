#include "pager/buffer.h"

#include <stdlib.h>

og_status og_buffer_reserve(og_buffer *buffer, size_t capacity) {
    if (capacity <= buffer->capacity)
        return OG_OK;
    capacity = og_max(capacity, buffer->capacity + buffer->capacity / 2);
    void *data = realloc(buffer->data, capacity);
    if (!data)
        return og_fail_memory();
    buffer->data = data;
    buffer->capacity = capacity;
    return OG_OK;
}

og_status og_buffer_append(og_buffer *buffer, og_slice bytes) {
    if (bytes.size == 0)
        return OG_OK;
    OG_TRY(og_buffer_reserve(buffer, buffer->size + bytes.size));
    memcpy((uint8_t *)buffer->data + buffer->size, bytes.data, bytes.size);
    buffer->size += bytes.size;
    return OG_OK;
}

void og_buffer_free(og_buffer *buffer) {
    if (!buffer)
        return;
    free(buffer->data);
    *buffer = (og_buffer){0};
}
