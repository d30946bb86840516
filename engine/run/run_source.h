/* The rows and erasures of a run, as a source. */
#ifndef OG_ENGINE_RUN_RUN_SOURCE_H
#define OG_ENGINE_RUN_RUN_SOURCE_H

#include "engine/rows/source.h"
#include "engine/run/run.h"

/* The caller keeps the run alive. With `stream_bytes` 0 it reads through the page cache; otherwise
 * past it, into a buffer of about that size, as befits a merge. */
og_status og_run_source_open(const og_run *run, size_t stream_bytes, og_source **source);

/* The file that a source of any kind has just entered at its first row, or NULL. */
og_run_file *og_source_entered_file(const og_source *base);

#endif
