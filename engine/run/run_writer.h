/* Writes what a merger gives as the files of a run. */
#ifndef OG_ENGINE_RUN_RUN_WRITER_H
#define OG_ENGINE_RUN_RUN_WRITER_H

#include "engine/rows/merger.h"
#include "engine/run/run.h"
#include "engine/run/run_file_writer.h"

/* Set the first group of fields and zero the rest. */
typedef struct og_run_writer {
    og_workshop *workshop;
    uint64_t file_bytes;
    bool is_last;          /* nothing older lies below, so tombstones and erasures are dropped */
    bool has_small_filter; /* as befits a run that will hold most of the rows */
    bool is_packed;
    size_t helper_count;    /* of further threads that may share a memtable's rows */
    const og_key_copy *end; /* rows from this key on are left to another writer; may be NULL */
    const og_sweep *sweep;  /* these two as in og_value_plan */
    og_run_file *kept_log;
    /* Called now and then with the rows done since the last call. A failure ends the work. */
    og_status (*report)(void *context, uint64_t rows);
    void *context;

    og_file_list files;
    og_value_set values;
    og_run_file *erasures;
} og_run_writer;

static inline bool og_run_writer_takes(const og_run_writer *writer, og_slice key) {
    return !writer->end || og_key_compare(key, og_key_copy_get(writer->end)) < 0;
}

/* Takes rows until it has written one file or they end. On the way it adopts, unread, each input
 * file that nothing else overlaps. */
og_status og_run_writer_add_file(og_run_writer *writer, og_merger *merger);

/* Writes the union of the merger's erasures. */
og_status og_run_writer_add_erasures(og_run_writer *writer, og_merger *merger);

/* All of a merger's rows and erasures. */
og_status og_run_writer_add_all(og_run_writer *writer, og_merger *merger);

/* The run of all that is written so far, which may be NULL. */
og_status og_run_writer_run(const og_run_writer *writer, uint64_t hiding_bytes, og_run **run);

void og_run_writer_close(og_run_writer *writer);

#endif
