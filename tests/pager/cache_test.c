/* What the page cache keeps. */
#include "tests/pager/test_pager.h"

#include <stdio.h>
#include <unistd.h>

#define BUDGET_PAGES (BUDGET_BYTES / OG_PAGE_BYTES)

static void a_cached_page_is_not_read_again(void **state) {
    (void)state;
    visit(&data_type, 0, 100);
    visit(&data_type, 0, 100);
    assert_int_equal(pager.folder.counters.read_requests, 100);
    assert_int_equal(pager.folder.counters.read_bytes, 100 * OG_PAGE_BYTES);
}

static void pages_in_use_outlast_pages_read_once(void **state) {
    (void)state;
    for (uint32_t number = 20; number + 10 <= FILE_PAGES; number += 10) {
        visit(&data_type, 0, 20);
        visit(&data_type, number, 10);
        assert_int_equal(count_cached(0, 20), 20);
        assert_in_range(pager.budget.used_bytes, 1, BUDGET_BYTES);
    }
    assert_int_equal(count_cached(20, 100), 0);
}

static void indexes_outrank_filters_which_outrank_data(void **state) {
    (void)state;
    visit(&index_type, 0, 50);
    visit(&filter_type, 50, 50);
    visit(&data_type, 100, 400);
    assert_int_equal(count_cached(0, 100), 100);
    visit(&filter_type, 500, 400);
    assert_int_equal(count_cached(0, 50), 50);
    assert_int_equal(count_cached(50, 450), 0);
}

static void a_pinned_page_survives_eviction_shrinking_and_forgetting(void **state) {
    (void)state;
    const uint8_t *page = NULL;
    assert_ok(og_paged_file_pin(&file, &data_type, 5, &page));
    visit(&data_type, 6, FILE_PAGES - 6);
    og_page_cache_forget(&pager.cache, file.first_page_id, FILE_PAGES);
    while (og_page_cache_shrink(&pager.cache, 0)) {
    }
    assert_page(page, FILE_ID, 5);
    assert_int_equal(count_cached(0, FILE_PAGES), 1);
    og_page_cache_unpin(&pager.cache, page);
    require(og_page_cache_shrink(&pager.cache, 0) && pager.cache.held_bytes == 0);
}

static void pinning_more_than_the_budget_fails_until_some_are_unpinned(void **state) {
    (void)state;
    og_page_request requests[BUDGET_PAGES + 1];
    request_pages(requests, BUDGET_PAGES + 1, 1);
    og_status status = OG_OK;
    for (size_t i = 0; i <= BUDGET_PAGES && status == OG_OK; i++)
        status = og_pages_fetch(&requests[i], 1);
    assert_status(status, OG_TOO_BIG);
    assert_in_range(settle(requests, BUDGET_PAGES + 1), BUDGET_PAGES / 8 * 7, BUDGET_PAGES);
    visit(&data_type, 500, 100);
}

static void a_closed_files_pages_are_never_taken_for_its_successors(void **state) {
    (void)state;
    visit(&data_type, 0, 10);
    og_paged_file_destroy(&file);
    assert_int_equal(pager.cache.rank_pages[OG_RANK_DATA], 0);
    write_pages(FILE_NAME, FILE_ID + 1, 10);
    og_paged_file_init(&file, &pager, FILE_NAME, FILE_ID + 1, 10);
    visit(&data_type, 0, 10);
}

static bool wants_huge_pages(const void *address) {
    FILE *maps = fopen("/proc/self/smaps", "r");
    require(maps);
    bool is_inside = false, wants = false;
    for (char line[512], *rest = NULL; fgets(line, sizeof line, maps);) {
        const uintptr_t start = strtoull(line, &rest, 16);
        if (*rest == '-')
            is_inside = (uintptr_t)address - start < strtoull(rest + 1, NULL, 16) - start;
        wants |= is_inside && strstr(line, "VmFlags:") && strstr(line, " hg");
    }
    require(fclose(maps) == 0);
    return wants;
}

/* Or the kernel would bring the rest of the huge page back, unknown to the budget. */
static void a_huge_page_that_is_partly_given_back_stops_being_one(void **state) {
    (void)state;
    if (access("/sys/kernel/mm/transparent_hugepage", F_OK) != 0)
        skip();
    static uint8_t *frames[2 * OG_HUGE_PAGE_BYTES / OG_PAGE_BYTES];
    const size_t count = sizeof frames / sizeof *frames;
    og_budget budget = {.limit_bytes = OG_HUGE_RESERVATION_BYTES};
    og_page_cache cache;
    size_t taken = 0;
    assert_ok(og_page_cache_init(&cache, &budget));
    assert_ok(og_page_cache_take(&cache, frames, count, &taken));
    const uint8_t *kept = frames[count - 1];
    require(taken == count && wants_huge_pages(kept));
    for (size_t i = 0; i < count - 1; i++)
        og_page_cache_return(&cache, frames[i]);
    while (og_page_cache_shrink(&cache, 0)) {
    }
    require(!wants_huge_pages(kept));
    assert_ok(og_page_cache_take(&cache, frames, count - 1, &taken));
    require(wants_huge_pages(kept));
    og_page_cache_destroy(&cache);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        pager_test(a_cached_page_is_not_read_again),
        pager_test(pages_in_use_outlast_pages_read_once),
        pager_test(indexes_outrank_filters_which_outrank_data),
        pager_test(a_pinned_page_survives_eviction_shrinking_and_forgetting),
        pager_test(pinning_more_than_the_budget_fails_until_some_are_unpinned),
        pager_test(a_closed_files_pages_are_never_taken_for_its_successors),
        cmocka_unit_test(a_huge_page_that_is_partly_given_back_stops_being_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
