/* Chooses the value files that a merge will empty, by moving their live values to new ones. Every
 * other value stays where it is. */
#ifndef OG_ENGINE_BACKGROUND_VALUE_SWEEP_H
#define OG_ENGINE_BACKGROUND_VALUE_SWEEP_H

#include "engine/background/merge_policy.h"
#include "engine/run/run_file_writer.h"

/* The garbage that a space may keep. To free a byte of it would move about two. */
uint64_t og_tree_tolerated_garbage_bytes(const og_tree *tree, bool is_disk_full);

/* Whether a value file that is older than the terms has any garbage. */
bool og_tree_has_old_garbage(const og_tree *tree, og_merge_terms terms);

/* A merge stops choosing files once it has so much to move. */
uint64_t og_sweep_wanted_bytes(const og_tree *tree, const og_merge_plan *plan,
                               og_merge_terms terms);

/* Fills `chosen`, which the caller frees, with files whose live values fit in `room_bytes`. */
og_status og_sweep_choose(const og_tree *tree, const og_merge_plan *plan, og_merge_terms terms,
                          uint64_t room_bytes, og_sweep *chosen, uint64_t *moved_bytes);
void og_sweep_free(og_sweep *sweep);

#endif
