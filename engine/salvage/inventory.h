/* Works out what a damaged store holds: by its manifest, by the manifest's copy, or file by file.
 */
#ifndef OG_ENGINE_SALVAGE_INVENTORY_H
#define OG_ENGINE_SALVAGE_INVENTORY_H

#include "engine/salvage/losses.h"

#define OG_LOST_AND_FOUND "lost+found/"

/* Zeroed, it is empty. */
typedef struct og_inventory {
    og_version *version;   /* ours to edit; its number is 0 if no manifest could be read */
    uint32_t known_spaces; /* the ids below this are the manifest's */
    bool may_be_outdated;
    bool is_doubtful; /* that, or its logs are gone, so files that it does not name may matter */
    og_buffer copies, runs, values, logs; /* the files' numbers, as uint64_t in rising order */
} og_inventory;

/* Refuses a newer format. Free the inventory even if this fails. */
og_status og_inventory_take(og_inventory *inventory, og_pager *pager);

/* If the version is doubtful, gives each run file that it does not name a space of its own.
 * Call it before the version gains files of another folder, whose numbers mean nothing here. */
og_status og_inventory_add_strays(og_inventory *inventory, og_pager *pager, og_losses *losses);

void og_inventory_free(og_inventory *inventory);

static inline size_t og_numbers_count(const og_buffer *numbers) {
    return numbers->size / sizeof(uint64_t);
}

static inline uint64_t og_numbers_at(const og_buffer *numbers, size_t position) {
    return ((const uint64_t *)numbers->data)[position];
}

#endif
