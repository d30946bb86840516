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

/* A mutation can pass a limit only from close by. */
static void seed_longest_name(const og_version *whole) {
    char name[OG_MAX_SPACE_NAME_BYTES + 1] = {0};
    memset(name, 'n', OG_MAX_SPACE_NAME_BYTES);
    og_version *draft = NULL;
    assert_ok(og_version_new(whole, &draft));
    assert_ok(og_version_add(draft, (og_space_info){.name = name}, whole->trees[0]->runs[1]));
    seed_draft(draft);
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
    seed_longest_name(whole);
    og_version_unref(whole);
    sample_store_restore();
    require(store_trial_run(false));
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
