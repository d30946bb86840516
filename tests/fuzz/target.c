#include "tests/fuzz/target.h"

#include "pager/page.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

void fuzz_seed(og_slice head, og_slice rest) {
    static unsigned count;
    const char *corpus = getenv("OGIVE_FUZZ_CORPUS");
    if (!corpus)
        return;
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/seed-%04u", corpus, count++);
    uint8_t *bytes = fuzz_copy(head, head.size + rest.size);
    og_copy(bytes + head.size, rest.data, rest.size);
    fuzz_write_file(path, og_slice_of(bytes, head.size + rest.size));
    free(bytes);
}

og_slice fuzz_take(og_decoder *in, size_t size) {
    return og_decode_raw(in, og_min(size, in->left));
}

uint64_t fuzz_take_number(og_decoder *in, size_t bytes) {
    uint8_t number[8] = {0};
    const og_slice taken = fuzz_take(in, bytes);
    og_copy(number, taken.data, taken.size);
    return og_load_u64(number);
}

uint8_t *fuzz_copy(og_slice start, size_t size) {
    uint8_t *copy = calloc(og_max(size, 1), 1);
    require(copy);
    og_copy(copy, start.data, og_min(start.size, size));
    return copy;
}

og_slice fuzz_trim_page(const uint8_t *page) {
    size_t size = OG_PAGE_PAYLOAD_BYTES;
    while (size > 0 && page[size - 1] == 0)
        size--;
    return og_slice_of(page, size);
}

void fuzz_write_file(const char *path, og_slice bytes) {
    const int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    require(fd >= 0 && write(fd, bytes.data, bytes.size) == (ssize_t)bytes.size && close(fd) == 0);
}

void fuzz_read_file(const char *path, og_buffer *bytes) {
    const int fd = open(path, O_RDONLY);
    require(fd >= 0);
    const off_t size = lseek(fd, 0, SEEK_END);
    assert_ok(og_buffer_reserve(bytes, (size_t)size + 1));
    bytes->size = (size_t)size;
    require(pread(fd, bytes->data, bytes->size, 0) == size && close(fd) == 0);
}
