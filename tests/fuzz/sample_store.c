#include "tests/fuzz/sample_store.h"

#include "engine/run/run_file_writer.h"
#include "engine/store_folder.h"

#include <limits.h>
#include <stdio.h>

#define LONG_KEY_BYTES 1500
#define MAX_VALUE_BYTES 40000

sample_store sample;

static og_workshop workshop = {.pager = &sample.pager, .next_file_number = 1};
static og_run_file_info infos[SAMPLE_MAX_FILES]; /* by file number */
static og_value_set values;                      /* of the run that is being written */

og_slice sample_key(unsigned number, og_key_copy *key) {
    key->size = (size_t)snprintf((char *)key->bytes, sizeof key->bytes, "key/%02u", number);
    const size_t padding = number % 10 == 5 ? LONG_KEY_BYTES : number % 3 * 4;
    memset(key->bytes + key->size, '.', padding);
    key->size += padding;
    return og_key_copy_get(key);
}

typedef enum file_shape {
    PLAIN,
    PACKED,
    ERASURES
} file_shape;

/* Most bytes are alike, and so are passed over by run_file_fuzz.c. Noise fills stored pages. */
static og_slice make_value(unsigned number, file_shape shape, test_random *random) {
    static uint8_t value[MAX_VALUE_BYTES];
    const size_t size = number == 18 ? MAX_VALUE_BYTES : number % 26 == 0 ? 5000 : number % 7 * 170;
    memset(value, 'v', size);
    if (shape == PACKED && size < OG_PAGE_BYTES)
        test_random_fill(random, value, size / 2);
    return og_slice_of(value, size);
}

static og_run_file *write_file(file_shape shape, unsigned first, unsigned end, unsigned step,
                               test_random *random) {
    og_run_file_writer *writer = NULL;
    assert_ok(og_run_file_writer_open(&workshop, 9, UINT64_MAX, shape == PACKED,
                                      (og_value_plan){.used = &values}, &writer));
    for (unsigned number = first, row = 0; number < end; number += step, row++) {
        og_key_copy key;
        og_row added = {.key = sample_key(number, &key)};
        if (shape == ERASURES ? row % 2 == 1 : row % 8 == 7)
            added.kind = OG_ROW_DELETED;
        else if (shape != ERASURES)
            added.value = make_value(number, shape, random);
        assert_ok(og_run_file_writer_add(writer, &added, &(bool){false}));
    }
    og_run_file *file = NULL;
    assert_ok(og_run_file_writer_finish(writer, &file));
    og_run_file_writer_close(writer);
    file->keep = true;
    infos[file->info.number] = file->info;
    return file;
}

/* Takes the references to the files. */
static void add_run(og_version *draft, og_space_info space, og_run_parts parts) {
    og_run *run = NULL;
    parts.values = &values;
    assert_ok(og_run_new(&parts, &run));
    for (size_t i = 0; i < values.count; i++)
        values.uses[i].file->keep = true;
    og_value_set_free(&values);
    assert_ok(og_version_add(draft, space, run));
    og_run_unref(run);
    for (size_t i = 0; i < parts.file_count; i++)
        og_run_file_unref(parts.files[i]);
    og_run_file_unref(parts.erasures);
}

static void add_layered_runs(og_version *draft, test_random *random) {
    const og_space_info space = {.name = ""};
    og_key_copy floor;
    og_run_file *files[2] = {write_file(PLAIN, 0, 50, 2, random)};
    files[1] = write_file(PLAIN, 53, SAMPLE_KEYS, 3, random);
    add_run(draft, space, (og_run_parts){files, 2, .floor = sample_key(3, &floor)});

    files[0] = write_file(PACKED, 1, 90, 3, random);
    add_run(draft, space,
            (og_run_parts){files, 1, .erasures = write_file(ERASURES, 10, 91, 5, random)});
    add_run(draft, space, (og_run_parts){.erasures = write_file(ERASURES, 60, 64, 3, random)});

    files[0] = write_file(PACKED, 20, 40, 2, random);
    add_run(draft, (og_space_info){.name = "packed", .compression = OG_COMPRESSION_LZ4},
            (og_run_parts){.files = files, .file_count = 1});
}

static void path_of(const char *name, char path[PATH_MAX]) {
    (void)snprintf(path, PATH_MAX, SAMPLE_FOLDER "/%s", name);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const sample_file *)a)->name.text, ((const sample_file *)b)->name.text);
}

static bool keep_file(void *context, const char *name) {
    (void)context;
    uint64_t number = 0;
    require(sample.file_count < SAMPLE_MAX_FILES);
    sample_file *file = &sample.files[sample.file_count++];
    file->kind = og_file_name_parse(name, &number);
    file->id = infos[number].id;
    file->index = infos[number].index;
    (void)snprintf(file->name.text, sizeof file->name.text, "%s", name);
    char path[PATH_MAX];
    path_of(name, path);
    fuzz_read_file(path, &file->bytes);
    return true;
}

void sample_store_build(bool is_plain, test_random *random) {
    og_folder *folder = &sample.pager.folder;
    og_store_lock lock = {0};
    og_version *draft = NULL;
    assert_ok(og_pager_open(&sample.pager, &og_system_file_ops, SAMPLE_FOLDER, true, 2 * OG_MIB));
    assert_ok(og_store_claim_new(folder, &lock));
    assert_ok(og_version_new(NULL, &draft));
    if (is_plain) {
        og_run_file *file = write_file(PLAIN, 1, 9, 2, random);
        add_run(draft, (og_space_info){.name = ""},
                (og_run_parts){.files = &file, .file_count = 1});
    } else {
        add_layered_runs(draft, random);
    }
    draft->next_file_number = workshop.next_file_number;
    assert_ok(og_store_create(folder, draft));
    sample.log = draft->log;
    og_version_unref(draft);
    og_store_lock_close(&lock);
    assert_ok(og_folder_list(folder, keep_file, NULL));
    qsort(sample.files, sample.file_count, sizeof *sample.files, compare_names);
}

static bool remove_file(void *folder, const char *name) {
    assert_ok(og_folder_remove_file(folder, name));
    return true;
}

void sample_store_restore(void) {
    assert_ok(og_folder_list(&sample.pager.folder, remove_file, &sample.pager.folder));
    for (const sample_file *file = sample.files; file < sample.files + sample.file_count; file++) {
        char path[PATH_MAX];
        path_of(file->name.text, path);
        fuzz_write_file(path, og_buffer_slice(&file->bytes));
    }
}

void sample_store_forge(const sample_file *file, uint32_t number, uint8_t *page) {
    og_page_seal(page, file->id, number);
    og_file opened;
    assert_ok(og_file_open(&opened, &sample.pager.folder, file->name.text, OG_FILE_UPDATE));
    assert_ok(og_file_write(&opened, page, OG_PAGE_BYTES, number * OG_PAGE_BYTES));
    og_file_close(&opened);
}
