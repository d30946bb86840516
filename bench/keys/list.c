#include "bench/keys/list.h"

#include "bench/fail.h"

#include <endian.h>
#include <stdlib.h>

void bench_key_list_add(bench_key_list *list, og_slice key) {
    uint16_t size = (uint16_t)key.size;
    size_t needed_bytes = list->used_bytes + sizeof size + size;
    if (!list->bytes || needed_bytes > list->capacity_bytes) {
        list->capacity_bytes = 2 * needed_bytes;
        list->bytes = bench_allocated(realloc(list->bytes, list->capacity_bytes));
    }
    memcpy(list->bytes + list->used_bytes, &size, sizeof size);
    memcpy(list->bytes + list->used_bytes + sizeof size, key.data, size);
    list->used_bytes = needed_bytes;
    list->count++;
}

void bench_key_list_add_u64(bench_key_list *list, uint64_t number) {
    uint64_t key = htobe64(number);
    bench_key_list_add(list, og_slice_of(&key, sizeof key));
}

void bench_key_list_free(bench_key_list *list) {
    free(list->bytes);
    *list = (bench_key_list){0};
}
