/* An index page that passes validation is searched within its bounds, and the checksum behind its
 * payload has no say in the answer.
 *
 *     | key size: u16 | key | payload | */
#include "tests/fuzz/target.h"
#include "tests/index/pgm/built_index.h"

static void seed_index(const key_set *set, test_random *random) {
    built_index index;
    built_index_init(&index, set, 2);
    for (uint32_t i = 0; i < index.pages.count && set->count > 0; i++) {
        const og_slice key = set->keys[test_random_below(random, set->count)];
        uint8_t head[2 + OG_MAX_KEY_BYTES];
        og_store_u16(head, (uint16_t)key.size);
        og_copy(head + 2, key.data, key.size);
        fuzz_seed(og_slice_of(head, 2 + key.size),
                  fuzz_trim_page(og_page_list_at(&index.pages, i)));
    }
    built_index_free(&index);
}

void fuzz_prepare(test_random *random) {
    for (key_set_kind kind = 0; kind < KEY_SET_KINDS; kind++) {
        for (size_t count = 20; count <= (kind == KEY_SET_LONGEST ? 20 : 5120); count *= 16) {
            key_set set = key_set_new(kind, count, random);
            seed_index(&set, random);
            key_set_free(&set);
        }
    }
}

static void search(uint8_t *page, og_slice key) {
    og_store_u64(page + OG_PAGE_PAYLOAD_BYTES, 0);
    const og_pgm_step first = og_pgm_page_find(page, key);
    og_store_u64(page + OG_PAGE_PAYLOAD_BYTES, UINT64_MAX);
    const og_pgm_step second = og_pgm_page_find(page, key);
    require(first.number == second.number && first.is_target == second.is_target);
}

/* The key, and keys that part from it upward and downward at several depths. */
static void search_around(uint8_t *page, og_slice key) {
    search(page, og_slice_of(NULL, 0));
    for (size_t cut = 0; cut < key.size; cut += 1 + cut / 2) {
        const size_t size = key.size - cut;
        uint8_t *bytes = fuzz_copy(key, size);
        search(page, og_slice_of(bytes, size));
        bytes[size - 1] = UINT8_MAX;
        search(page, og_slice_of(bytes, size));
        free(bytes);
    }
}

void fuzz_try(og_slice bytes) {
    og_decoder in = og_decoder_of(bytes);
    const og_slice key = fuzz_take(&in, fuzz_take_number(&in, 2) % (OG_MAX_KEY_BYTES + 1));
    uint8_t *page = fuzz_copy(fuzz_take(&in, OG_PAGE_PAYLOAD_BYTES), OG_PAGE_BYTES);
    if (og_pgm_page_is_valid(page))
        search_around(page, key);
    free(page);
}
