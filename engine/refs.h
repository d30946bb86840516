/* Reference counts, for immutable things that threads share. */
#ifndef OG_ENGINE_REFS_H
#define OG_ENGINE_REFS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef _Atomic uint32_t og_refs;

static inline void og_refs_take(og_refs *refs) {
    atomic_fetch_add_explicit(refs, 1, memory_order_relaxed);
}

/* True if that was the last one. */
static inline bool og_refs_drop(og_refs *refs) {
    return atomic_fetch_sub_explicit(refs, 1, memory_order_acq_rel) == 1;
}

#endif
