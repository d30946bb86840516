/* Writes that are not yet committed. They are only a batch until someone wants to read them; a
 * private memtable then catches up with it. */
#ifndef OG_ENGINE_WRITE_WRITE_SET_H
#define OG_ENGINE_WRITE_WRITE_SET_H

#include "engine/memtable/memtable.h"
#include "engine/run/workshop.h"

typedef struct og_spill og_spill;

typedef struct og_write_set {
    og_batch batch;
    bool has_named_spaces;
    og_workshop *workshop;
    og_spill *spills; /* values too large to hold in memory, each in a file of its own */
    og_memtable *index;
    og_write_totals indexed;
} og_write_set;

void og_write_set_init(og_write_set *writes, og_workshop *workshop);

/* Keeps only the batch's memory. */
void og_write_set_clear(og_write_set *writes);
void og_write_set_free(og_write_set *writes);

static inline bool og_write_set_is_empty(const og_write_set *writes) {
    return writes->batch.totals.bytes == 0;
}

/* Refuses a key or a value past its limit. */
og_status og_write_check(const og_write *write);

/* The write has been checked. */
og_status og_write_set_add(og_write_set *writes, const og_write *write);

/* A memtable of all the writes so far, borrowed until the next call. */
og_status og_write_set_index(og_write_set *writes, og_memtable **index);
void og_write_set_drop_index(og_write_set *writes);

#endif
