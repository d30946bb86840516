/* What making run files needs from a store: a place, numbers, and shares of the budget. */
#ifndef OG_ENGINE_RUN_WORKSHOP_H
#define OG_ENGINE_RUN_WORKSHOP_H

#include "pager/pager.h"

/* A smaller store that churns is treated as one of this size: its waste does not matter. */
#define OG_MIN_CHURN_BYTES (256 * OG_MIB)
#define OG_CHURN_FILES 96

typedef struct og_workshop {
    og_pager *pager;
    _Atomic uint64_t next_file_number;
    _Atomic uint64_t max_file_bytes; /* that suits the size of the disk, or 0 for any */
    atomic_bool is_churning;         /* see churn.h */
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
    uint64_t bytes =
        og_clamp(space_bytes / file_count, og_min(limit / 2, 64 * OG_MIB), 1024 * OG_MIB);
    if (atomic_load(&workshop->is_churning))
        bytes = og_min(bytes, og_max(space_bytes, OG_MIN_CHURN_BYTES) / OG_CHURN_FILES);
    const uint64_t max_bytes = atomic_load(&workshop->max_file_bytes);
    return max_bytes > 0 ? og_min(bytes, max_bytes) : bytes;
}

/* A smaller file is rewritten by any merge that meets it, so that scraps get absorbed. */
static inline uint64_t og_scrap_bytes(uint64_t target_bytes) {
    return og_max(target_bytes / 8, 96 * OG_KIB);
}

#endif
