/* What a salvage saves, beyond being right outside its losses, which the sweep shows. */
#include "engine/open.h"
#include "engine/version/manifest.h"
#include "pager/checksum.h"
#include "tests/damage/salvaging.h"
#include "tests/engine/behaviour/outside.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static sample store;

#define NEWEST (&store.after[LOGGED_COMMITS])

static int enter(void **state) {
    const int result = scratch_enter(state);
    sample_make(&store, CLOSED);
    return result;
}

static int leave(void **state) {
    sample_free(&store);
    return store_leave(state);
}

#define sample_test(function) cmocka_unit_test_setup_teardown(function, enter, leave)

static image_file *file_of_kind(image *files, og_file_kind kind) {
    image_file *largest = NULL;
    for (image_file *file = files->files; file < files->files + files->count; file++)
        if (file->kind == kind && (!largest || file->bytes.size > largest->bytes.size))
            largest = file;
    require(largest != NULL);
    return largest;
}

static size_t data_pages_of(const image_file *file) {
    og_decoder decoder = og_decoder_of(og_buffer_slice(&file->bytes));
    og_run_file_info info = {0};
    (void)og_decode_raw(&decoder, OG_SIGNATURE_BYTES);
    og_run_file_info_decode(&info, &decoder);
    return info.index.first - 1;
}

static losses salvage_with_flip(const image_file *file, size_t offset) {
    char path[64];
    (void)snprintf(path, sizeof path, STORE "/%.31s", file->name.text);
    flip_bit(path, offset);
    const losses lost = salvage_store(hasty_disk(), &(culprits){{file}, 1});
    judge_salvage(&lost, NEWEST);
    flip_bit(path, offset);
    return lost;
}

/* A page's range reaches to its neighbours' rows, so only the gap between two is in two ranges. */
static size_t judge_each_page(const image_file *file) {
    uint8_t times_lost[SPACES][KEYS] = {0};
    size_t lost_keys = 0;
    for (size_t page = 0; page < file->bytes.size / OG_PAGE_BYTES; page++) {
        const losses lost = salvage_with_flip(file, page * OG_PAGE_BYTES + 77);
        lost_keys += lost.key_count;
        if (file->kind == OG_KIND_VALUES) {
            assert_in_range(lost.count, 0, 1);
            assert_int_equal(lost.key_count, lost.count);
            continue;
        }
        assert_in_range(lost.count, 0, page >= 1 && page <= data_pages_of(file));
        for (size_t i = 0; i < SPACES * KEYS; i++)
            require((times_lost[i / KEYS][i % KEYS] += lost.has_key[i / KEYS][i % KEYS]) <= 2);
    }
    return lost_keys;
}

static void a_bad_page_loses_only_its_own_keys(void **state) {
    (void)state;
    size_t lost_keys[2] = {0};
    for (size_t i = 0; i < store.files.count; i++) {
        const image_file *file = &store.files.files[i];
        if (file->kind == OG_KIND_RUN || file->kind == OG_KIND_VALUES)
            lost_keys[file->kind == OG_KIND_VALUES] += judge_each_page(file);
    }
    require(lost_keys[0] > KEYS && lost_keys[1] > 0);
}

static void an_intact_store_is_copied_exactly(void **state) {
    (void)state;
    assert_int_equal(salvage_store(&og_system_file_ops, NULL).count, 0);
    assert_int_equal(judge_reads(db, NEWEST, &(culprits){0}), 0);
    assert_ok(og_check(db, NULL));
    const og_stats stats = stats_of(db);
    assert_int_equal(stats.runs, SPACES);
    assert_int_equal(count_files("../" SAVED "/*.run") + count_files("../" SAVED "/*.values"),
                     stats.files);
}

/* The sample's largest run file has a bad sector in its second data page. */
static int failing_fd = -1;

static int open_and_watch(const og_file_ops *ops, int folder, const char *name, int flags) {
    const int fd = og_system_file_ops.open(ops, folder, name, flags);
    if (!(flags & O_CREAT) && strcmp(name, file_of_kind(&store.files, OG_KIND_RUN)->name.text) == 0)
        failing_fd = fd;
    return fd;
}

static ssize_t read_or_fail(const og_file_ops *ops, int fd, const struct iovec *parts, int count,
                            uint64_t offset) {
    if (fd == failing_fd && offset <= 2 * OG_PAGE_BYTES &&
        offset + parts->iov_len > 2 * OG_PAGE_BYTES)
        return -EIO;
    return og_system_file_ops.read(ops, fd, parts, count, offset);
}

