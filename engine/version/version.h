/* A version is what one manifest says: the spaces, the runs of each, and where the log begins.
 * Once published, it and its trees never change. */
#ifndef OG_ENGINE_VERSION_VERSION_H
#define OG_ENGINE_VERSION_VERSION_H

#include "engine/log/log.h"
#include "engine/run/run.h"
#include "engine/version/store_lock.h"

#include <ogive/ogive.h>

#define OG_MAIN_SPACE 0

typedef struct og_space_info {
    uint32_t id; /* never used again */
    og_key_format key_format;
    og_compression compression;
    const char *name;
} og_space_info;

/* `space` with those options of `wanted` that are set. */
og_space_info og_space_with_options(og_space_info space, og_space_info wanted);

/* One space's runs, newest first. */
typedef struct og_tree {
    og_space_info space;
    og_value_set values; /* of all its runs */
    uint64_t bytes;      /* of all its files */
    uint64_t row_bytes,
        garbage_bytes; /* of those, what a merge rewrites, and what no row refers to */
    og_refs refs;
    uint32_t run_count;
    og_run *runs[];
} og_tree;

typedef struct og_version {
    og_tree **trees; /* in order of id */
    uint32_t tree_count, next_space_id;
    uint64_t number, next_file_number;
    og_log_start log;
    const og_store_lock *pinned_by; /* a reader's; it lets go with the last reference */
    og_refs refs;
} og_version;

/* A draft: a copy of `base` with the next number or, if that is NULL, a version with no spaces. */
og_status og_version_new(const og_version *base, og_version **draft);

/* Both take NULL. */
og_version *og_version_ref(og_version *version);
void og_version_unref(og_version *version);

/* Both give NULL if there is no such space. */
const og_tree *og_version_find_named(const og_version *version, const char *name);
const og_tree *og_version_find(const og_version *version, uint32_t space_id);

/* The first space whose id is at least this, or NULL. */
const og_tree *og_version_find_from(const og_version *version, uint32_t space_id);

static inline const og_tree *og_version_tree(const og_version *version, uint32_t space_id) {
    return space_id == OG_MAIN_SPACE ? version->trees[0] : og_version_find(version, space_id);
}

/* What changes in a space's runs: from `start`, `removed` of them give way to `runs`, any of which
 * may be NULL. */
typedef struct og_splice {
    size_t start, removed;
    og_run *const *runs;
    size_t added;
} og_splice;

/* Changes a draft's space, or adds it if its id is above all the others. */
og_status og_version_edit(og_version *draft, og_space_info space, og_splice splice);

/* Finds or adds a space by the name of `wanted`, gives it those options, and puts `run`, unless it
 * is NULL, on top. */
og_status og_version_add(og_version *draft, og_space_info wanted, og_run *run);

uint64_t og_version_bytes(const og_version *version);

void og_version_drop(og_version *draft, uint32_t space_id);

/* Walks all the files of a version. Start it zeroed. */
typedef struct og_file_walk {
    uint32_t tree, run, file, value_file;
} og_file_walk;

og_run_file *og_version_next_file(const og_version *version, og_file_walk *walk);

/* Lists them, in order of their numbers. */
og_status og_version_list_files(const og_version *version, og_file_list *list);
og_run_file *og_sorted_files_find(const og_file_list *list, uint64_t number);

#endif
