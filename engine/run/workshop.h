/* What making run files needs from a store: a place, numbers, and shares of the budget. */
#ifndef OG_ENGINE_RUN_WORKSHOP_H
#define OG_ENGINE_RUN_WORKSHOP_H

#include "pager/pager.h"

typedef struct og_workshop {
    og_pager *pager;
    _Atomic uint64_t next_file_number;
    /* Limits that suit the size of the disk, and a store that churns. 0 is none. */
    _Atomic uint64_t max_file_bytes, churn_file_bytes;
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
    const size_t limit = workshop->pager->budget.limit_bytes;
    const size_t file_count = og_min(limit / (64 * OG_KIB), 256);
    const uint64_t bytes =
        og_clamp(space_bytes / file_count, og_min(limit / 2, 64 * OG_MIB), 1024 * OG_MIB);
    /* Less one, a limit of 0 is the greatest of all. */
    return 1 + og_min(bytes - 1, og_min(atomic_load(&workshop->max_file_bytes) - 1,
                                        atomic_load(&workshop->churn_file_bytes) - 1));
}

/* A smaller file is rewritten by any merge that meets it, so that scraps get absorbed. */
static inline uint64_t og_scrap_bytes(uint64_t target_bytes) {
    return og_max(target_bytes / 8, 96 * OG_KIB);
}

#endif
