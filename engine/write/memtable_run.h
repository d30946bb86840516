/* Writes a memtable's rows as a run. */
#ifndef OG_ENGINE_WRITE_MEMTABLE_RUN_H
#define OG_ENGINE_WRITE_MEMTABLE_RUN_H

#include "engine/memtable/memtable.h"
#include "engine/run/run_writer.h"

/* Writes one space of a memtable with a new `writer`, and closes that. The run may be NULL. */
og_status og_memtable_write_run(og_memtable *memtable, uint32_t mark, uint32_t space_id,
                                og_run_writer *writer, og_run **run);

#endif
