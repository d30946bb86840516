/* Merging on a disk that is nearly full. */
#ifndef OG_ENGINE_BACKGROUND_MERGE_ROOM_H
#define OG_ENGINE_BACKGROUND_MERGE_ROOM_H

#include "engine/write/disk_reserve.h"

/* Narrows a plan to as many of its newest runs as can be merged in the room. False if no merge
 * is left of it. */
bool og_merge_plan_fit(og_merge_plan *plan, const og_tree *tree, uint64_t file_bytes,
                       og_merge_room room);

/* How many bytes of large values a merge that fits may move. */
uint64_t og_sweep_room_bytes(const og_merge_plan *plan, const og_tree *tree, uint64_t file_bytes,
                             og_merge_room room);

/* Fills `runs`, zeroed, with a tree's runs less the files that a newer erasure covers whole, which
 * frees disk without writing any. The caller lets go of them, even after a failure. */
og_status og_tree_prune(const og_tree *tree, og_run **runs, bool *has_pruned);

#endif
