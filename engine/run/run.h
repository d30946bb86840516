/* A run: immutable files with disjoint key ranges, in order.
 *
 * A merge frees its inputs as it goes, so a run may have a floor inside its first file: the rows
 * below it have moved on, and are no longer part of the run.
 *
 * Erasures are a run file of their own, with a value row at the start of each and a tombstone at
 * its end. Either neighbour of a key therefore tells whether it is covered. */
#ifndef OG_ENGINE_RUN_RUN_H
#define OG_ENGINE_RUN_RUN_H

#include "engine/run/value_set.h"

typedef struct og_run_parts {
    og_run_file *const *files;
    size_t file_count;
    og_slice floor;             /* has no effect unless it is above the first file's first key */
    og_run_file *erasures;      /* or NULL */
    uint64_t hiding_bytes;      /* an estimate of the older rows that this run hides */
    const og_value_set *values; /* or NULL */
} og_run_parts;

typedef struct og_run {
    uint32_t file_count;
    bool has_floor;
    og_slice shared; /* the prefix of all its keys */
    /* For each file, the word after that prefix in its first and its last key. */
    const uint64_t *first_words, *last_words;
    og_run_file **files;
    og_run_file *erasures;
    og_slice first_key, last_key;
    /* Of whole files, whatever the floor. `bytes` are those that a merge rewrites: no large values.
     */
    uint64_t bytes, large_bytes, rows, tombstones, hiding_bytes;
    og_value_set values;
    og_refs refs;
} og_run;

/* Takes references of its own. With no files and no erasures, the run is NULL. */
og_status og_run_new(const og_run_parts *parts, og_run **run);
og_run_parts og_run_parts_of(const og_run *run);

/* Replaces a run, and the caller's reference to it, by one of these parts. */
og_status og_run_remake(og_run **run, const og_run_parts *parts);

/* Both take NULL. */
og_run *og_run_ref(og_run *run);
void og_run_unref(og_run *run);

/* The run without its rows below `floor`. */
og_status og_run_clip(const og_run *run, og_slice floor, og_run **clipped);

/* The position of the first file whose last key is at least `key`, or `file_count`. */
uint32_t og_run_locate(const og_run *run, og_slice key);

static inline og_slice og_run_first_key_of(const og_run *run, uint32_t position) {
    return position == 0 ? run->first_key : run->files[position]->info.first_key;
}

/* The file whose range holds `key`, or NULL. */
og_run_file *og_run_file_for(const og_run *run, og_slice key);

/* Whether any file's range meets the keys from `first` through `last`, which may be OG_END. */
bool og_run_overlaps(const og_run *run, og_slice first, og_slice last);

/* The keys from the start of the first erasure through the end of the last. */
og_span og_run_erased_extent(const og_run *run);

/* Lets the OS cache drop what lies below the run's floor, so that a merge's output can take the
 * place of its input there. */
void og_run_leave_behind(const og_run *run);

static inline uint64_t og_run_whole_bytes(const og_run *run) {
    return run->bytes + run->large_bytes;
}

typedef struct og_estimate {
    uint64_t rows, bytes, large_bytes;
} og_estimate;

/* Adds what a span holds, judging by the index alone. */
og_status og_run_estimate(const og_run *run, og_span span, og_estimate *sum);

#endif
