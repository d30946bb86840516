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

static inline og_slice slice_to(og_slice slice, size_t size) {
    return og_slice_of(slice.data, size);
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

static inline bool slice_is(og_slice slice, const char *text) {
    return slice.size == strlen(text) && slice_starts_with(slice, slice_of_string(text));
}

static inline bool slice_contains_text(og_slice slice, const char *text) {
    return slice.size > 0 && memmem(slice.data, slice.size, text, strlen(text)) != NULL;
}

/* Takes `prefix` off the start of the slice, if it is there. */
static inline bool slice_take(og_slice *slice, const char *prefix) {
    if (!slice_starts_with(*slice, slice_of_string(prefix)))
        return false;
    *slice = slice_from(*slice, strlen(prefix));
    return true;
}

/* Without the CR of a CRLF. */
static inline og_slice slice_without_return(og_slice line) {
    if (line.size > 0 && slice_at(line, line.size - 1) == '\r')
        line.size--;
    return line;
}

static inline og_slice slice_without_last_spaces(og_slice text) {
    while (text.size > 0 && slice_at(text, text.size - 1) == ' ')
        text.size--;
    return text;
}

/* Empty, or nothing but spaces. */
static inline bool slice_is_blank(og_slice line) {
    return slice_without_last_spaces(line).size == 0;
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

/* Steps through names that each end in NUL. `*name` starts as NULL. */
static inline bool names_next(const og_buffer *names, const char **name) {
    const char *first = names->data;
    *name = *name ? *name + strlen(*name) + 1 : first;
    return first && *name < first + names->size;
}

#endif
