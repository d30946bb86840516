/* A system that interrupts, comes up short, refuses and fails. */
#include "tests/pager/test_pager.h"

#include <errno.h>
#include <fcntl.h>

#define SHORT_BYTES 1000

static int error, refusals;

static bool is_interrupted(void) {
    static unsigned calls;
    return ++calls % 3 != 0;
}

static ssize_t read_fitfully(const og_file_ops *ops, int fd, const struct iovec *parts,
                             int part_count, uint64_t offset) {
    require(part_count > 0);
    const struct iovec part = {parts->iov_base, og_min(parts->iov_len, SHORT_BYTES)};
    return is_interrupted() ? -EINTR : og_system_file_ops.read(ops, fd, &part, 1, offset);
}

static ssize_t write_fitfully(const og_file_ops *ops, int fd, const void *data, size_t size,
                              uint64_t offset) {
    return is_interrupted()
               ? -EINTR
               : og_system_file_ops.write(ops, fd, data, og_min(size, SHORT_BYTES), offset);
}

static int open_fitfully(const og_file_ops *ops, int folder, const char *name, int flags) {
    return is_interrupted() ? -EINTR : og_system_file_ops.open(ops, folder, name, flags);
}

static int sync_fitfully(const og_file_ops *ops, int fd) {
    return is_interrupted() ? -EINTR : og_system_file_ops.sync(ops, fd);
}

static void interrupted_and_short_calls_are_finished(void **state) {
    (void)state;
    disk.open = open_fitfully;
    disk.read = read_fitfully;
    disk.write = write_fitfully;
    disk.sync = sync_fitfully;
    write_pages(FILE_NAME, FILE_ID, 40);
    assert_fetches(20, 1);
    visit(&data_type, 20, 20);
}

/* Each read gets a different share of its bytes, none included, and the rest are spoilt. */
static int read_queue_short(const og_file_ops *ops, void *queue, og_read *reads, size_t count) {
    const int result = og_system_file_ops.queue_read(ops, queue, reads, count);
    for (size_t i = 0; i < count; i++) {
        const size_t done = reads[i].done_bytes = og_min(reads[i].done_bytes, i * 100);
        memset((uint8_t *)reads[i].parts->iov_base + done, 0, OG_PAGE_BYTES - done);
    }
    return error != 0 ? -error : result;
}

static void short_and_failed_queued_reads_are_finished(void **state) {
    (void)state;
    error = 0;
    disk.queue_read = read_queue_short;
    assert_fetches(60, 2);
    assert_int_equal(pager.folder.counters.read_bytes, 60 * OG_PAGE_BYTES);
}

static void a_queue_that_breaks_is_closed_and_its_reads_are_finished(void **state) {
    (void)state;
    error = EAGAIN;
    disk.queue_read = read_queue_short;
    assert_fetches(60, 2);
    assert_int_equal(pager.queue_count, 0);
}

static int refuse_queue(const og_file_ops *ops, void **queue) {
    (void)ops;
    (void)queue;
    refusals++;
    return -error;
}

static void reads_need_no_queue_and_a_denial_is_not_retried(void **state) {
    (void)state;
    disk.queue_open = refuse_queue;
    const int errors[] = {ENOMEM, EMFILE, EPERM, ENOSYS};
    for (size_t i = 0; i < 4; i++) {
        error = errors[i];
        refusals = 0;
        pager.queues_denied = false;
        og_page_cache_forget(&pager.cache, file.first_page_id, FILE_PAGES);
        assert_fetches(60, 2);
        require(!og_pager_has_queues(&pager));
        assert_int_equal(refusals, error == EPERM || error == ENOSYS ? 1 : 2);
    }
}

static int refuse_direct_io(const og_file_ops *ops, int folder, const char *name, int flags) {
    refusals += (flags & O_DIRECT) != 0;
    return flags & O_DIRECT ? -EINVAL : og_system_file_ops.open(ops, folder, name, flags);
}

static void refused_direct_io_falls_back_for_good(void **state) {
    (void)state;
    refusals = 0;
    disk.open = refuse_direct_io;
    pager.folder.direct_io = true;
    write_pages(FILE_NAME, FILE_ID, 40);
    assert_fetches(20, 2);
    require(refusals == 1 && !pager.folder.direct_io);
}

static ssize_t fail_read(const og_file_ops *ops, int fd, const struct iovec *parts, int part_count,
                         uint64_t offset) {
    (void)ops, (void)fd, (void)parts, (void)part_count, (void)offset;
    return -EIO;
}

static void a_failed_read_names_the_file_and_may_be_tried_again(void **state) {
    (void)state;
    disk.read = fail_read;
    const uint8_t *page = NULL;
    assert_status(og_paged_file_pin(&file, &data_type, 1, &page), OG_IO);
    assert_non_null(strstr(og_error(), FILE_NAME));
    disk.read = og_system_file_ops.read;
    visit(&data_type, 1, 1);
}

static ssize_t write_to_full_disk(const og_file_ops *ops, int fd, const void *data, size_t size,
                                  uint64_t offset) {
    (void)ops, (void)fd, (void)data, (void)size, (void)offset;
    return -ENOSPC;
}

static int sync_to_full_disk(const og_file_ops *ops, int fd) {
    (void)ops, (void)fd;
    return -ENOSPC;
}

static void a_full_disk_is_full_to_a_write_but_a_failure_to_a_sync(void **state) {
    (void)state;
    disk.write = write_to_full_disk;
    disk.sync = sync_to_full_disk;
    og_file other;
    assert_ok(og_file_open(&other, &pager.folder, "other", OG_FILE_CREATE));
    assert_status(og_file_write(&other, "a", 1, 0), OG_FULL);
    assert_status(og_file_sync(&other), OG_IO);
    og_file_close(&other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        pager_test(interrupted_and_short_calls_are_finished),
        pager_test(short_and_failed_queued_reads_are_finished),
        pager_test(a_queue_that_breaks_is_closed_and_its_reads_are_finished),
        pager_test(reads_need_no_queue_and_a_denial_is_not_retried),
        pager_test(refused_direct_io_falls_back_for_good),
        pager_test(a_failed_read_names_the_file_and_may_be_tried_again),
        pager_test(a_full_disk_is_full_to_a_write_but_a_failure_to_a_sync),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