static void a_bad_sector_loses_no_more_than_a_flipped_bit(void **state) {
    (void)state;
    const losses flipped =
        salvage_with_flip(file_of_kind(&store.files, OG_KIND_RUN), 2 * OG_PAGE_BYTES);
    og_file_ops disk = *hasty_disk();
    disk.open = open_and_watch;
    disk.read = read_or_fail;
    const losses lost = salvage_store(&disk, NULL);
    judge_salvage(&lost, NEWEST);
    assert_int_equal(lost.count, 1);
    assert_memory_equal(lost.has_key, flipped.has_key, sizeof lost.has_key);
    assert_non_null(strstr(lost.last_message, "cannot read"));
}

static void commits_beyond_a_bad_record_are_recovered(void **state) {
    (void)state;
    const losses lost = salvage_with_flip(file_of_kind(&store.files, OG_KIND_LOG), 30);
    require(lost.is_unbounded && strstr(lost.last_message, "0 before that point, 5 beyond"));
    for (size_t number = 0; number < KEYS; number++) {
        const uint8_t edition = NEWEST->editions[0][number];
        if (edition != store.after[1].editions[0][number] && edition > 0)
            assert_get(space, NULL, sample_key(0, number), sample_value(0, number, edition));
    }
}

static void a_bad_log_header_loses_nothing(void **state) {
    (void)state;
    assert_int_equal(salvage_with_flip(file_of_kind(&store.files, OG_KIND_LOG), 17).count, 0);
}

static bool is_in_lost_and_found(size_t index, size_t number, uint8_t edition) {
    og_buffer names = {0};
    bool is_found = false;
    assert_ok(og_space_list(db, &names));
    for (size_t at = 0; at < names.size; at += strlen((const char *)names.data + at) + 1) {
        const char *name = (const char *)names.data + at;
        og_space *found = NULL;
        assert_ok(og_space_open(db, name, &found));
        is_found |= strncmp(name, "lost+found/", 11) == 0 &&
                    og_get(found, NULL, sample_key(index, number), &got) == OG_OK &&
                    og_key_equal(og_buffer_slice(&got), sample_value(index, number, edition));
    }
    og_buffer_free(&names);
    return is_found;
}

static void with_no_manifest_at_all_every_row_is_in_lost_and_found(void **state) {
    (void)state;
    file_of_kind(&store.files, OG_KIND_MANIFEST)->is_deleted = true;
    file_of_kind(&store.files, OG_KIND_MANIFEST_COPY)->is_deleted = true;
    image_write(&store.files, STORE);
    assert_status(og_open(STORE, SMALL, &db), OG_CORRUPT);
    require(salvage_store(hasty_disk(), NULL).is_unbounded);
    assert_folder_is(STORE, &store.files);
    assert_text(space, NULL, "");
    for (size_t i = 0; i < SPACES * KEYS; i++) {
        const uint8_t edition = NEWEST->editions[i / KEYS][i % KEYS];
        if (edition > 0 && !is_in_lost_and_found(i / KEYS, i % KEYS, edition))
            fail_msg("key %zu of space %zu is nowhere", i % KEYS, i / KEYS);
    }
}

static void logs_that_have_swapped_names_go_to_lost_and_found(void **state) {
    (void)state;
    image_file *log = file_of_kind(&store.files, OG_KIND_LOG);
    const image_file *next = image_find(
        &store.files, og_file_name_of(OG_KIND_LOG, strtoull(log->name.text, NULL, 10) + 1).text);
    require(next != NULL);
    image_file *other = &store.files.files[next - store.files.files];
    const og_buffer bytes = log->bytes;
    log->bytes = other->bytes;
    other->bytes = bytes;
    image_write(&store.files, STORE);
    require(salvage_store(hasty_disk(), &(culprits){{log, other}, 2}).is_unbounded);
    require(is_in_lost_and_found(0, COUNTER_KEY, NEWEST->editions[0][COUNTER_KEY]));
}

static void an_outdated_manifest_with_no_good_copy_is_not_trusted(void **state) {
    (void)state;
    store_open(SMALL);
    assert_ok(og_put(space, NULL, sample_key(0, 9), sample_value(0, 9, 1)));
    assert_ok(og_flush(db));
    store_close();
    image files = image_read(STORE);
    assert_ok(
        og_buffer_assign(&file_of_kind(&files, OG_KIND_MANIFEST)->bytes,
                         og_buffer_slice(&file_of_kind(&store.files, OG_KIND_MANIFEST)->bytes)));
    file_of_kind(&files, OG_KIND_MANIFEST_COPY)->bytes.size--;
    image_write(&files, STORE);
    require(salvage_store(hasty_disk(), NULL).is_unbounded);
    require(is_in_lost_and_found(0, 9, 1));
    image_free(&files);
}

