/* Brings a run from one store's folder to another's, and verifies it where it has arrived. */
#ifndef OG_ENGINE_RUN_RUN_COPY_H
#define OG_ENGINE_RUN_RUN_COPY_H

#include "engine/run/run.h"
#include "engine/run/workshop.h"

#include <ogive/ogive.h>

typedef struct og_run_copier {
    og_workshop *to;
    og_copy_mode mode;
    og_progress progress;
    void *context;
    uint64_t done_bytes, total_bytes;
    og_value_set values; /* that have arrived; free it before the workshop goes */
} og_run_copier;

static inline og_status og_copy_mode_check(og_copy_mode mode) {
    return mode == OG_COPY_FILES || mode == OG_LINK_FILES
               ? OG_OK
               : og_fail(OG_INVALID, "the mode is OG_COPY_FILES or OG_LINK_FILES");
}

/* Adds runs of this size to the total that progress is reported against. */
void og_run_copier_expect(og_run_copier *work, uint64_t bytes);

og_status og_run_copier_verify(og_run_copier *copier, const og_run *run);

/* The caller lets go of `*run`, even after a failure. */
og_status og_run_copy(og_run_copier *work, const og_run *from, og_run **run);

#endif
