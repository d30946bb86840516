/* The memory budget, the regions charged to it, and the cache that gives way to them. */
#include "tests/pager/test_pager.h"

static void a_try_succeeds_only_within_the_limit_and_a_charge_always(void **state) {
    (void)state;
    og_budget budget = {.limit_bytes = 100};
    require(og_budget_try_charge(&budget, 60) && !og_budget_try_charge(&budget, 41));
    require(og_budget_try_charge(&budget, 40));
    og_budget_charge(&budget, 5);
    og_budget_release(&budget, 60);
    assert_int_equal(budget.used_bytes, 45);
}

static void a_growing_region_keeps_its_bytes_and_is_charged_for_them(void **state) {
    (void)state;
    og_budget budget = {.limit_bytes = 16 * OG_MIB};
    og_region region = {0};
    for (size_t size = 1; size < OG_MIB; size *= 3) {
        assert_ok(og_region_grow(&region, &budget, size));
        uint8_t *bytes = region.data;
        require(bytes[size - 1] == 0 && (size == 1 || bytes[size / 3 - 1] == 1));
        bytes[size - 1] = 1;
        assert_in_range(budget.used_bytes, size, 4 * size + OG_PAGE_BYTES);
    }
    og_region_free(&region);
    assert_int_equal(budget.used_bytes, 0);
}

static void a_reservation_is_charged_as_it_is_used(void **state) {
    (void)state;
    og_budget budget = {.limit_bytes = 16 * OG_MIB};
    og_region region;
    assert_ok(og_region_reserve(&region, &budget, 8 * OG_MIB));
    assert_int_equal(budget.used_bytes, 0);
    og_region_use(&region, OG_MIB);
    assert_in_range(budget.used_bytes, OG_MIB, 2 * OG_MIB);
    og_region_free(&region);
    assert_int_equal(budget.used_bytes, 0);
}

static void a_paged_out_region_keeps_its_bytes_and_costs_nothing(void **state) {
    (void)state;
    const size_t before = pager.budget.used_bytes, size = 128 * OG_KIB;
    og_region region;
    assert_ok(og_region_new(&region, &pager.budget, size));
    memset(region.data, 7, size);
    og_folder_page_out(&pager.folder, false, &region, size);
    assert_int_equal(pager.budget.used_bytes, before);
    assert_int_equal(((uint8_t *)region.data)[size - 1], 7);
    og_region_free(&region);
}

static void the_cache_shrinks_for_a_charge_and_grows_back(void **state) {
    (void)state;
    visit(&data_type, 0, FILE_PAGES);
    assert_in_range(pager.cache.held_bytes, BUDGET_BYTES / 8 * 7, BUDGET_BYTES);
    og_budget_charge(&pager.budget, BUDGET_BYTES / 2);
    assert_in_range(pager.budget.used_bytes, BUDGET_BYTES / 8 * 7, BUDGET_BYTES);
    visit(&data_type, 0, FILE_PAGES);
    assert_in_range(pager.cache.held_bytes, 1, BUDGET_BYTES / 2);
    og_budget_release(&pager.budget, BUDGET_BYTES / 2);
    visit(&data_type, 0, FILE_PAGES);
    assert_in_range(pager.cache.held_bytes, BUDGET_BYTES / 8 * 7, BUDGET_BYTES);
}

static void shrinking_gives_up_data_before_indexes(void **state) {
    (void)state;
    visit(&data_type, 0, 100);
    visit(&index_type, 100, 32);
    visit(&data_type, 132, 500);
    og_budget_charge(&pager.budget, BUDGET_BYTES / 4 * 3);
    assert_int_equal(count_cached(100, 32), 32);
    og_budget_release(&pager.budget, BUDGET_BYTES / 4 * 3);
}

static void reads_go_on_when_charges_take_the_whole_budget(void **state) {
    (void)state;
    visit(&data_type, 0, 100);
    og_budget_charge(&pager.budget, BUDGET_BYTES);
    assert_int_equal(pager.cache.held_bytes, 0);
    visit(&data_type, 0, 100);
    assert_in_range(pager.cache.held_bytes, 1, BUDGET_BYTES / 8);
    og_budget_release(&pager.budget, BUDGET_BYTES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_try_succeeds_only_within_the_limit_and_a_charge_always),
        cmocka_unit_test(a_growing_region_keeps_its_bytes_and_is_charged_for_them),
        cmocka_unit_test(a_reservation_is_charged_as_it_is_used),
        pager_test(a_paged_out_region_keeps_its_bytes_and_costs_nothing),
        pager_test(the_cache_shrinks_for_a_charge_and_grows_back),
        pager_test(shrinking_gives_up_data_before_indexes),
        pager_test(reads_go_on_when_charges_take_the_whole_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
