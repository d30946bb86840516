/* A small store with every kind of file and page, for targets to forge. It is built without
 * threads, so it is the same each time. */
#ifndef OG_TESTS_FUZZ_SAMPLE_STORE_H
#define OG_TESTS_FUZZ_SAMPLE_STORE_H

#include "engine/format.h"
#include "engine/version/version.h"
#include "tests/fuzz/target.h"

#define SAMPLE_FOLDER "store"
#define SAMPLE_MAX_FILES 24
#define SAMPLE_KEYS 100

typedef struct sample_file {
    og_file_name name;
    og_file_kind kind;
    uint64_t id;      /* if it has pages, what seeds their checksums */
    og_section index; /* if it is a run file */
    og_buffer bytes;
} sample_file;

typedef struct sample_store {
    og_pager pager; /* of the folder */
    og_log_start log;
    size_t file_count;
    sample_file files[SAMPLE_MAX_FILES];
} sample_store;

extern sample_store sample;

/* With `is_plain`, it has only one run, of one file. */
void sample_store_build(bool is_plain, test_random *random);

/* Makes the folder hold the sample's files and no others. */
void sample_store_restore(void);

/* Gives a page a valid checksum, and puts it in the folder's copy of a file. */
void sample_store_forge(const sample_file *file, uint32_t number, uint8_t *page);

/* Keys rise with their number, which is below SAMPLE_KEYS. */
og_slice sample_key(unsigned number, og_key_copy *key);

#endif
