/* A folder's files, held in memory so that each kind of harm can start from the same store. */
#ifndef OG_TESTS_DAMAGE_IMAGE_H
#define OG_TESTS_DAMAGE_IMAGE_H

#include "engine/format.h"

#define MAX_IMAGE_FILES 48

typedef struct image_file {
    og_file_name name;
    og_file_kind kind;
    og_buffer bytes;
    bool is_deleted;
} image_file;

typedef struct image {
    image_file files[MAX_IMAGE_FILES]; /* in order of name */
    size_t count;
} image;

image image_read(const char *folder);
image image_copy(const image *from);
void image_free(image *held);

/* Afterwards the folder holds these files and no others. */
void image_write(const image *held, const char *folder);

/* NULL if there is none. */
const image_file *image_find(const image *held, const char *name);

bool image_file_equal(const image_file *a, const image_file *b);
void assert_folder_is(const char *folder, const image *expected);

/* The system's disk without its syncs, which would take most of a sweep's time. */
const og_file_ops *hasty_disk(void);

#endif
