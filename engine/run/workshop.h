/* What making run files needs from a store: a place, numbers, and shares of the budget. */
#ifndef OG_ENGINE_RUN_WORKSHOP_H
#define OG_ENGINE_RUN_WORKSHOP_H

#include "pager/pager.h"

typedef struct og_workshop {
    og_pager *pager;
    _Atomic uint64_t next_file_number;
} og_workshop;

/* One flush or merge holds its input buffers, its output buffers, and the index and filter of the
 * file that it is writing. */
static inline size_t og_job_input_bytes(const og_workshop *workshop) {
    return og_min(workshop->pager->budget.limit_bytes / 32, 16 * OG_MIB);
}

static inline size_t og_job_output_bytes(const og_workshop *workshop) {
    return og_clamp(workshop->pager->budget.limit_bytes / 128, 32 * OG_KIB, OG_MIB);
}

static inline size_t og_job_guide_bytes(const og_workshop *workshop) {
    return og_clamp(workshop->pager->budget.limit_bytes / 64, 256 * OG_KIB, 16 * OG_MIB);
}

/* Small files let a merge free disk as it goes; large ones keep a large space's manifest short. */
static inline uint64_t og_file_target_bytes(const og_workshop *workshop, uint64_t space_bytes) {
    const size_t least = og_min(workshop->pager->budget.limit_bytes / 2, 64 * OG_MIB);
    return og_clamp(space_bytes / 256, least, 1024 * OG_MIB);
}

#endif
