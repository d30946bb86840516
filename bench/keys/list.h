/* Keys packed end to end, so that reading them in order costs no cache miss.
 *
 *   | size: 2 bytes | key | size | key | ...
 */
#ifndef OG_BENCH_KEYS_LIST_H
#define OG_BENCH_KEYS_LIST_H

#include <ogive/types.h>

#include <string.h>

/* Starts zeroed. */
typedef struct bench_key_list {
    uint8_t *bytes;
    size_t used_bytes, capacity_bytes;
    size_t count;
} bench_key_list;

void bench_key_list_add(bench_key_list *list, og_slice key);

/* Adds the number as 8 big-endian bytes. */
void bench_key_list_add_u64(bench_key_list *list, uint64_t number);

void bench_key_list_free(bench_key_list *list);

static inline og_slice bench_key_list_at(const bench_key_list *list, size_t offset) {
    uint16_t size;
    memcpy(&size, list->bytes + offset, sizeof size);
    return og_slice_of(list->bytes + offset + sizeof size, size);
}

/* Goes round and round a list. */
typedef struct bench_key_reader {
    const bench_key_list *list;
    size_t offset, index; /* of the next key */
} bench_key_reader;

static inline og_slice bench_key_next(bench_key_reader *reader) {
    og_slice key = bench_key_list_at(reader->list, reader->offset);
    reader->offset += sizeof(uint16_t) + key.size;
    if (++reader->index == reader->list->count)
        reader->offset = reader->index = 0;
    return key;
}

#endif
