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

/* Where a key's size lies in its list: half the memory of a slice. */
typedef const uint8_t *bench_key_ref;

static inline og_slice bench_key_at(bench_key_ref ref) {
    uint16_t size;
    memcpy(&size, ref, sizeof size);
    return og_slice_of(ref + sizeof size, size);
}

/* Goes round and round a list. */
typedef struct bench_key_reader {
    const bench_key_list *list;
    size_t offset, index; /* of the next key */
} bench_key_reader;

static inline og_slice bench_key_next(bench_key_reader *reader) {
    og_slice key = bench_key_at(reader->list->bytes + reader->offset);
    reader->offset += sizeof(uint16_t) + key.size;
    if (++reader->index == reader->list->count)
        reader->offset = reader->index = 0;
    return key;
}

#endif
