#include "tests/damage/image.h"

#include "index/key.h"
#include "pager/buffer.h"
#include "tests/support/test.h"

#include <stdio.h>

static int skip_sync(const og_file_ops *ops, int fd) {
    (void)ops;
    (void)fd;
    return 0;
}

static void skip_writeback(const og_file_ops *ops, int fd, uint64_t offset, size_t size) {
    (void)offset;
    (void)size;
    (void)skip_sync(ops, fd);
}

const og_file_ops *hasty_disk(void) {
    static og_file_ops ops;
    if (!ops.open) {
        ops = og_system_file_ops;
        ops.sync = ops.sync_folder = skip_sync;
        ops.start_writeback = skip_writeback;
    }
    return &ops;
}

static bool add_name(void *context, const char *name) {
    image *held = context;
    require(held->count < MAX_IMAGE_FILES);
    image_file *file = &held->files[held->count++];
    (void)snprintf(file->name.text, sizeof file->name.text, "%s", name);
    file->kind = og_file_name_parse(name, &(uint64_t){0});
    return true;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const image_file *)a)->name.text, ((const image_file *)b)->name.text);
}

image image_read(const char *folder) {
    image held = {0};
    og_folder opened;
    assert_ok(og_folder_open(&opened, hasty_disk(), folder, false));
    assert_ok(og_folder_list(&opened, add_name, &held));
    qsort(held.files, held.count, sizeof *held.files, compare_names);
    for (image_file *each = held.files; each < held.files + held.count; each++) {
        og_file file;
        uint64_t size = 0;
        assert_ok(og_file_open(&file, &opened, each->name.text, OG_FILE_READ));
        assert_ok(og_file_size(&file, &size));
        if (each->kind == OG_KIND_RESERVE) /* it is large, and only takes up room */
            size = og_min(size, 256 * OG_KIB);
        assert_ok(og_buffer_reserve(&each->bytes, size + 1));
        if (size > 0)
            assert_ok(og_file_read(&file, each->bytes.data, size, 0));
        each->bytes.size = size;
        og_file_close(&file);
    }
    og_folder_close(&opened);
    return held;
}

image image_copy(const image *from) {
    image copy = *from;
    for (size_t i = 0; i < copy.count; i++) {
        copy.files[i].bytes = (og_buffer){0};
        assert_ok(og_buffer_assign(&copy.files[i].bytes, og_buffer_slice(&from->files[i].bytes)));
    }
    return copy;
}

void image_free(image *held) {
    for (size_t i = 0; i < held->count; i++)
        og_buffer_free(&held->files[i].bytes);
    held->count = 0;
}

const image_file *image_find(const image *held, const char *name) {
    for (const image_file *each = held->files; each < held->files + held->count; each++)
        if (!each->is_deleted && strcmp(each->name.text, name) == 0)
            return each;
    return NULL;
}

bool image_file_equal(const image_file *a, const image_file *b) {
    return a && b && a->is_deleted == b->is_deleted && a->bytes.size == b->bytes.size &&
           (a->bytes.size == 0 || memcmp(a->bytes.data, b->bytes.data, a->bytes.size) == 0);
}

void image_write(const image *held, const char *folder) {
    og_folder opened;
    assert_ok(og_folder_open(&opened, hasty_disk(), folder, true));
    image before = image_read(folder);
    for (const image_file *each = before.files; each < before.files + before.count; each++)
        if (!image_file_equal(each, image_find(held, each->name.text)))
            assert_ok(og_folder_remove_file(&opened, each->name.text));
    for (const image_file *each = held->files; each < held->files + held->count; each++) {
        if (each->is_deleted || image_file_equal(each, image_find(&before, each->name.text)))
            continue;
        og_file file;
        assert_ok(og_file_open(&file, &opened, each->name.text, OG_FILE_UPDATE_OR_CREATE));
        assert_ok(og_file_write(&file, each->bytes.data, each->bytes.size, 0));
        og_file_close(&file);
    }
    image_free(&before);
    og_folder_close(&opened);
}

void assert_folder_is(const char *folder, const image *expected) {
    image found = image_read(folder);
    size_t count = 0;
    for (const image_file *each = expected->files; each < expected->files + expected->count;
         each++) {
        count += !each->is_deleted;
        if (!each->is_deleted && !image_file_equal(each, image_find(&found, each->name.text)))
            fail_msg("%s/%s has been changed", folder, each->name.text);
    }
    assert_int_equal(found.count, count);
    image_free(&found);
}
