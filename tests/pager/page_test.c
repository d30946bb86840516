/* A page is checked as it is read: its bytes, its place and its file. */
#include "tests/pager/test_pager.h"

#include <fcntl.h>
#include <unistd.h>

static void any_flipped_bit_breaks_the_seal(void **state) {
    (void)state;
    uint8_t page[OG_PAGE_BYTES] = {0};
    require(!og_page_is_intact(page, 0, 0));
    og_page_seal(page, FILE_ID, 7);
    for (size_t bit = 0; bit < 8 * OG_PAGE_BYTES; bit++) {
        page[bit / 8] ^= (uint8_t)(1 << bit % 8);
        require(!og_page_is_intact(page, FILE_ID, 7));
        page[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    require(og_page_is_intact(page, FILE_ID, 7));
}

static void assert_damaged(og_paged_file *from, const og_page_type *type, uint32_t number,
                           const char *message) {
    const uint8_t *page = NULL;
    assert_status(og_paged_file_pin(from, type, number, &page), OG_CORRUPT);
    require(!page && strstr(og_error(), from->name) && strstr(og_error(), message));
    _Alignas(OG_PAGE_BYTES) uint8_t bytes[OG_PAGE_BYTES];
    assert_status(og_paged_file_read(from, type, number, 1, bytes), OG_CORRUPT);
}

static void a_whole_page_in_the_wrong_place_is_damage(void **state) {
    (void)state;
    uint8_t page[OG_PAGE_BYTES];
    const int fd = open(FILE_NAME, O_RDWR);
    require(fd >= 0 && pread(fd, page, sizeof page, 3 * sizeof page) == sizeof page);
    require(pwrite(fd, page, sizeof page, 4 * sizeof page) == sizeof page && close(fd) == 0);
    visit(&data_type, 3, 1);
    assert_damaged(&file, &data_type, 4, "page 4 fails its checksum");
}

static void another_file_under_the_same_name_is_damage(void **state) {
    (void)state;
    write_pages(FILE_NAME, FILE_ID + 1, FILE_PAGES);
    assert_damaged(&file, &data_type, 0, "checksum");
    assert_damaged(&file, &data_type, 1, "checksum");
}

static bool refuse(const uint8_t *page) {
    (void)page;
    return false;
}

static void a_page_that_its_type_refuses_is_damage(void **state) {
    (void)state;
    assert_damaged(&file, &(og_page_type){.is_valid = refuse}, 1, "malformed");
    assert_int_equal(count_cached(1, 1), 0);
}

static void a_file_cut_short_is_damage(void **state) {
    (void)state;
    assert_ok(og_paged_file_check_size(&file));
    require(truncate(FILE_NAME, 5 * OG_PAGE_BYTES + 100) == 0);
    assert_status(og_paged_file_check_size(&file), OG_CORRUPT);
    visit(&data_type, 4, 1);
    assert_damaged(&file, &data_type, 5, "past the end");
}

static void a_missing_file_is_damage(void **state) {
    (void)state;
    require(unlink(FILE_NAME) == 0);
    assert_damaged(&file, &data_type, 0, "missing");
}

static void files_around_the_size_of_the_write_buffer_read_back(void **state) {
    (void)state;
    static _Alignas(OG_PAGE_BYTES) uint8_t pages[33][OG_PAGE_BYTES];
    const uint32_t counts[] = {1, 15, 16, 17, 32, 33};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        og_paged_file other;
        write_pages("other", i, counts[i]);
        og_paged_file_init(&other, &pager, "other", i, counts[i]);
        assert_ok(og_paged_file_check_size(&other));
        assert_ok(og_paged_file_read(&other, &data_type, 0, counts[i], (uint8_t *)pages));
        for (uint32_t number = 0; number < counts[i]; number++)
            assert_page(pages[number], i, number);
        og_paged_file_destroy(&other);
    }
    assert_int_equal(pager.cache.held_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_flipped_bit_breaks_the_seal),
        pager_test(a_whole_page_in_the_wrong_place_is_damage),
        pager_test(another_file_under_the_same_name_is_damage),
        pager_test(a_page_that_its_type_refuses_is_damage),
        pager_test(a_file_cut_short_is_damage),
        pager_test(a_missing_file_is_damage),
        pager_test(files_around_the_size_of_the_write_buffer_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
