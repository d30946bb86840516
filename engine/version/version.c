#include "engine/version/version.h"

#include <stdlib.h>

static void tree_unref(og_tree *tree) {
    if (!og_refs_drop(&tree->refs))
        return;
    for (uint32_t i = 0; i < tree->run_count; i++)
        og_run_unref(tree->runs[i]);
    og_value_set_free(&tree->values);
    free(tree);
}

static void tree_append(og_tree *tree, og_run *const *runs, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (runs[i]) {
            tree->runs[tree->run_count++] = og_run_ref(runs[i]);
            tree->row_bytes += runs[i]->bytes;
        }
    }
}

/* Runs share a value file while a merge is unfinished. What its output has counted so far is then
 * part of what an input counts, so the counts are not added. */
static og_status gather_values(og_tree *tree) {
    for (uint32_t i = 0; i < tree->run_count; i++)
        OG_TRY(og_value_set_unite(&tree->values, &tree->runs[i]->values));
    tree->bytes = tree->row_bytes;
    for (size_t i = 0; i < tree->values.count; i++) {
        tree->bytes += og_run_file_bytes(tree->values.uses[i].file);
        tree->garbage_bytes += og_garbage_bytes(&tree->values.uses[i]);
    }
    return OG_OK;
}

static og_tree *tree_new(const og_tree *base, og_space_info space, og_splice splice) {
    const size_t run_count = (base ? base->run_count : 0) - splice.removed + splice.added;
    const size_t name_bytes = strlen(space.name) + 1;
    og_tree *tree = calloc(1, sizeof *tree + run_count * sizeof(og_run *) + name_bytes);
    if (!tree)
        return NULL;
    tree->refs = 1;
    tree->space = space;
    tree->space.name = memcpy(tree->runs + run_count, space.name, name_bytes);
    if (base)
        tree_append(tree, base->runs, splice.start);
    tree_append(tree, splice.runs, splice.added);
    if (base)
        tree_append(tree, base->runs + splice.start + splice.removed,
                    base->run_count - splice.start - splice.removed);
    if (gather_values(tree) == OG_OK)
        return tree;
    tree_unref(tree);
    return NULL;
}

og_status og_version_new(const og_version *base, og_version **draft) {
    og_version *made = calloc(1, sizeof *made);
    og_tree **trees = calloc(base ? base->tree_count : 1, sizeof(og_tree *));
    *draft = NULL;
    if (!made || !trees) {
        free(made);
        free(trees);
        return og_fail_memory();
    }
    made->refs = 1;
    made->trees = trees;
    if (base) {
        made->tree_count = base->tree_count;
        made->next_space_id = base->next_space_id;
        made->number = base->number + 1;
        made->next_file_number = base->next_file_number;
        made->log = base->log;
        for (uint32_t i = 0; i < base->tree_count; i++) {
            trees[i] = base->trees[i];
            og_refs_take(&trees[i]->refs);
        }
    }
    *draft = made;
    return OG_OK;
}

og_version *og_version_ref(og_version *version) {
    if (version)
        og_refs_take(&version->refs);
    return version;
}

void og_version_unref(og_version *version) {
    if (!version || !og_refs_drop(&version->refs))
        return;
    for (uint32_t i = 0; i < version->tree_count; i++)
        tree_unref(version->trees[i]);
    if (version->pinned_by)
        og_versions_unpin(version->pinned_by, version->number, version->number);
    free(version->trees);
    free(version);
}

