/* Small operations on borrowed bytes. */
#ifndef OG_TOOLS_SLICE_H
#define OG_TOOLS_SLICE_H

#include "failure.h"

#include <string.h>

#define SLICE_LITERAL(text)                                                                        \
    { (text), sizeof(text) - 1 }

#define UTF8_BOM "\xEF\xBB\xBF"

static inline og_slice slice_of_string(const char *text) {
    return og_slice_of(text, strlen(text));
}

static inline og_slice slice_of_buffer(const og_buffer *buffer) {
    return og_slice_of(buffer->data, buffer->size);
}

static inline uint8_t slice_at(og_slice slice, size_t offset) {
    return ((const uint8_t *)slice.data)[offset];
}

static inline og_slice slice_from(og_slice slice, size_t offset) {
    return og_slice_of((const uint8_t *)slice.data + offset, slice.size - offset);
}

/* The offset of the first such byte, or the size if there is none. */
static inline size_t slice_find(og_slice slice, int byte) {
    const uint8_t *found = slice.size ? memchr(slice.data, byte, slice.size) : NULL;
    return found ? (size_t)(found - (const uint8_t *)slice.data) : slice.size;
}

static inline bool slice_contains(og_slice slice, int byte) {
    return slice_find(slice, byte) < slice.size;
}

static inline bool slice_starts_with(og_slice slice, og_slice prefix) {
    return slice.size >= prefix.size && memcmp(slice.data, prefix.data, prefix.size) == 0;
}

static inline bool slice_starts_with_bom(og_slice slice) {
    return slice_starts_with(slice, (og_slice)SLICE_LITERAL(UTF8_BOM));
}

/* Key order, with OG_END above every key. */
static inline bool slice_less(og_slice a, og_slice b) {
    const size_t common = a.size < b.size ? a.size : b.size;
    const bool comparable = common > 0 && a.size != OG_END.size && b.size != OG_END.size;
    const int order = comparable ? memcmp(a.data, b.data, common) : 0;
    return order ? order < 0 : a.size < b.size;
}

static inline cli_status buffer_append(og_buffer *buffer, og_slice bytes) {
    if (bytes.size == 0)
        return CLI_OK;
    CLI_TRY(from_library(og_buffer_reserve(buffer, buffer->size + bytes.size)));
    memcpy((uint8_t *)buffer->data + buffer->size, bytes.data, bytes.size);
    buffer->size += bytes.size;
    return CLI_OK;
}

#endif
