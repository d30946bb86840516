#include "tests/support/key_sets.h"

#include "index/key.h"
#include "tests/support/test.h"

#include <stdio.h>

/* The key being made. It still holds the one before, which a kind may build on. */
typedef struct draft {
    uint8_t bytes[OG_MAX_KEY_BYTES];
    size_t size;
    size_t position, count;
    test_random *random;
} draft;

static void set_integer(draft *key, uint64_t value) {
    og_store_be64(key->bytes, value);
    key->size = 8;
}

static void draw_random(draft *key) {
    set_integer(key, test_random_next(key->random));
}

static void draw_short(draft *key) {
    key->size = key->position == 0 ? 0 : 1 + test_random_below(key->random, 3);
    test_random_fill(key->random, key->bytes, key->size);
}

static void draw_extreme(draft *key) {
    const uint64_t distance = key->position / 2;
    set_integer(key, key->position % 2 == 0 ? distance : UINT64_MAX - distance);
}

static void draw_consecutive(draft *key) {
    set_integer(key, (UINT64_C(1) << 63) - key->count / 2 + key->position);
}

static void draw_outlier(draft *key) {
    set_integer(key, key->position == 0 ? UINT64_MAX - 12345 : 3 * key->position);
}

static void draw_exponential(draft *key) {
    set_integer(key, test_random_next(key->random) >> (key->position % 64));
}

static void draw_long_prefix(draft *key) {
    memset(key->bytes, 'p', 1000);
    key->size = 1001 + test_random_below(key->random, 12);
    test_random_fill(key->random, key->bytes + 1000, key->size - 1000);
}

static void draw_longest(draft *key) {
    key->size = OG_MAX_KEY_BYTES;
    const bool new_group = key->position == 0 || test_random_below(key->random, 5) == 0;
    const size_t kept = new_group ? 0 : key->size - 2;
    test_random_fill(key->random, key->bytes + kept, key->size - kept);
}

static void draw_nested(draft *key) {
    const size_t added = key->position % 300 == 0 ? 4 : 1;
    if (added > 1)
        key->size = 0;
    test_random_fill(key->random, key->bytes + key->size, added);
    key->size += added;
}

static void draw_trailing_zeros(draft *key) {
    const size_t chain = 20;
    og_store_be32(key->bytes, (uint32_t)(key->position / chain));
    key->size = 4 + key->position % chain;
}

static void draw_clustered(draft *key) {
    const size_t gap_limit = test_random_below(key->random, 2000) == 0 ? (size_t)1 << 32 : 4;
    set_integer(key, og_load_be64(key->bytes) + 1 + test_random_below(key->random, gap_limit));
}

static void draw_tenant(draft *key) {
    static const char *const tables[] = {"events", "invoices", "orders", "users"};
    const size_t tenant = test_random_below(key->random, 1 + key->count / 5000);
    const char *table = tables[test_random_below(key->random, 4)];
    const size_t month = 1 + test_random_below(key->random, 12);
    key->size =
        (size_t)snprintf((char *)key->bytes, sizeof key->bytes, "tenant/%04zu/%s/2024-%02zu/%012zu",
                         tenant, table, month, test_random_below(key->random, 1000000000));
}

static const struct {
    const char *name;
    void (*draw)(draft *key);
    size_t max_count;
} kinds[KEY_SET_KINDS] = {
    [KEY_SET_NONE] = {"none", draw_random, 0},
    [KEY_SET_ONE] = {"one", draw_random, 1},
    [KEY_SET_EMPTY_KEY] = {"empty key", draw_short, SIZE_MAX},
    [KEY_SET_EXTREMES] = {"extremes", draw_extreme, SIZE_MAX},
    [KEY_SET_CONSECUTIVE] = {"consecutive", draw_consecutive, SIZE_MAX},
    [KEY_SET_OUTLIER] = {"outlier", draw_outlier, SIZE_MAX},
    [KEY_SET_EXPONENTIAL] = {"exponential", draw_exponential, SIZE_MAX},
    [KEY_SET_LONG_PREFIX] = {"long prefix", draw_long_prefix, SIZE_MAX},
    [KEY_SET_LONGEST] = {"longest", draw_longest, SIZE_MAX},
    [KEY_SET_NESTED] = {"nested", draw_nested, SIZE_MAX},
    [KEY_SET_TRAILING_ZEROS] = {"trailing zeros", draw_trailing_zeros, SIZE_MAX},
    [KEY_SET_RANDOM] = {"random", draw_random, SIZE_MAX},
    [KEY_SET_CLUSTERED] = {"clustered", draw_clustered, SIZE_MAX},
    [KEY_SET_TENANTS] = {"tenants", draw_tenant, SIZE_MAX},
};

static int compare_keys(const void *a, const void *b) {
    return og_key_compare(*(const og_slice *)a, *(const og_slice *)b);
}

static void drop_repeats(key_set *set) {
    size_t kept = 0;
    for (size_t i = 0; i < set->count; i++) {
        if (kept > 0 && og_key_equal(set->keys[kept - 1], set->keys[i]))
            free((void *)set->keys[i].data);
        else
            set->keys[kept++] = set->keys[i];
    }
    set->count = kept;
}

key_set key_set_new(key_set_kind kind, size_t count, test_random *random) {
    count = og_min(count, kinds[kind].max_count);
    key_set set = {kinds[kind].name, calloc(count + 1, sizeof(og_slice)), count};
    require(set.keys);
    draft key = {.count = count, .random = random};
    for (; key.position < count; key.position++) {
        kinds[kind].draw(&key);
        /* A block of its own, so that a sanitizer sees any read past the key's end. */
        void *copy = key.size > 0 ? malloc(key.size) : NULL;
        require(copy || key.size == 0);
        og_copy(copy, key.bytes, key.size);
        set.keys[key.position] = og_slice_of(copy, key.size);
    }
    qsort(set.keys, count, sizeof(og_slice), compare_keys);
    drop_repeats(&set);
    return set;
}

void key_set_free(key_set *set) {
    for (size_t i = 0; i < set->count; i++)
        free((void *)set->keys[i].data);
    free(set->keys);
    *set = (key_set){0};
}

size_t key_set_rank(const key_set *set, og_slice key) {
    size_t low = 0, high = set->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (og_key_compare(set->keys[middle], key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
