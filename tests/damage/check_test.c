/* og_check() on a handle that has been open for a while, and beside a writer. */
#include "engine/open.h"
#include "tests/damage/harm.h"
#include "tests/damage/reading.h"
#include "tests/engine/behaviour/outside.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

typedef struct blame {
    culprits harmed;
    size_t count;
} blame;

static void count_blame(void *context, const char *message) {
    blame *expected = context;
    assert_blames(message, &expected->harmed);
    expected->count++;
}

static void assert_found_once(const sample *store, const image *harmed) {
    blame expected = {culprits_in(harmed, store), 0};
    if (expected.harmed.count == 0)
        return;
    image_write(harmed, STORE);
    assert_status(og_check(db, &(og_check_observer){&expected, NULL, count_blame}), OG_CORRUPT);
    assert_int_equal(expected.count, 1);
}

/* The handle has replayed the logs, so it misses even a tail that nothing on disk confirms. */
static void harm_done_since_opening_is_found_in_every_file(void **state) {
    (void)state;
    static const harm kinds[] = {FLIP_A_BIT, TRUNCATE, PUT_BACK_OLDER, PUT_IN_FOREIGN, DELETE};
    test_random random = test_random_new(0);
    sample store;
    sample_make(&store, CRASHED);
    store_open(READER);
    assert_int_equal(judge_reads(db, &store.after[LOGGED_COMMITS], &(culprits){0}), 0);
    for (size_t position = 0; position < store.files.count; position++) {
        const og_file_kind kind = store.files.files[position].kind;
        for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
            image harmed = harm_apply(&store, position, kinds[i], &random);
            if (kind != OG_KIND_LOCK && kind != OG_KIND_RESERVE)
                assert_found_once(&store, &harmed);
            image_free(&harmed);
        }
    }
    image_write(&store.files, STORE);
    assert_ok(og_check(db, NULL));
    sample_free(&store);
}

static void a_flip_in_any_page_is_found(void **state) {
    (void)state;
    sample store;
    sample_make(&store, CLOSED);
    store_open(READER);
    for (image_file *file = store.files.files; file < store.files.files + store.files.count;
         file++) {
        char path[64];
        (void)snprintf(path, sizeof path, STORE "/%.31s", file->name.text);
        const bool is_paged = file->kind == OG_KIND_RUN || file->kind == OG_KIND_VALUES;
        for (size_t offset = 77; is_paged && offset < file->bytes.size; offset += 4096) {
            flip_bit(path, offset);
            assert_status(og_check(db, NULL), OG_CORRUPT);
            assert_error_has(path);
            flip_bit(path, offset);
        }
    }
    sample_free(&store);
}

static void a_writer_finds_harm_to_its_own_latest_commit(void **state) {
    (void)state;
    put_text(space, NULL, "a=1");
    assert_ok(og_check(db, NULL));
    const store_file log = largest_file("*.wal");
    flip_bit(log.path, 50);
    assert_status(og_check(db, NULL), OG_CORRUPT);
    assert_error_has(log.path);
}

static atomic_bool is_writing;

static void *write_and_flush(void *context) {
    (void)context;
    for (uint64_t number = 0; number < 1500; number++) {
        assert_ok(og_put(space, NULL, KEY(number % 100), VALUE(number, 0)));
        if (number % 10 == 9)
            assert_ok(og_flush(db));
    }
    atomic_store(&is_writing, false);
    return NULL;
}

static void a_writer_that_moves_on_is_no_damage(void **state) {
    (void)state;
    og_db *reader = NULL;
    pthread_t writer;
    abort_on_failure();
    assert_ok(og_open_with(hasty_disk(), STORE, OPTIONS(.memory_bytes = 8 * OG_MIB), &db));
    assert_ok(og_open(STORE, READER, &reader));
    space = og_main_space(db);
    atomic_store(&is_writing, true);
    require(pthread_create(&writer, NULL, write_and_flush, NULL) == 0);
    while (atomic_load(&is_writing)) {
        assert_ok(og_check(reader, NULL));
        assert_ok(og_check(db, NULL));
        assert_ok(og_refresh(reader));
    }
    require(pthread_join(writer, NULL) == 0);
    assert_ok(og_close(reader));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        bare_test(harm_done_since_opening_is_found_in_every_file),
        bare_test(a_flip_in_any_page_is_found),
        store_test(a_writer_finds_harm_to_its_own_latest_commit),
        bare_test(a_writer_that_moves_on_is_no_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
