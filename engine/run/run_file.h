/* One immutable file of a run: a value file (see value_file.h), or rows.
 *
 *     | header | data pages | index pages | filter pages | filter directory pages |
 *
 * In a compressed space the data pages are packed: the file has their stored pages in their place,
 * and the map at its end.
 *
 * The manifest holds all that is needed to search it, so opening a store reads none of it.
 *
 * R1: a file that no manifest has named is deleted with its last reference.
 */
#ifndef OG_ENGINE_RUN_RUN_FILE_H
#define OG_ENGINE_RUN_RUN_FILE_H

#include "engine/codec.h"
#include "engine/refs.h"
#include "engine/rows/row.h"
#include "index/pgm/pgm.h"

#define OG_VALUE_ID_BYTES 8 /* that end a value file */
#define OG_MIN_RUN_FILE_BYTES (5 * OG_PAGE_BYTES)

extern const og_page_type og_any_page_type, og_index_page_type, og_directory_page_type,
    og_filter_page_type;

#define OG_MAX_LISTED_VALUE_FILES 6

/* What a file's rows have in value files. Zeroed, it is nothing. */
typedef struct og_large_values {
    uint64_t bytes;
    uint32_t listed_count; /* 0 if they lie in too many files */
    uint32_t listed_bytes[OG_MAX_LISTED_VALUE_FILES];
    uint64_t listed_ids[OG_MAX_LISTED_VALUE_FILES];
} og_large_values;

void og_large_values_add(og_large_values *large, og_extent extent);

/* Otherwise only the rows can tell which values are live, so a merge cannot adopt their file. */
static inline bool og_large_values_are_listed(const og_large_values *large) {
    return large->bytes == 0 || large->listed_count > 0;
}

typedef struct og_run_file_info {
    og_section data, index, filter, directory;
    og_packing packing;
    uint32_t page_count; /* of the file */
    uint64_t number, id;
    uint64_t rows, tombstones;
    og_large_values large;
    uint64_t value_bytes; /* past the header of a value file, which has no sections; else 0 */
    og_slice first_key, last_key;
} og_run_file_info;

typedef struct og_run_file {
    og_run_file_info info;
    og_paged_file pages;
    og_refs refs;
    _Atomic uint32_t unfiltered_misses; /* lookups that a filter in memory would have ended */
    bool has_filter_loaded;             /* the filter loader's */
    bool keep;                          /* R1 */
    uint64_t first_version;             /* that named it, or 0 if that was before this handle */
    uint8_t keys[];
} og_run_file;

/* Works out the rest from the value bytes, or the counts of the sections and of the stored pages.
 * False if they are impossible. */
bool og_run_file_info_lay_out(og_run_file_info *info);

/* All but the number and the keys: what the file's header and the manifest both record. */
void og_run_file_info_encode(const og_run_file_info *info, og_encoder *encoder);
void og_run_file_info_decode(og_run_file_info *info, og_decoder *decoder);

/* The payload of the file's first page. */
void og_run_file_header(const og_run_file_info *info, uint8_t header[OG_PAGE_PAYLOAD_BYTES]);

og_status og_run_file_new(og_pager *pager, const og_run_file_info *info, og_run_file **file);

/* Both take NULL. */
og_run_file *og_run_file_ref(og_run_file *file);
void og_run_file_unref(og_run_file *file);

/* Deletes the file of this number, of either kind, if it exists. */
void og_run_file_remove(og_folder *folder, uint64_t number);

static inline bool og_run_file_has_values(const og_run_file *file) {
    return file->info.value_bytes > 0;
}

static inline bool og_run_file_is_packed(const og_run_file *file) {
    return file->info.packing.page_count > 0;
}

/* The pages that its data takes on disk. */
static inline uint32_t og_run_file_data_pages(const og_run_file *file) {
    return file->info.index.first - 1;
}

static inline uint64_t og_run_file_bytes(const og_run_file *file) {
    return file->pages.page_count * OG_PAGE_BYTES;
}

/* The root of an index is its last page. */
static inline uint32_t og_section_root(og_section index) {
    return index.first + index.count - 1;
}

/* Follows one page of an index over `targets`, turning `*number` from that page's into the next's.
 * False if the page points where it cannot. */
static inline bool og_index_follow(const uint8_t *page, og_slice key, og_section index,
                                   og_section targets, uint32_t *number, bool *is_target) {
    const og_pgm_step step = og_pgm_page_find(page, key);
    *is_target = step.is_target;
    if (OG_UNLIKELY(step.number >= (step.is_target ? targets.count : *number - index.first)))
        return false;
    *number = step.number + (step.is_target ? targets.first : index.first);
    return true;
}

#define og_fail_index_page(file, number) og_fail_page(&(file)->pages, number, "points out of range")

/* The page of `targets` that an index gives for a key, reading the index as needed. */
og_status og_run_file_search(og_run_file *file, og_section index, og_section targets, og_slice key,
                             uint32_t *number);

/* A growing array of references. Zeroed, it is empty. */
typedef struct og_file_list {
    og_run_file **files;
    size_t count, capacity;
} og_file_list;

/* Takes a reference of its own. */
og_status og_file_list_add(og_file_list *list, og_run_file *file);
void og_file_list_free(og_file_list *list);

#endif
