/* A store with a forged manifest stands its trial, in which a merge writes what was read as the
 * next manifest. The input is the file without its checksum. */
#include "engine/version/manifest.h"
#include "pager/checksum.h"
#include "tests/fuzz/store_trial.h"

#define MANIFEST_PATH SAMPLE_FOLDER "/" OG_MANIFEST_NAME

static void seed_manifest(void) {
    og_buffer bytes = {0};
    fuzz_read_file(MANIFEST_PATH, &bytes);
    fuzz_seed(og_slice_of(NULL, 0), og_slice_of(bytes.data, bytes.size - sizeof(uint64_t)));
    og_buffer_free(&bytes);
}

/* Takes the reference. */
static void seed_draft(og_version *draft) {
    assert_ok(og_manifest_prepare(&sample.pager.folder, draft));
    assert_ok(og_manifest_switch(&sample.pager.folder, draft));
    seed_manifest();
    og_version_unref(draft);
}

/* Each run of the sample alone, in a manifest so short that most mutations meet its numbers. */
static void seed_single_runs(const og_version *whole) {
    for (uint32_t i = 0; i < whole->tree_count; i++) {
        const og_tree *tree = whole->trees[i];
        for (uint32_t run = 0; run < tree->run_count; run++) {
            og_version *draft = NULL;
            assert_ok(og_version_new(whole, &draft));
            const og_tree *first = whole->trees[0];
            assert_ok(og_version_edit(draft, first->space,
                                      (og_splice){0, first->run_count, &tree->runs[run], 1}));
            og_version_drop(draft, whole->trees[1]->space.id);
            seed_draft(draft);
        }
    }
}

void fuzz_prepare(test_random *random) {
    sample_store_build(false, random);
    seed_manifest();
    og_version *whole = NULL;
    assert_ok(og_manifest_read(&sample.pager, OG_MANIFEST_NAME, NULL, &whole));
    seed_single_runs(whole);
    og_version_unref(whole);
    sample_store_restore();
    require(store_trial_run(false));
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

/* Changing bytes seldom changes a varint's length and leaves the rest readable. This replaces a
 * whole number, and half of the time takes it for a string's size and resizes the string too. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    test_random random = {(uint64_t)seed << 32};
    if (size == 0 || test_random_below(&random, 3) == 0)
        return LLVMFuzzerMutate(data, size, max_size);
    og_decoder in = og_decoder_of(og_slice_of(data, size));
    const og_slice before = fuzz_take(&in, test_random_below(&random, size));
    const uint64_t old = og_decode_number(&in, UINT64_MAX);
    const bool is_size = test_random_below(&random, 2) == 0;
    const uint64_t power = (uint64_t)1 << test_random_below(&random, is_size ? 12 : 64);
    const uint64_t number =
        (test_random_below(&random, 2) ? old : power) + test_random_below(&random, 9) - 4;

    og_encoder out = {0};
    og_encode_raw(&out, before);
    og_encode_number(&out, number);
    if (is_size && number < max_size) {
        uint8_t *string = fuzz_copy(fuzz_take(&in, old), number);
        og_encode_raw(&out, og_slice_of(string, number));
        free(string);
    }
    og_encode_raw(&out, fuzz_take(&in, SIZE_MAX));
    assert_ok(out.status);
    size = og_min(out.bytes.size, max_size);
    memcpy(data, out.bytes.data, size);
    og_buffer_free(&out.bytes);
    return size;
}

void fuzz_try(og_slice bytes) {
    const size_t size = bytes.size + sizeof(uint64_t);
    uint8_t *file = fuzz_copy(bytes, size);
    og_store_u64(file + bytes.size, og_checksum(file, bytes.size, 0));
    fuzz_write_file(MANIFEST_PATH, og_slice_of(file, size));
    /* Most inputs end here, and spare the time that the other files take. */
    og_version *version = NULL;
    if (og_manifest_read(&sample.pager, OG_MANIFEST_NAME, NULL, &version) == OG_OK) {
        og_version_unref(version);
        sample_store_restore();
        fuzz_write_file(MANIFEST_PATH, og_slice_of(file, size));
        (void)store_trial_run(false);
    }
    free(file);
}
