/* Writes one run file from rows in strictly increasing order. */
#ifndef OG_ENGINE_RUN_RUN_FILE_WRITER_H
#define OG_ENGINE_RUN_RUN_FILE_WRITER_H

#include "engine/run/value_set.h"
#include "engine/run/workshop.h"

typedef struct og_run_file_writer og_run_file_writer;

/* The value files that a merge empties, by moving their live values. Zeroed, it is none. */
typedef struct og_sweep {
    og_value_set wasteful; /* even if their rows' files could have been adopted */
    og_value_set scraps;   /* only as far as their rows are rewritten anyway */
    bool takes_any_scrap;
} og_sweep;

/* A large value stays in the value file where it lies, unless that is another store's or is swept.
 * Any other goes to a new one. */
typedef struct og_value_plan {
    og_value_set *used;    /* gains the files that the rows refer to */
    const og_sweep *sweep; /* may be NULL */
    og_run_file *log;      /* that was kept for the memtable of these rows, or NULL */
} og_value_plan;

og_status og_run_file_writer_open(og_workshop *workshop, unsigned fingerprint_bits,
                                  uint64_t target_bytes, bool is_packed, og_value_plan plan,
                                  og_run_file_writer **writer);

/* Sets `*is_full` once the file has reached its target, or its index and filter their share of the
 * budget. More rows may follow all the same. */
og_status og_run_file_writer_add(og_run_file_writer *writer, const og_row *row, bool *is_full);

/* After at least one row. The file's contents are then durable, though not its name. */
og_status og_run_file_writer_finish(og_run_file_writer *writer, og_run_file **file);

/* Deletes the file unless it was finished. Takes NULL. */
void og_run_file_writer_close(og_run_file_writer *writer);

#endif
