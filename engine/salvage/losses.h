/* What a salvage tells its observer.
 *
 * S1: a key that lies in no reported loss is in the new store exactly as it was in the old. */
#ifndef OG_ENGINE_SALVAGE_LOSSES_H
#define OG_ENGINE_SALVAGE_LOSSES_H

#include "engine/version/version.h"

typedef struct og_losses {
    og_salvage_observer observer;
    const og_space_info *space; /* the one being copied */
    uint64_t count;
    uint64_t done_bytes, total_bytes;
} og_losses;

/* One end of a range of keys. */
typedef struct og_bound {
    og_slice key;
    bool is_included;
} og_bound;

/* Whether a read failed through the fault of the file or of the disk under it. */
static inline bool og_is_unreadable(og_status status) {
    return status == OG_CORRUPT || status == OG_IO || status == OG_NOT_FOUND;
}

/* Keeps the failure just reported, less its advice to salvage, unless `cause` has one already. */
void og_cause_keep(og_failure *cause, og_status status);

void og_losses_add_range(og_losses *losses, og_bound from, og_bound to, const char *message);

/* A loss that may touch any key of any space. */
__attribute__((format(printf, 2, 3))) void og_losses_add_unbounded(og_losses *losses,
                                                                   const char *format, ...);

void og_losses_advance(og_losses *losses, uint64_t bytes);

#endif
