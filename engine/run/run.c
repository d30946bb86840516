#include "engine/run/run.h"

#include <stdlib.h>

static void describe_files(og_run *run, uint64_t *first_words, uint64_t *last_words) {
    run->last_key = run->files[run->file_count - 1]->info.last_key;
    run->shared =
        og_slice_of(run->last_key.data, og_key_shared_bytes(run->first_key, run->last_key));
    for (uint32_t i = 0; i < run->file_count; i++) {
        const og_run_file *file = run->files[i];
        first_words[i] = og_key_word(og_run_first_key_of(run, i), run->shared.size);
        last_words[i] = og_key_word(file->info.last_key, run->shared.size);
        run->bytes += og_run_file_bytes(file);
        run->large_bytes += file->info.large.bytes;
        run->rows += file->info.rows;
        run->tombstones += file->info.tombstones;
    }
}

og_status og_run_new(const og_run_parts *parts, og_run **run) {
    const size_t count = parts->file_count;
    *run = NULL;
    if (count == 0 && !parts->erasures)
        return OG_OK;

    /* | og_run | last words | first words | files | floor | */
    og_run *made = *run = calloc(1, sizeof *made + count * (2 * sizeof(uint64_t) + sizeof(void *)) +
                                        parts->floor.size);
    if (!made)
        return og_fail_memory();
    uint64_t *last_words = (uint64_t *)(made + 1), *first_words = last_words + count;
    made->refs = 1;
    made->file_count = (uint32_t)count;
    made->last_words = last_words;
    made->first_words = first_words;
    made->files = (og_run_file **)(first_words + count);
    made->erasures = og_run_file_ref(parts->erasures);
    made->bytes = parts->erasures ? og_run_file_bytes(parts->erasures) : 0;
    made->hiding_bytes = parts->hiding_bytes;
    if (count == 0)
        return OG_OK;

    for (size_t i = 0; i < count; i++)
        made->files[i] = og_run_file_ref(parts->files[i]);
    made->first_key = parts->files[0]->info.first_key;
    made->has_floor = og_key_compare(parts->floor, made->first_key) > 0;
    if (made->has_floor) {
        og_copy(made->files + count, parts->floor.data, parts->floor.size);
        made->first_key = og_slice_of(made->files + count, parts->floor.size);
    }
    describe_files(made, first_words, last_words);
    const og_status status =
        og_value_set_add_all(&made->values, made->large_bytes > 0 ? parts->values : NULL);
    if (status != OG_OK) {
        og_run_unref(made);
        *run = NULL;
    }
    return status;
}

og_run_parts og_run_parts_of(const og_run *run) {
    return (og_run_parts){.files = run->files,
                          .file_count = run->file_count,
                          .floor = run->has_floor ? run->first_key : og_slice_of(NULL, 0),
                          .erasures = run->erasures,
                          .hiding_bytes = run->hiding_bytes,
                          .values = &run->values};
}

og_status og_run_remake(og_run **run, const og_run_parts *parts) {
    og_run *made = NULL;
    OG_TRY(og_run_new(parts, &made));
    og_run_unref(*run);
    *run = made;
    return OG_OK;
}

og_run *og_run_ref(og_run *run) {
    if (run)
        og_refs_take(&run->refs);
    return run;
}

void og_run_unref(og_run *run) {
    if (!run || !og_refs_drop(&run->refs))
        return;
    for (uint32_t i = 0; i < run->file_count; i++)
        og_run_file_unref(run->files[i]);
    og_run_file_unref(run->erasures);
    og_value_set_free(&run->values);
    free(run);
}

og_status og_run_clip(const og_run *run, og_slice floor, og_run **clipped) {
    og_run_parts parts = og_run_parts_of(run);
    const uint32_t dropped = og_run_locate(run, floor);
    parts.files += dropped;
    parts.file_count -= dropped;
    uint64_t dropped_bytes = 0;
    for (uint32_t i = 0; i < dropped; i++)
        dropped_bytes += og_run_file_bytes(run->files[i]);
    parts.hiding_bytes -=
        (uint64_t)((double)parts.hiding_bytes * (double)dropped_bytes / (double)(run->bytes + 1));
    if (og_key_compare(floor, parts.floor) > 0)
        parts.floor = floor;
    return og_run_new(&parts, clipped);
}

