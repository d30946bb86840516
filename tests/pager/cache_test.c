/* What the page cache keeps. */
#include "tests/pager/test_pager.h"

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

int main(void) {
    const struct CMUnitTest tests[] = {
        pager_test(a_cached_page_is_not_read_again),
        pager_test(pages_in_use_outlast_pages_read_once),
        pager_test(indexes_outrank_filters_which_outrank_data),
        pager_test(a_pinned_page_survives_eviction_shrinking_and_forgetting),
        pager_test(pinning_more_than_the_budget_fails_until_some_are_unpinned),
        pager_test(a_closed_files_pages_are_never_taken_for_its_successors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
