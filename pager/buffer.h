/* Filling an og_buffer. */
#ifndef OG_PAGER_BUFFER_H
#define OG_PAGER_BUFFER_H

#include "pager/bytes.h"
#include "pager/status.h"

static inline og_slice og_buffer_slice(const og_buffer *buffer) {
    return og_slice_of(buffer->data, buffer->size);
}

/* In both, `bytes` must not lie in the buffer. */
static inline og_status og_buffer_assign(og_buffer *buffer, og_slice bytes) {
    if (OG_UNLIKELY(bytes.size > buffer->capacity))
        OG_TRY(og_buffer_reserve(buffer, bytes.size));
    og_copy(buffer->data, bytes.data, bytes.size);
    buffer->size = bytes.size;
    return OG_OK;
}

og_status og_buffer_append(og_buffer *buffer, og_slice bytes);

#endif
