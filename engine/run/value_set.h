/* The value files that a run's rows refer to. A row names its file by id, which a copy to another
 * store leaves unchanged. Files with one id hold the same bytes, so any of them will do. */
#ifndef OG_ENGINE_RUN_VALUE_SET_H
#define OG_ENGINE_RUN_VALUE_SET_H

#include "engine/run/run_file.h"

typedef struct og_value_use {
    og_run_file *file;
    uint64_t live_bytes; /* that rows refer to; an estimate, until a merge has finished with it */
} og_value_use;

/* In order of id, then of number. It holds references. Zeroed, it is empty. */
struct og_value_set {
    og_value_use *uses;
    size_t count, capacity;
};

/* Both give NULL if there is none. */
og_value_use *og_value_set_find_id(const og_value_set *set, uint64_t id);
og_value_use *og_value_set_find(const og_value_set *set, const og_run_file_info *info);

/* Both add to the live bytes of a file that is there already. `more` may be NULL. */
og_status og_value_set_add(og_value_set *set, og_run_file *file, uint64_t live_bytes);
og_status og_value_set_add_all(og_value_set *set, const og_value_set *more);

/* The same, but such a file keeps the higher count. */
og_status og_value_set_unite(og_value_set *set, const og_value_set *more);

void og_value_set_free(og_value_set *set);

static inline uint64_t og_garbage_bytes(const og_value_use *use) {
    return use->file->info.value_bytes - use->live_bytes;
}

#endif
