#include "tests/tools/files.h"

#include "tests/support/test.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void file_write(const char *path, og_slice bytes) {
    FILE *file = fopen(path, "wb");
    require(file);
    assert_int_equal(fwrite(bytes.data, 1, bytes.size, file), bytes.size);
    assert_int_equal(fclose(file), 0);
}

void file_write_text(const char *path, const char *text) {
    file_write(path, og_slice_of(text, strlen(text)));
}

void file_write_rows(const char *path, size_t count) {
    const size_t prime = 7919;
    require(count % prime != 0);
    FILE *file = fopen(path, "w");
    require(file);
    for (size_t i = 0; i < count; i++)
        (void)fprintf(file, "key%07zu\tvalue%zu\n", i * prime % count, i * prime % count);
    assert_int_equal(fclose(file), 0);
}

void file_read(const char *path, og_buffer *bytes) {
    struct stat info;
    FILE *file = fopen(path, "rb");
    require(file && stat(path, &info) == 0);
    bytes->size = (size_t)info.st_size;
    assert_ok(og_buffer_reserve(bytes, bytes->size + 1));
    assert_int_equal(fread(bytes->data, 1, bytes->size, file), bytes->size);
    ((char *)bytes->data)[bytes->size] = '\0';
    assert_int_equal(fclose(file), 0);
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

char *repeated(char byte, size_t count) {
    char *text = calloc(count + 1, 1);
    require(text);
    return memset(text, byte, count);
}
