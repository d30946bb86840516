#include "tests/pager/test_pager.h"

#include "pager/page_writer.h"
#include "tests/support/random.h"

og_pager pager;
og_paged_file file;
og_file_ops disk;

const og_page_type data_type = {.rank = OG_RANK_DATA}, filter_type = {.rank = OG_RANK_FILTER},
                   index_type = {.rank = OG_RANK_INDEX};

static bool shrink_cache(void *cache) {
    return og_page_cache_shrink(cache, 0);
}

int pager_enter(void **state) {
    disk = og_system_file_ops;
    if (scratch_enter(state) != 0)
        return -1;
    assert_ok(og_pager_open(&pager, &disk, ".", false, BUDGET_BYTES));
    pager.budget.reclaim = shrink_cache;
    pager.budget.reclaim_context = &pager.cache;
    write_pages(FILE_NAME, FILE_ID, FILE_PAGES);
    og_paged_file_init(&file, &pager, FILE_NAME, FILE_ID, FILE_PAGES);
    return 0;
}

int pager_leave(void **state) {
    og_paged_file_destroy(&file);
    og_pager_close(&pager);
    return scratch_leave(state) == 0 && pager.budget.used_bytes == 0 ? 0 : -1;
}

static void fill(uint8_t *page, uint64_t id, uint32_t number) {
    test_random random = {(id << 32) + number};
    for (size_t offset = 0; offset < OG_PAGE_PAYLOAD_BYTES; offset += 8)
        og_store_u64(page + offset, test_random_next(&random));
}

void write_pages(const char *name, uint64_t id, uint32_t count) {
    og_page_writer writer;
    assert_ok(og_page_writer_open(&writer, &pager, name, id, 16 * OG_PAGE_BYTES));
    for (uint32_t number = 1; number < count; number++) {
        uint8_t *page = NULL;
        assert_ok(og_page_writer_add(&writer, &page));
        fill(page, id, number);
    }
    uint8_t header[OG_PAGE_PAYLOAD_BYTES];
    fill(header, id, 0);
    assert_ok(og_page_writer_finish(&writer, header));
    og_page_writer_close(&writer);
}

void assert_page(const uint8_t *page, uint64_t id, uint32_t number) {
    uint8_t expected[OG_PAGE_PAYLOAD_BYTES];
    fill(expected, id, number);
    require(page && memcmp(page, expected, sizeof expected) == 0);
}

void visit(const og_page_type *type, uint32_t first, uint32_t count) {
    for (uint32_t number = first; number < first + count; number++) {
        og_page_request request = {.file = &file, .type = type, .number = number};
        assert_ok(og_pages_fetch(&request, 1));
        assert_int_equal(settle(&request, 1), 1);
    }
}

size_t count_cached(uint32_t first, uint32_t count) {
    size_t cached = 0;
    for (uint32_t number = first; number < first + count; number++) {
        const uint8_t *page = og_page_cache_pin(&pager.cache, file.first_page_id + number, false);
        cached += page != NULL;
        og_page_cache_unpin(&pager.cache, page);
    }
    return cached;
}

void request_pages(og_page_request *requests, size_t count, uint32_t step) {
    for (uint32_t i = 0; i < count; i++)
        requests[i] = (og_page_request){.file = &file, .type = &data_type, .number = i * step};
}

size_t settle(const og_page_request *requests, size_t count) {
    size_t answered = 0;
    for (const og_page_request *request = requests; request < requests + count; request++) {
        if (!request->page)
            continue;
        assert_page(request->page, request->file->id, request->number);
        og_page_cache_unpin(&pager.cache, request->page);
        answered++;
    }
    return answered;
}

void assert_fetches(size_t count, uint32_t step) {
    og_page_request requests[OG_FETCH_PAGES];
    request_pages(requests, count, step);
    assert_ok(og_pages_fetch(requests, count));
    assert_int_equal(settle(requests, count), count);
}
