/* Fetching many pages at once. */
#include "tests/pager/test_pager.h"

#include <stdio.h>
#include <unistd.h>

#define FILES 12
#define DESCRIPTORS 4

static size_t most_in_flight;

static int open_plain_queue(const og_file_ops *ops, void **queue) {
    (void)ops;
    *queue = &most_in_flight;
    return 0;
}

static int read_plain_queue(const og_file_ops *ops, void *queue, og_read *reads, size_t count) {
    (void)queue;
    most_in_flight = og_max(most_in_flight, count);
    for (og_read *at = reads; at < reads + count; at++)
        at->done_bytes = (size_t)ops->read(ops, at->fd, at->parts, at->part_count, at->offset);
    return 0;
}

static void close_plain_queue(const og_file_ops *ops, void *queue) {
    (void)ops;
    (void)queue;
}

static void scattered_pages_are_in_flight_together(void **state) {
    (void)state;
    disk.queue_open = open_plain_queue;
    disk.queue_read = read_plain_queue;
    disk.queue_close = close_plain_queue;
    assert_fetches(OG_FETCH_PAGES, 3);
    assert_int_equal(most_in_flight, OG_FETCH_PAGES);
    assert_int_equal(pager.folder.counters.read_requests, OG_FETCH_PAGES);
}

static void neighbours_share_a_request_and_cached_pages_need_none(void **state) {
    (void)state;
    visit(&data_type, 40, 1);
    assert_fetches(100, 1);
    assert_int_equal(pager.folder.counters.read_requests, 1 + 2);
    assert_int_equal(pager.folder.counters.read_bytes, 100 * OG_PAGE_BYTES);
}

static void a_repeated_page_is_read_once(void **state) {
    (void)state;
    og_page_request requests[3];
    request_pages(requests, 3, 0);
    assert_ok(og_pages_fetch(requests, 3));
    assert_in_range(settle(requests, 3), 1, 3);
    assert_fetches(3, 0);
    assert_int_equal(pager.folder.counters.read_bytes, OG_PAGE_BYTES);
}

static void
only_the_first_requests_failure_fails_the_fetch_and_then_nothing_is_pinned(void **state) {
    (void)state;
    require(truncate(FILE_NAME, 10 * OG_PAGE_BYTES) == 0);
    og_page_request requests[8];
    request_pages(requests, 8, 2);
    assert_ok(og_pages_fetch(requests, 8));
    assert_int_equal(settle(requests, 8), 5);

    request_pages(requests, 8, 1);
    requests[0].number = 10;
    assert_status(og_pages_fetch(requests, 8), OG_CORRUPT);
    assert_int_equal(settle(requests, 8), 0);
    while (og_page_cache_shrink(&pager.cache, 0)) {
    }
    assert_int_equal(pager.cache.held_bytes, 0);
}

static void a_fetch_short_of_memory_answers_what_it_can(void **state) {
    (void)state;
    og_budget_charge(&pager.budget, BUDGET_BYTES / 4 * 3);
    og_page_request requests[OG_FETCH_PAGES];
    request_pages(requests, OG_FETCH_PAGES, 2);
    assert_ok(og_pages_fetch(requests, OG_FETCH_PAGES));
    assert_in_range(pager.budget.used_bytes, 1, BUDGET_BYTES);
    assert_in_range(settle(requests, OG_FETCH_PAGES), 1, OG_FETCH_PAGES / 2);
    og_budget_release(&pager.budget, BUDGET_BYTES / 4 * 3);
}

static size_t open_count;

static int open_counted(const og_file_ops *ops, int folder, const char *name, int flags) {
    assert_in_range(++open_count, 1, DESCRIPTORS);
    return og_system_file_ops.open(ops, folder, name, flags);
}

static void close_counted(const og_file_ops *ops, int fd) {
    open_count--;
    og_system_file_ops.close(ops, fd);
}

static void many_files_share_a_few_descriptors(void **state) {
    (void)state;
    pager.open_file_limit = DESCRIPTORS;
    disk.open = open_counted;
    disk.close = close_counted;
    og_paged_file files[FILES];
    for (size_t i = 0; i < FILES; i++) {
        char name[OG_FILE_NAME_BYTES];
        (void)snprintf(name, sizeof name, "file%zu", i);
        write_pages(name, i, 3);
        og_paged_file_init(&files[i], &pager, name, i, 3);
    }
    for (uint32_t number = 0; number < 3; number++) {
        og_page_request requests[FILES];
        for (size_t i = 0; i < FILES; i++)
            requests[i] =
                (og_page_request){.file = &files[i], .type = &data_type, .number = number};
        for (size_t done = 0; done < FILES; done += DESCRIPTORS) {
            assert_ok(og_pages_fetch(requests + done, FILES - done));
            assert_int_equal(settle(requests + done, FILES - done), DESCRIPTORS);
        }
    }
    for (size_t i = 0; i < FILES; i++)
        og_paged_file_destroy(&files[i]);
    assert_int_equal(open_count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        pager_test(scattered_pages_are_in_flight_together),
        pager_test(neighbours_share_a_request_and_cached_pages_need_none),
        pager_test(a_repeated_page_is_read_once),
        pager_test(only_the_first_requests_failure_fails_the_fetch_and_then_nothing_is_pinned),
        pager_test(a_fetch_short_of_memory_answers_what_it_can),
        pager_test(many_files_share_a_few_descriptors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