/* Searches the files from `low` on by their whole last keys. */
static uint32_t locate_from(const og_run *run, uint32_t low, og_slice key) {
    for (uint32_t high = run->file_count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (og_bound_compare(run->files[middle]->info.last_key, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static inline bool has_shared_prefix(const og_run *run, og_slice key) {
    return run->shared.size == 0 || og_key_shared_bytes(run->shared, key) == run->shared.size;
}

/* For a run with files, and a key that has their shared prefix. */
static inline uint32_t locate_by_word(const og_run *run, og_slice key, uint64_t word) {
    uint32_t low = 0;
    for (uint32_t length = run->file_count; length > 1;) {
        const uint32_t half = length / 2;
        low += run->last_words[low + half - 1] < word ? half : 0;
        length -= half;
    }
    if (OG_UNLIKELY(run->last_words[low] <= word))
        return locate_from(run, low, key);
    return low;
}

uint32_t og_run_locate(const og_run *run, og_slice key) {
    if (run->file_count == 0 || og_key_is_end(key) || !has_shared_prefix(run, key))
        return locate_from(run, 0, key);
    return locate_by_word(run, key, og_key_word(key, run->shared.size));
}

og_run_file *og_run_file_for(const og_run *run, og_slice key) {
    if (run->file_count == 0 || !has_shared_prefix(run, key))
        return NULL;
    const uint64_t word = og_key_word(key, run->shared.size);
    const uint32_t position = locate_by_word(run, key, word);
    if (position == run->file_count)
        return NULL;
    return OG_LIKELY(word > run->first_words[position]) ||
                   og_key_compare(key, og_run_first_key_of(run, position)) >= 0
               ? run->files[position]
               : NULL;
}

bool og_run_overlaps(const og_run *run, og_slice first, og_slice last) {
    const uint32_t position = og_run_locate(run, first);
    return position < run->file_count &&
           og_bound_compare(og_run_first_key_of(run, position), last) <= 0;
}

og_span og_run_erased_extent(const og_run *run) {
    const og_run_file_info *info = &run->erasures->info;
    return (og_span){info->first_key, info->rows % 2 == 1 ? OG_END : info->last_key};
}

/* The share of a file's data pages that lie below a key, counting half of the key's own. */
static og_status share_below(og_run_file *file, og_slice key, double *share) {
    const og_run_file_info *info = &file->info;
    *share = og_bound_compare(key, info->last_key) > 0;
    if (*share > 0 || og_key_compare(key, info->first_key) <= 0)
        return OG_OK;
    uint32_t number = 0;
    OG_TRY(og_run_file_search(file, info->index, info->data, key, &number));
    *share = (number - info->data.first + 0.5) / info->data.count;
    return OG_OK;
}

void og_run_leave_behind(const og_run *run) {
    double share = 0;
    if (!run || !run->has_floor || share_below(run->files[0], run->first_key, &share) != OG_OK)
        return;
    og_run_file *file = run->files[0];
    og_paged_file_leave_behind(&file->pages, (uint32_t)(share * og_run_file_data_pages(file)));
}

og_status og_run_estimate(const og_run *run, og_span span, og_estimate *sum) {
    if (og_bound_compare(span.from, run->first_key) < 0)
        span.from = run->first_key;
    for (uint32_t i = og_run_locate(run, span.from);
         i < run->file_count && og_bound_compare(og_run_first_key_of(run, i), span.to) < 0; i++) {
        og_run_file *file = run->files[i];
        double low = 0, high = 0;
        OG_TRY(share_below(file, span.from, &low));
        OG_TRY(share_below(file, span.to, &high));
        if (high > low) {
            sum->rows +=
                (uint64_t)((high - low) * (double)(file->info.rows - file->info.tombstones));
            sum->bytes += (uint64_t)((high - low) * (double)og_run_file_bytes(file));
            sum->large_bytes += (uint64_t)((high - low) * (double)file->info.large.bytes);
        }
    }
    return OG_OK;
}