/* Adds the copy of a later version, which has one more space. */
static void add_later_copy(uint64_t versions_later) {
    og_pager pager;
    og_version *version = NULL;
    assert_ok(og_pager_open(&pager, hasty_disk(), STORE, false, OG_MIN_MEMORY_BYTES));
    assert_ok(og_manifest_read(&pager, OG_MANIFEST_NAME, NULL, &version));
    version->number += versions_later;
    assert_ok(og_version_add(version, (og_space_info){.name = "later"}, NULL));
    assert_ok(og_manifest_prepare(&pager.folder, version));
    og_version_unref(version);
    og_pager_close(&pager);
}

static void a_copy_that_never_took_over_is_passed_by(void **state) {
    (void)state;
    add_later_copy(1);
    const losses lost = salvage_store(hasty_disk(), NULL);
    assert_int_equal(lost.count, 0);
    judge_salvage(&lost, NEWEST);
}

static void an_old_manifest_put_back_with_its_copy_is_passed_by(void **state) {
    (void)state;
    add_later_copy(2);
    assert_int_equal(salvage_store(hasty_disk(), NULL).count, 0);
    assert_ok(og_space_open(db, "later", &space));
}

static void assert_refused_and_left_alone(const char *words) {
    image before = image_read(STORE);
    assert_status(og_open(STORE, NULL, &db), OG_INVALID);
    assert_status(og_open(STORE, READER, &db), OG_INVALID);
    assert_status(og_destroy(STORE), OG_INVALID);
    assert_status(og_salvage(STORE, SAVED, NULL, NULL), OG_INVALID);
    assert_error_has(words);
    assert_folder_is(STORE, &before);
    assert_int_equal(access(SAVED, F_OK), -1);
    image_free(&before);
}

static void a_newer_format_is_refused_and_left_alone(void **state) {
    (void)state;
    const og_buffer *manifest = &file_of_kind(&store.files, OG_KIND_MANIFEST)->bytes;
    uint8_t *bytes = manifest->data;
    og_store_u32(bytes + 8, OG_FORMAT_VERSION + 1);
    og_store_u64(bytes + manifest->size - 8, og_checksum(bytes, manifest->size - 8, 0));
    file_of_kind(&store.files, OG_KIND_LOCK)->is_deleted = true;
    image_write(&store.files, STORE);
    assert_refused_and_left_alone("use a newer Ogive");
}

static void another_programs_folder_is_refused_and_left_alone(void **state) {
    (void)state;
    const image files = {.files = {{.name = {"000003.wal"}, .bytes = {"not ours", 8, 8}},
                                   {.name = {"CURRENT"}, .bytes = {"theirs", 6, 6}}},
                         .count = 2};
    image_write(&files, STORE);
    assert_refused_and_left_alone("not an Ogive store");
}

static void a_writer_or_a_used_destination_stops_a_salvage(void **state) {
    (void)state;
    assert_status(og_salvage(STORE, STORE, NULL, NULL), OG_INVALID);
    assert_status(og_salvage(STORE, NULL, NULL, NULL), OG_INVALID);
    assert_status(og_salvage(STORE, SAVED, OPTIONS(.memory_bytes = 1), NULL), OG_INVALID);
    assert_status(og_salvage("absent", SAVED, NULL, NULL), OG_NOT_FOUND);
    assert_folder_is(STORE, &store.files);
    store_open(SMALL);
    assert_status(og_salvage(STORE, SAVED, NULL, NULL), OG_BUSY);
    assert_int_equal(access(SAVED, F_OK), -1);
}

#define MANY_ROWS 40000

static void log_many_rows(void) {
    store_open(LARGE);
    put_numbered(MANY_ROWS, 1);
    put_numbered(MANY_ROWS, 2);
}

static void a_log_larger_than_the_budget_is_saved_in_order(void **state) {
    (void)state;
    child_run(log_many_rows);
    require(largest_file("*.wal").size > 4 * OG_MIN_MEMORY_BYTES);
    assert_int_equal(salvage_store(hasty_disk(), NULL).count, 0);
    assert_int_equal(count_numbered(space, NULL, 2), MANY_ROWS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sample_test(an_intact_store_is_copied_exactly),
        sample_test(a_bad_page_loses_only_its_own_keys),
        sample_test(a_bad_sector_loses_no_more_than_a_flipped_bit),
        sample_test(commits_beyond_a_bad_record_are_recovered),
        sample_test(a_bad_log_header_loses_nothing),
        sample_test(with_no_manifest_at_all_every_row_is_in_lost_and_found),
        sample_test(logs_that_have_swapped_names_go_to_lost_and_found),
        sample_test(an_outdated_manifest_with_no_good_copy_is_not_trusted),
        sample_test(a_copy_that_never_took_over_is_passed_by),
        sample_test(an_old_manifest_put_back_with_its_copy_is_passed_by),
        sample_test(a_newer_format_is_refused_and_left_alone),
        bare_test(another_programs_folder_is_refused_and_left_alone),
        sample_test(a_writer_or_a_used_destination_stops_a_salvage),
        bare_test(a_log_larger_than_the_budget_is_saved_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