/* The position of the first tree whose id is at least this. */
static uint32_t locate(const og_version *version, uint32_t space_id) {
    uint32_t low = 0;
    for (uint32_t high = version->tree_count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (version->trees[middle]->space.id < space_id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const og_tree *og_version_find_from(const og_version *version, uint32_t space_id) {
    const uint32_t position = locate(version, space_id);
    return position < version->tree_count ? version->trees[position] : NULL;
}

const og_tree *og_version_find(const og_version *version, uint32_t space_id) {
    const og_tree *tree = og_version_find_from(version, space_id);
    return tree && tree->space.id == space_id ? tree : NULL;
}

const og_tree *og_version_find_named(const og_version *version, const char *name) {
    for (uint32_t i = 0; i < version->tree_count; i++)
        if (strcmp(version->trees[i]->space.name, name) == 0)
            return version->trees[i];
    return NULL;
}

og_status og_version_edit(og_version *draft, og_space_info space, og_splice splice) {
    const uint32_t position = locate(draft, space.id);
    og_tree *base = position < draft->tree_count ? draft->trees[position] : NULL;
    if (!base) {
        og_tree **trees =
            realloc(draft->trees, (draft->tree_count + (size_t)1) * sizeof(og_tree *));
        if (!trees)
            return og_fail_memory();
        draft->trees = trees;
    }
    og_tree *tree = tree_new(base, space, splice);
    if (!tree)
        return og_fail_memory();
    draft->trees[position] = tree;
    if (base)
        tree_unref(base);
    else
        draft->tree_count++;
    return OG_OK;
}

og_space_info og_space_with_options(og_space_info space, og_space_info wanted) {
    if (wanted.key_format != OG_KEYS_UNSET)
        space.key_format = wanted.key_format;
    if (wanted.compression != OG_COMPRESSION_UNSET)
        space.compression = wanted.compression;
    return space;
}

og_status og_version_add(og_version *draft, og_space_info wanted, og_run *run) {
    const og_tree *tree = og_version_find_named(draft, wanted.name);
    if (!tree && draft->next_space_id == UINT32_MAX)
        return og_fail(OG_TOO_BIG, "this store has created all the spaces that it can");
    const og_space_info space = tree ? tree->space
                                     : (og_space_info){.id = draft->next_space_id++,
                                                       .compression = OG_COMPRESSION_NONE,
                                                       .name = wanted.name};
    return og_version_edit(draft, og_space_with_options(space, wanted),
                           (og_splice){.runs = &run, .added = 1});
}

uint64_t og_version_bytes(const og_version *version) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < version->tree_count; i++)
        bytes += version->trees[i]->bytes;
    return bytes;
}

void og_version_drop(og_version *draft, uint32_t space_id) {
    const uint32_t position = locate(draft, space_id);
    tree_unref(draft->trees[position]);
    draft->tree_count--;
    memmove(draft->trees + position, draft->trees + position + 1,
            (draft->tree_count - position) * sizeof(og_tree *));
}

og_run_file *og_version_next_file(const og_version *version, og_file_walk *walk) {
    for (; walk->tree < version->tree_count; walk->tree++, walk->run = walk->value_file = 0) {
        const og_tree *tree = version->trees[walk->tree];
        for (; walk->run < tree->run_count; walk->run++, walk->file = 0) {
            const og_run *run = tree->runs[walk->run];
            const uint32_t position = walk->file++;
            if (position < run->file_count)
                return run->files[position];
            if (position == run->file_count && run->erasures)
                return run->erasures;
        }
        if (walk->value_file < tree->values.count)
            return tree->values.uses[walk->value_file++].file;
    }
    return NULL;
}

static int compare_number(const void *number, const void *entry) {
    const uint64_t a = *(const uint64_t *)number, b = (*(og_run_file *const *)entry)->info.number;
    return (a > b) - (a < b);
}

static int compare_files(const void *a, const void *b) {
    return compare_number(&(*(og_run_file *const *)a)->info.number, b);
}

og_status og_version_list_files(const og_version *version, og_file_list *list) {
    og_file_walk walk = {0};
    for (og_run_file *file; (file = og_version_next_file(version, &walk));)
        OG_TRY(og_file_list_add(list, file));
    if (list->count > 0)
        qsort(list->files, list->count, sizeof(og_run_file *), compare_files);
    return OG_OK;
}

og_run_file *og_sorted_files_find(const og_file_list *list, uint64_t number) {
    og_run_file *const *found = list->count == 0 ? NULL
                                                 : bsearch(&number, list->files, list->count,
                                                           sizeof(og_run_file *), compare_number);
    return found ? *found : NULL;
}
