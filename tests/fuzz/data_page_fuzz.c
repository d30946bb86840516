/* A data page that passes validation, plain or out of a stored page, is read within its bounds. A
 * search finds each of its rows, and a page built from them holds the same rows.
 *
 *     | 0 | payload |     or     | 1 + the ordinal of a packed page: u8 | stored page's payload |
 */
#include "engine/run/data_page_builder.h"
#include "pager/packed_pages.h"
#include "tests/fuzz/target.h"
#include "tests/support/key_sets.h"

#define PAGES_PER_SEED 3

static og_pager pager;
static og_data_page_builder builder;

/* Takes rows from `*next` on, until the page is full. */
static size_t build_page(const key_set *set, size_t *next, test_random *random, uint8_t *page) {
    static const uint8_t value[40] = "a value that compresses, that compresses";
    for (; *next < set->count; ++*next) {
        og_row row = {.key = set->keys[*next], .kind = (og_row_kind)test_random_below(random, 3)};
        const size_t sizes[] = {test_random_below(random, sizeof value), OG_EXTENT_BYTES, 0};
        row.value = og_slice_of(value, sizes[row.kind]);
        if (!og_data_page_builder_add(&builder, &row, og_hint_of(og_key_hash(row.key))))
            break;
    }
    return og_data_page_builder_finish(&builder, false, page);
}

static void seed_pages(const key_set *set, test_random *random) {
    og_page_writer writer;
    og_page_packer packer = {0};
    assert_ok(og_page_writer_open(&writer, &pager, "packed", 1, 8 * OG_PAGE_BYTES));
    for (size_t next = 0; next < set->count && packer.page_count < PAGES_PER_SEED;) {
        uint8_t page[OG_PAGE_BYTES];
        const size_t used_bytes = build_page(set, &next, random, page);
        fuzz_seed(og_slice_of("", 1), og_slice_of(page, used_bytes));
        assert_ok(og_page_packer_add(&packer, &writer, page, used_bytes));
        fuzz_seed(og_slice_of(&(uint8_t){(uint8_t)packer.page_count}, 1),
                  fuzz_trim_page(packer.stored));
    }
    og_page_list_free(&packer.map);
    og_page_writer_close(&writer);
    og_folder_discard_file(&pager.folder, "packed");
}

void fuzz_prepare(test_random *random) {
    assert_ok(og_pager_open(&pager, &og_system_file_ops, ".", false, 2 * OG_MIB));
    for (key_set_kind kind = 0; kind < KEY_SET_KINDS; kind++) {
        key_set set = key_set_new(kind, kind == KEY_SET_LONGEST ? 6 : 300, random);
        builder.capacity_bytes = 100;
        seed_pages(&set, random);
        builder.capacity_bytes = OG_PACKED_PAYLOAD_BYTES;
        seed_pages(&set, random);
        key_set_free(&set);
    }
    builder.capacity_bytes = OG_PAGE_PAYLOAD_BYTES;
}

static og_row row_at(const og_data_page *page, uint32_t slot, og_key_copy *key) {
    og_row row = {0};
    og_data_page_read(page, slot, key->bytes, &row);
    require(row.key.size <= OG_MAX_KEY_BYTES);
    return row;
}

static void candidates_agree_with_the_portable_search(const og_data_page *page, og_slice key) {
    const uint32_t first = og_data_page_heads_below(page, og_head_of(key, page->prefix.size));
    for (uint64_t hint = 0; hint < 16; hint++)
        require(og_data_page_candidate(page, key, hint << 60) ==
                og_data_page_next_candidate(page, first, key, hint << 60));
}

static void find_row(const og_data_page *page, uint32_t slot, og_slice key) {
    bool equal = false;
    const og_stored_row stored = og_data_page_row(page, slot);
    require(og_data_page_search(page, key, &equal) == slot && equal);
    require(og_data_page_holds(page, &stored, key));
    const uint64_t hash = (uint64_t)og_data_page_hint(page, slot) << 60;
    uint32_t candidate = og_data_page_candidate(page, key, hash);
    while (candidate < slot)
        candidate = og_data_page_next_candidate(page, candidate + 1, key, hash);
    require(candidate == slot);
    const og_slice shorter = og_slice_of(key.data, key.size / 2);
    require(og_data_page_search(page, shorter, &equal) <= slot);
    candidates_agree_with_the_portable_search(page, key);
    candidates_agree_with_the_portable_search(page, shorter);
}

static void compare_rebuilt(const og_data_page *page) {
    uint8_t *bytes = fuzz_copy(og_slice_of(NULL, 0), OG_PAGE_BYTES);
    const uint32_t count = builder.count;
    (void)og_data_page_builder_finish(&builder, false, bytes);
    require(og_data_page_type.is_valid(bytes));
    const og_data_page rebuilt = og_data_page_of(bytes);
    require(rebuilt.count == count);
    for (uint32_t slot = 0; slot < count; slot++) {
        og_key_copy keys[2];
        const og_row row = row_at(page, slot, &keys[0]), again = row_at(&rebuilt, slot, &keys[1]);
        require(row.kind == again.kind && og_key_equal(row.key, again.key) &&
                og_key_equal(row.value, again.value));
    }
    free(bytes);
}

static void read_rows(const uint8_t *bytes) {
    const og_data_page page = og_data_page_of(bytes);
    for (uint32_t slot = 0; slot < page.count; slot++) {
        og_key_copy key;
        const og_row row = row_at(&page, slot, &key);
        find_row(&page, slot, row.key);
        /* The builder's own choice of prefix may take more room than the page's. */
        if (builder.count == slot)
            (void)og_data_page_builder_add(&builder, &row, og_hint_of(og_key_hash(row.key)));
    }
    compare_rebuilt(&page);
}

static bool unpack(uint32_t ordinal, const uint8_t *stored, uint8_t *page) {
    const og_paged_file file = {.pager = &pager};
    return og_packed_page_decode(&file, &og_data_page_type, ordinal, stored, page) == OG_OK;
}

void fuzz_try(og_slice bytes) {
    og_decoder in = og_decoder_of(bytes);
    const uint32_t choice = (uint32_t)fuzz_take_number(&in, 1);
    const og_slice payload = fuzz_take(&in, OG_PAGE_BYTES);
    uint8_t *stored = fuzz_copy(payload, OG_PAGE_BYTES), *page = fuzz_copy(payload, OG_PAGE_BYTES);
    if (choice == 0 ? og_data_page_type.is_valid(page) : unpack(choice - 1, stored, page))
        read_rows(page);
    free(stored);
    free(page);
}
