#include "engine/run/value_set.h"

#include <stdlib.h>

static bool precedes(const og_run_file *file, uint64_t id, uint64_t number) {
    return file->info.id != id ? file->info.id < id : file->info.number < number;
}

static size_t locate(const og_value_set *set, uint64_t id, uint64_t number) {
    size_t low = 0;
    for (size_t high = set->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (precedes(set->uses[middle].file, id, number))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static og_value_use *find_from(const og_value_set *set, uint64_t id, uint64_t number) {
    const size_t position = locate(set, id, number);
    return position < set->count && set->uses[position].file->info.id == id ? &set->uses[position]
                                                                            : NULL;
}

og_value_use *og_value_set_find_id(const og_value_set *set, uint64_t id) {
    return find_from(set, id, 0);
}

og_value_use *og_value_set_find(const og_value_set *set, const og_run_file_info *info) {
    og_value_use *use = find_from(set, info->id, info->number);
    return use && use->file->info.number == info->number ? use : NULL;
}

static og_status reserve(og_value_set *set, size_t count) {
    if (count <= set->capacity)
        return OG_OK;
    const size_t capacity = og_max(count, 2 * set->capacity);
    og_value_use *uses = realloc(set->uses, capacity * sizeof *uses);
    if (!uses)
        return og_fail_memory();
    set->uses = uses;
    set->capacity = capacity;
    return OG_OK;
}

og_status og_value_set_add(og_value_set *set, og_run_file *file, uint64_t live_bytes) {
    og_value_use use = {file, live_bytes};
    return og_value_set_add_all(set, &(og_value_set){.uses = &use, .count = 1});
}

/* The new files go in from the back, so that each old entry moves once. */
static og_status combine(og_value_set *set, const og_value_set *more, bool adds_counts) {
    size_t new_count = 0;
    for (size_t i = 0; more && i < more->count; i++)
        new_count += !og_value_set_find(set, &more->uses[i].file->info);
    OG_TRY(reserve(set, set->count + new_count));
    og_value_set unmoved = *set;
    set->count += new_count;
    for (size_t i = more ? more->count : 0; i-- > 0;) {
        og_run_file *file = more->uses[i].file;
        og_value_use *use = og_value_set_find(&unmoved, &file->info);
        if (!use) {
            const size_t position = locate(&unmoved, file->info.id, file->info.number);
            memmove(set->uses + position + new_count, set->uses + position,
                    (unmoved.count - position) * sizeof *use);
            unmoved.count = position;
            use = &set->uses[position + --new_count];
            *use = (og_value_use){.file = og_run_file_ref(file)};
        }
        const uint64_t live_bytes = more->uses[i].live_bytes;
        use->live_bytes =
            og_min(adds_counts ? use->live_bytes + live_bytes : og_max(use->live_bytes, live_bytes),
                   file->info.value_bytes);
    }
    return OG_OK;
}

og_status og_value_set_add_all(og_value_set *set, const og_value_set *more) {
    return combine(set, more, true);
}

og_status og_value_set_unite(og_value_set *set, const og_value_set *more) {
    return combine(set, more, false);
}

void og_value_set_free(og_value_set *set) {
    for (size_t i = 0; i < set->count; i++)
        og_run_file_unref(set->uses[i].file);
    free(set->uses);
    *set = (og_value_set){0};
}
