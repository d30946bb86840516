/* Finds the erasures in a run's erasure file, whose rows are their edges (see run.h). */
#ifndef OG_ENGINE_RUN_ERASURE_READER_H
#define OG_ENGINE_RUN_ERASURE_READER_H

#include "engine/rows/source.h"
#include "engine/run/run_file.h"

typedef struct og_erasure_reader og_erasure_reader;

og_status og_erasure_reader_open(og_run_file *file, og_erasure_reader **reader);

/* Takes NULL. */
void og_erasure_reader_close(og_erasure_reader *reader);

/* As a source's find_erasure(). */
og_status og_erasure_reader_find(og_erasure_reader *reader, og_slice key, og_direction direction,
                                 og_span *erasure);

#endif
