/* Epochs let readers use shared structures with no lock and no shared counter. A reader announces
 * itself in its own cache line; whoever unlinks something waits out the readers before reusing it.
 *
 * E1: inside an epoch a thread never blocks, does I/O, charges the budget or enters another.
 */
#ifndef OG_PAGER_EPOCH_H
#define OG_PAGER_EPOCH_H

#include "pager/bytes.h"
#include "pager/status.h"

#include <stdatomic.h>

typedef struct og_epoch_reader {
    _Alignas(OG_CACHE_LINE_BYTES) _Atomic uint64_t entered; /* 0 while outside */
    struct og_epoch_reader *next;
    bool registered;
} og_epoch_reader;

extern _Atomic uint64_t og_epoch_now;
extern _Thread_local og_epoch_reader og_epoch_this_reader;

/* Once before any other call. Safe to repeat. */
og_status og_epoch_start(void);

void og_epoch_register(og_epoch_reader *reader);

static inline og_epoch_reader *og_epoch_enter(void) {
    og_epoch_reader *reader = &og_epoch_this_reader;
    if (OG_UNLIKELY(!reader->registered))
        og_epoch_register(reader);
    atomic_exchange(&reader->entered, atomic_load(&og_epoch_now));
    return reader;
}

static inline void og_epoch_leave(og_epoch_reader *reader) {
    atomic_store_explicit(&reader->entered, 0, memory_order_release);
}

/* Call after unlinking. No reader can reach what was unlinked once og_epoch_wait() returns. */
uint64_t og_epoch_advance(void);
void og_epoch_wait(uint64_t epoch);

static inline void og_epoch_synchronize(void) {
    og_epoch_wait(og_epoch_advance());
}

#endif
