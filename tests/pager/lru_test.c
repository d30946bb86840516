/* The order in which the LRU queue gives up its items. */
#include "pager/lru.h"
#include "tests/support/test.h"

#define ITEMS 4

static og_lru_link links[ITEMS];

static og_lru full_queue(void) {
    og_lru queue = {0};
    for (uint8_t i = 0; i < ITEMS; i++) {
        links[i].tag = (uint8_t)('a' + i);
        og_lru_add(&queue, &links[i]);
    }
    return queue;
}

static void assert_evicts(og_lru *queue, bool (*claim)(og_lru_link *link), const char *expected) {
    char order[ITEMS + 1] = {0};
    og_lru_link *link = NULL;
    for (size_t i = 0; i < ITEMS && (link = og_lru_evict(queue, claim)); i++)
        order[i] = (char)link->tag;
    assert_string_equal(order, expected);
}

static void the_oldest_goes_first(void **state) {
    (void)state;
    og_lru queue = full_queue();
    assert_evicts(&queue, NULL, "abcd");
    require(queue.count == 0 && !og_lru_evict(&queue, NULL));
}

static void a_hit_spares_an_item_once(void **state) {
    (void)state;
    og_lru queue = full_queue();
    og_lru_touch(&links[0]);
    og_lru_touch(&links[2]);
    assert_evicts(&queue, NULL, "bdac");
}

static void something_goes_even_if_all_were_hit(void **state) {
    (void)state;
    og_lru queue = full_queue();
    for (size_t i = 0; i < ITEMS; i++)
        og_lru_touch(&links[i]);
    assert_evicts(&queue, NULL, "abcd");
}

static void a_removed_item_is_gone_from_an_end_or_the_middle(void **state) {
    (void)state;
    const char *left[] = {"bcd", "acd", "abd", "abc"};
    for (size_t i = 0; i < ITEMS; i++) {
        og_lru queue = full_queue();
        og_lru_remove(&queue, &links[i]);
        assert_evicts(&queue, NULL, left[i]);
    }
}

static bool claim_all_but_b(og_lru_link *link) {
    return link->tag != 'b';
}

static void an_item_that_cannot_be_claimed_stays(void **state) {
    (void)state;
    og_lru queue = full_queue();
    assert_evicts(&queue, claim_all_but_b, "acd");
    assert_evicts(&queue, NULL, "b");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_oldest_goes_first),
        cmocka_unit_test(a_hit_spares_an_item_once),
        cmocka_unit_test(something_goes_even_if_all_were_hit),
        cmocka_unit_test(a_removed_item_is_gone_from_an_end_or_the_middle),
        cmocka_unit_test(an_item_that_cannot_be_claimed_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
