/* A page that passes validation must be safe to search, whatever its bytes. Each lies just before
 * an unreadable one, so a read past its end fails even without a sanitizer. */
#include "tests/index/pgm/built_index.h"
#include "tests/support/test.h"

#include <sys/mman.h>

#define GUARD_BYTES (256 * OG_KIB)
#define ROUNDS 1500

typedef struct outcomes {
    size_t refused, searched;
} outcomes;

static void damage(uint8_t *page, test_random *random) {
    for (size_t left = 1 + test_random_below(random, 6); left > 0; left--) {
        /* Most of the structure is near the start. */
        const size_t reach = OG_PAGE_BYTES >> test_random_below(random, 8);
        uint8_t *byte = page + test_random_below(random, reach);
        const uint64_t noise = test_random_next(random);
        *byte = (uint8_t)(noise % 2 == 0 ? noise >> 8 : *byte ^ 1U << (noise >> 8) % 8);
    }
}

static void search_damaged_pages(const key_set *set, uint8_t *page, test_random *random,
                                 outcomes *seen) {
    built_index index;
    built_index_init(&index, set, 2);
    for (size_t round = 0; round < ROUNDS; round++) {
        const uint32_t number = (uint32_t)test_random_below(random, index.pages.count);
        memcpy(page, og_page_list_at(&index.pages, number), OG_PAGE_BYTES);
        damage(page, random);
        if (!og_pgm_page_is_valid(page)) {
            seen->refused++;
            continue;
        }
        seen->searched++;
        og_pgm_page_find(page, og_slice_of(NULL, 0));
        for (size_t i = 0; i < 40 && set->count > 0; i++)
            og_pgm_page_find(page, set->keys[test_random_below(random, set->count)]);
    }
    built_index_free(&index);
}

static void damaged_pages_are_refused_or_searched_within_bounds(void **state) {
    (void)state;
    test_random random = test_random_new(1);
    uint8_t *area = mmap(NULL, 2 * GUARD_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(area != MAP_FAILED);
    require(mprotect(area, GUARD_BYTES, PROT_READ | PROT_WRITE) == 0);
    outcomes seen = {0};
    for (key_set_kind kind = 0; kind < KEY_SET_KINDS; kind++) {
        key_set set = key_set_new(kind, kind == KEY_SET_LONGEST ? 30 : 8000, &random);
        search_damaged_pages(&set, area + GUARD_BYTES - OG_PAGE_BYTES, &random, &seen);
        key_set_free(&set);
    }
    munmap(area, 2 * GUARD_BYTES);
    assert_true(seen.refused > ROUNDS);
    assert_true(seen.searched > ROUNDS);
}

static void a_page_of_ones_is_refused(void **state) {
    (void)state;
    uint8_t page[OG_PAGE_BYTES];
    memset(page, 0xff, sizeof page);
    assert_false(og_pgm_page_is_valid(page));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damaged_pages_are_refused_or_searched_within_bounds),
        cmocka_unit_test(a_page_of_ones_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
