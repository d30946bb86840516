#include "tests/engine/plain_map.h"

#include "pager/bytes.h"
#include "tests/support/random.h"
#include "tests/support/test.h"

#define MAX_VALUE_BYTES OG_MIB

int plain_compare(og_slice a, og_slice b) {
    if (a.size == SIZE_MAX || b.size == SIZE_MAX)
        return (a.size == SIZE_MAX) - (b.size == SIZE_MAX);
    const size_t shared = og_min(a.size, b.size);
    const int order = shared > 0 ? memcmp(a.data, b.data, shared) : 0;
    return order != 0 ? order : (a.size > b.size) - (a.size < b.size);
}

size_t plain_map_rank(const plain_map *map, og_slice key) {
    size_t low = 0;
    for (size_t high = map->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (plain_compare(map->rows[middle].key, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const plain_row *plain_map_find(const plain_map *map, og_slice key) {
    const size_t rank = plain_map_rank(map, key);
    return rank < map->count && plain_compare(map->rows[rank].key, key) == 0 ? &map->rows[rank]
                                                                             : NULL;
}

void plain_map_put(plain_map *map, plain_row row) {
    const size_t rank = plain_map_rank(map, row.key);
    if (!plain_map_find(map, row.key)) {
        if (!map->rows || map->count == og_power_of_two(map->count)) {
            plain_row *rows = realloc(map->rows, og_power_of_two(map->count + 1) * sizeof row);
            require(rows);
            map->rows = rows;
        }
        memmove(map->rows + rank + 1, map->rows + rank, (map->count++ - rank) * sizeof row);
    }
    map->rows[rank] = row;
}

static void remove_rows(plain_map *map, size_t start, size_t end) {
    if (start < end)
        memmove(map->rows + start, map->rows + end, (map->count - end) * sizeof(plain_row));
    map->count -= end - start;
}

void plain_map_delete(plain_map *map, og_slice key) {
    const size_t rank = plain_map_rank(map, key);
    remove_rows(map, rank, rank + (plain_map_find(map, key) != NULL));
}

void plain_map_delete_range(plain_map *map, og_slice from, og_slice to) {
    remove_rows(map, plain_map_rank(map, from), plain_map_rank(map, to));
}

plain_map plain_map_copy(const plain_map *map) {
    plain_map copy = {malloc(og_power_of_two(map->count) * sizeof(plain_row)), map->count};
    require(copy.rows);
    og_copy(copy.rows, map->rows, map->count * sizeof(plain_row));
    return copy;
}

void plain_map_free(plain_map *map) {
    free(map->rows);
    *map = (plain_map){0};
}

og_slice plain_row_value(const plain_row *row) {
    static uint8_t bytes[MAX_VALUE_BYTES];
    require(row->value_bytes <= sizeof bytes);
    test_random_fill(&(test_random){row->value_seed}, bytes, row->value_bytes);
    if (row->value_seed % 4 != 0) /* most values compress */
        memset(bytes, (int)(row->value_seed & 0xFF), row->value_bytes / 4 * (row->value_seed % 4));
    return og_slice_of(bytes, row->value_bytes);
}
