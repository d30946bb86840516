/* The model that the store is held to: a sorted array. A value is named by a seed and a size. */
#ifndef OG_TESTS_ENGINE_PLAIN_MAP_H
#define OG_TESTS_ENGINE_PLAIN_MAP_H

#include <ogive/types.h>

typedef struct plain_row {
    og_slice key; /* borrowed from the test, which keeps its keys to the end */
    uint64_t value_seed;
    size_t value_bytes;
} plain_row;

/* Zeroed, it is empty. */
typedef struct plain_map {
    plain_row *rows;
    size_t count;
} plain_map;

int plain_compare(og_slice a, og_slice b);

/* The number of rows below `key`, which may be OG_END. */
size_t plain_map_rank(const plain_map *map, og_slice key);

/* The row with this key, or NULL. */
const plain_row *plain_map_find(const plain_map *map, og_slice key);

void plain_map_put(plain_map *map, plain_row row);
void plain_map_delete(plain_map *map, og_slice key);
void plain_map_delete_range(plain_map *map, og_slice from, og_slice to);
plain_map plain_map_copy(const plain_map *map);
void plain_map_free(plain_map *map);

/* The row's value, valid until the next call. */
og_slice plain_row_value(const plain_row *row);

#endif
