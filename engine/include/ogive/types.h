/* The vocabulary that every layer of Ogive shares. It depends on nothing else of ours. */
#ifndef OGIVE_TYPES_H
#define OGIVE_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define OG_API __attribute__((visibility("default")))

#define OG_MAX_KEY_BYTES 2048
#define OG_MAX_VALUE_BYTES 1073741824

/* Only OG_CONFLICT and OG_BUSY are worth a retry. */
typedef enum og_status {
    OG_OK = 0,
    OG_NOT_FOUND, /* no such key, row, space or store */
    OG_CONFLICT,  /* another commit changed what this transaction read */
    OG_BUSY,      /* held by another process, or by this one's open cursors or transactions */
    OG_CORRUPT,   /* a file is damaged or missing */
    OG_FULL,      /* no room on the disk */
    OG_IO,        /* the system refused or failed a file operation */
    OG_INVALID,   /* the call or its arguments make no sense */
    OG_TOO_BIG,   /* past a stated limit or the memory budget */
    OG_NO_MEMORY  /* the system refused an allocation */
} og_status;

/* Borrowed bytes. {NULL, 0} is the empty string. */
typedef struct og_slice {
    const void *data;
    size_t size;
} og_slice;

/* Bytes that the caller owns. Start it zeroed; calls grow and reuse it. */
typedef struct og_buffer {
    void *data;
    size_t size, capacity;
} og_buffer;

static inline og_slice og_slice_of(const void *data, size_t size) {
    og_slice slice = {data, size};
    return slice;
}

/* Bounds a range above every key. It is not itself a key. */
#define OG_END og_slice_of(NULL, SIZE_MAX)

/* Makes room for `capacity` bytes, keeping the contents and the size. */
OG_API og_status og_buffer_reserve(og_buffer *buffer, size_t capacity);

/* Frees the bytes and zeroes the buffer. Takes NULL. */
OG_API void og_buffer_free(og_buffer *buffer);

/* This thread's last failure: what, where, and what to do. The text is valid until the thread's
 * next failing call. An absent key or row is no failure and leaves it unchanged. */
OG_API const char *og_error(void);

/* The constant's name, such as "OG_BUSY". */
OG_API const char *og_status_name(og_status status);

#ifdef __cplusplus
}
#endif

#endif
