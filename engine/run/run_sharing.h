/* Lets several threads write the files of one run, each those of a stretch of the keys. */
#ifndef OG_ENGINE_RUN_RUN_SHARING_H
#define OG_ENGINE_RUN_RUN_SHARING_H

#include "engine/run/run_writer.h"

#define OG_MAX_SHARING_THREADS 4

typedef struct og_sharing {
    /* Called once on each thread, for all of the rows. */
    og_status (*add_sources)(const void *context, og_merger *merger);
    const void *context;
    size_t thread_count;                        /* with the caller's */
    og_key_copy starts[OG_MAX_SHARING_THREADS]; /* of their stretches, in ascending order */
    bool stops_early;                           /* the last thread writes only one file */
} og_sharing;

/* As many threads as a flush or a merge could use if it had the processors to itself. */
size_t og_sharing_thread_count(const og_workshop *workshop);

/* Gives the first key that is still to be written. If that is OG_END, it has added the erasures. */
og_status og_run_writer_add_shared(og_run_writer *writer, const og_sharing *sharing,
                                   og_key_copy *next);

#endif
