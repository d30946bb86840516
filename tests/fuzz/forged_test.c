/* Forgeries of the kinds that the fuzz targets have caught out. */
#include "engine/run/data_page.h"
#include "engine/version/manifest.h"
#include "tests/fuzz/store_trial.h"
#include "tests/support/scratch.h"

#include <sys/stat.h>

static const sample_file *run_file = sample.files;
static uint8_t page[OG_PAGE_BYTES];

static int build_sample(void **state) {
    require(scratch_enter(state) == 0);
    test_random random = test_random_new(1);
    sample_store_build(false, &random);
    while (run_file->kind != OG_KIND_RUN)
        run_file++;
    require(run_file->index.first > 3);
    return 0;
}

static og_data_page copy_page(uint32_t number) {
    memcpy(page, (const uint8_t *)run_file->bytes.data + number * OG_PAGE_BYTES, OG_PAGE_BYTES);
    require(og_data_page_type.is_valid(page));
    return og_data_page_of(page);
}

static void set_head(const og_data_page *layout, size_t slot, uint32_t head) {
    og_store_u32(page + (layout->heads - page) + slot * OG_HEAD_BYTES, head);
}

static void a_page_whose_keys_do_not_rise_is_refused(void **state) {
    (void)state;
    const og_data_page layout = copy_page(1);
    set_head(&layout, 0, og_data_page_head(&layout, 2) & 0xFFFF0000);
    assert_false(og_data_page_type.is_valid(page));

    /* Rows 0 and 3 have suffixes of one size, so with one head they are one key. */
    copy_page(1);
    for (size_t slot = 1; slot <= 3; slot++)
        set_head(&layout, slot, og_data_page_head(&layout, 0));
    assert_false(og_data_page_type.is_valid(page));
}

static void a_head_with_bytes_past_its_key_is_refused(void **state) {
    (void)state;
    const og_data_page layout = copy_page(1);
    require(og_data_page_row(&layout, 0).suffix_bytes < OG_HEAD_BYTES);
    set_head(&layout, 0, og_data_page_head(&layout, 0) + 1);
    assert_false(og_data_page_type.is_valid(page));
}

static void a_page_in_the_place_of_another_never_turns_a_walk_back(void **state) {
    (void)state;
    for (uint32_t from = 1; from < run_file->index.first; from++) {
        for (uint32_t to = 1; to < run_file->index.first; to++) {
            sample_store_restore();
            copy_page(from);
            sample_store_forge(run_file, to, page);
            assert_int_equal(store_trial_run(false), from == to);
        }
    }
}

/* Makes the main space claim a value file of 2 GiB. */
static void claim_huge_file(og_version *version) {
    const og_tree *tree = version->trees[0];
    tree->values.uses[0].file->info.value_bytes = UINT32_MAX / 2;
}

static void use_up_file_numbers(og_version *version) {
    version->next_file_number = INT64_MAX;
}

static void forge_manifest(void (*edit)(og_version *version)) {
    og_version *version = NULL;
    sample_store_restore();
    assert_ok(og_manifest_read(&sample.pager, OG_MANIFEST_NAME, NULL, &version));
    edit(version);
    version->number++;
    assert_ok(og_manifest_prepare(&sample.pager.folder, version));
    assert_ok(og_manifest_switch(&sample.pager.folder, version));
    og_version_unref(version);
}

static void sizes_that_a_manifest_only_claims_reserve_no_disk(void **state) {
    (void)state;
    forge_manifest(claim_huge_file);
    og_db *db = store_trial_open(false);
    require(db);
    assert_ok(og_put(og_main_space(db), NULL, og_slice_of("k", 1), og_slice_of("v", 1)));
    struct stat reserve = {0};
    (void)stat(SAMPLE_FOLDER "/" OG_RESERVE_NAME, &reserve);
    (void)og_close(db);
    assert_in_range(reserve.st_size, 0, OG_MIB);
}

static void no_manifest_is_written_that_could_not_be_read(void **state) {
    (void)state;
    forge_manifest(use_up_file_numbers);
    assert_true(store_trial_run(false));
    assert_true(store_trial_run(false));
}

/* A walk over all the ids, so many times, would take hours. */
static void a_file_that_claims_billions_of_pages_leaves_the_cache_at_once(void **state) {
    (void)state;
    sample_store_restore();
    og_paged_file files[2];
    for (size_t round = 0; round < 1000; round++) {
        for (size_t i = 0; i < 2; i++) {
            const uint8_t *pinned = NULL;
            og_paged_file_init(&files[i], &sample.pager, run_file->name.text, run_file->id,
                               UINT32_MAX);
            assert_ok(og_paged_file_pin(&files[i], &og_data_page_type, 1, &pinned));
            og_page_cache_unpin(&sample.pager.cache, pinned);
        }
        for (size_t i = 0; i < 2; i++) {
            assert_int_equal(sample.pager.cache.rank_pages[OG_RANK_DATA], 2 - i);
            og_paged_file_destroy(&files[(round + i) % 2]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_page_whose_keys_do_not_rise_is_refused),
        cmocka_unit_test(a_head_with_bytes_past_its_key_is_refused),
        cmocka_unit_test(a_page_in_the_place_of_another_never_turns_a_walk_back),
        cmocka_unit_test(sizes_that_a_manifest_only_claims_reserve_no_disk),
        cmocka_unit_test(no_manifest_is_written_that_could_not_be_read),
        cmocka_unit_test(a_file_that_claims_billions_of_pages_leaves_the_cache_at_once),
    };
    return cmocka_run_group_tests(tests, build_sample, scratch_leave);
}
