#include "engine/run/run_split.h"

#include "engine/run/data_page.h"
#include "pager/page_reader.h"

static og_status weigh(og_run *const *runs, size_t count, og_span span, uint64_t *bytes) {
    og_estimate sum = {0};
    for (size_t i = 0; i < count; i++)
        if (runs[i])
            OG_TRY(og_run_estimate(runs[i], span, &sum));
    *bytes = sum.bytes;
    return OG_OK;
}

/* The first key of the page that lies `share` of the way from `from` to the run's end. */
static og_status key_at(const og_run *run, og_slice from, double share, og_run_file **file,
                        og_key_copy *key) {
    uint32_t position = og_run_locate(run, from), number = 0;
    if (position == run->file_count)
        return OG_NOT_FOUND;
    const og_run_file_info *first = &run->files[position]->info;
    OG_TRY(og_run_file_search(run->files[position], first->index, first->data,
                              og_key_compare(from, run->first_key) > 0 ? from : run->first_key,
                              &number));
    uint64_t page = number - first->data.first, pages = 0;
    for (uint32_t i = position; i < run->file_count; i++)
        pages += run->files[i]->info.data.count;
    page += (uint64_t)(share * (double)(pages - page));
    for (; page >= run->files[position]->info.data.count; position++)
        page -= run->files[position]->info.data.count;

    *file = run->files[position];
    const uint8_t *bytes = NULL;
    OG_TRY(og_any_page_pin(&(*file)->pages, &og_data_page_type,
                           (*file)->info.data.first + (uint32_t)page, &bytes));
    const og_data_page data = og_data_page_of(bytes);
    og_row row;
    og_data_page_read(&data, 0, key->bytes, &row);
    key->size = row.key.size;
    og_page_cache_unpin(&(*file)->pages.pager->cache, bytes);
    return OG_OK;
}

static size_t count_overlapping(og_run *const *runs, size_t count, const og_run_file *file) {
    size_t overlapping = 0;
    for (size_t i = 0; i < count; i++)
        overlapping +=
            runs[i] && og_run_overlaps(runs[i], file->info.first_key, file->info.last_key);
    return overlapping;
}

/* A failed read is left for the merge itself to meet. */
bool og_runs_split(og_run *const *runs, size_t count, og_slice from, uint64_t bytes,
                   og_key_copy *key) {
    const og_run *largest = NULL;
    for (size_t i = 0; i < count; i++)
        if (runs[i] && (!largest || runs[i]->bytes > largest->bytes))
            largest = runs[i];
    uint64_t left = 0, taken = 0;
    if (!largest || weigh(runs, count, (og_span){from, OG_END}, &left) != OG_OK ||
        left < bytes / 2 * 3)
        return false;
    bytes = og_min(bytes, left / 2);
    og_run_file *file = NULL;
    return key_at(largest, from, (double)bytes / (double)left, &file, key) == OG_OK &&
           og_key_compare(og_key_copy_get(key), from) > 0 &&
           count_overlapping(runs, count, file) > 1 &&
           weigh(runs, count, (og_span){from, og_key_copy_get(key)}, &taken) == OG_OK &&
           taken >= bytes / 2 && taken <= bytes / 2 * 3;
}
