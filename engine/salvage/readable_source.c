#include "engine/salvage/readable_source.h"

#include "engine/salvage/readable_rows.h"

#include <stdlib.h>

typedef struct readable_source {
    og_source base;
    const og_run *run;
    og_losses *losses;
    size_t window_pages;
    uint32_t next_file;
    og_readable_rows rows;
    og_readable_rows *edges; /* of the erasures, once one is asked for */
    og_key_copy erased_from;
} readable_source;

/* Reports the gap that a walk has just passed, if any of it lies at or above `wanted`. `last` is
 * where it ends if no row follows. */
static void report_gap(const og_readable_rows *rows, bool includes_before, og_bound last,
                       og_slice wanted) {
    og_bound from = {og_key_copy_get(&rows->before), includes_before};
    if (rows->gap_begins_file)
        from = (og_bound){rows->file->info.first_key, true};
    if (og_key_compare(from.key, wanted) < 0)
        from = (og_bound){wanted, true};
    const og_bound to = rows->has_row ? (og_bound){rows->row.key, false} : last;
    const int order = og_bound_compare(from.key, to.key);
    if (order < 0 || (order == 0 && from.is_included && to.is_included))
        og_losses_add_range(rows->losses, from, to, rows->gap.message);
}

/* The greatest key that there is stands for the unknown end of a file that no manifest lists. */
static og_bound last_key_of(const og_run_file *file) {
    const og_slice last = file->info.last_key;
    size_t high_bytes = 0;
    while (high_bytes < last.size && ((const uint8_t *)last.data)[high_bytes] == UINT8_MAX)
        high_bytes++;
    return high_bytes == OG_MAX_KEY_BYTES ? (og_bound){OG_END, false} : (og_bound){last, true};
}

static og_status next_row(readable_source *source, og_slice wanted) {
    og_readable_rows *rows = &source->rows;
    source->base.has_row = false;
    do {
        if (!rows->has_row) {
            if (source->next_file == source->run->file_count)
                return OG_OK;
            OG_TRY(og_readable_rows_start(rows, source->run->files[source->next_file++],
                                          source->window_pages, source->losses));
        }
        OG_TRY(og_readable_rows_step(rows));
        if (rows->gap.status != OG_OK)
            report_gap(rows, false, last_key_of(rows->file), wanted);
    } while (!rows->has_row);
    source->base.row = rows->row;
    source->base.row.values = &source->run->values;
    source->base.has_row = true;
    return OG_OK;
}

static og_status step(og_source *base, og_direction direction) {
    (void)direction;
    return next_row((readable_source *)base, og_slice_of(NULL, 0));
}

static og_status seek(og_source *base, og_target target) {
    readable_source *source = (readable_source *)base;
    if (og_key_is_end(target.key)) {
        base->has_row = false;
        return OG_OK;
    }
    if (og_key_compare(target.key, source->run->first_key) < 0)
        target = (og_target){source->run->first_key, OG_FORWARD, true};
    if (source->next_file == 0)
        OG_TRY(next_row(source, target.key));
    while (base->has_row && og_key_compare(base->row.key, target.key) < !target.inclusive)
        OG_TRY(next_row(source, target.key));
    return OG_OK;
}

static og_status start_edges(readable_source *source) {
    og_run_file *file = source->run->erasures;
    if (!(source->edges = calloc(1, sizeof *source->edges)))
        return og_fail_memory();
    og_budget_charge(&file->pages.pager->budget, sizeof *source->edges);
    return og_readable_rows_start(source->edges, file, 1, source->losses);
}

/* An erasure counts only if both its edges were read with no gap between them. One that is cut by a
 * gap lies within that gap's report. */
static og_status find_erasure(og_source *base, og_slice key, og_direction direction,
                              og_span *erasure) {
    (void)direction;
    readable_source *source = (readable_source *)base;
    if (!source->edges)
        OG_TRY(start_edges(source));
    og_readable_rows *edges = source->edges;
    for (;;) {
        const bool is_open = edges->has_row && edges->row.kind == OG_ROW_VALUE;
        erasure->from = og_key_copy_set(&source->erased_from, edges->row.key);
        OG_TRY(og_readable_rows_step(edges));
        erasure->to = edges->has_row ? edges->row.key : OG_END;
        if (edges->gap.status != OG_OK)
            report_gap(edges, is_open, (og_bound){og_run_erased_extent(source->run).to, false},
                       key);
        else if (is_open && og_bound_compare(key, erasure->to) < 0)
            return OG_OK;
        if (!edges->has_row)
            return OG_NOT_FOUND;
    }
}

static og_budget *budget_of(const og_run *run) {
    return &(run->erasures ? run->erasures : run->files[0])->pages.pager->budget;
}

static void close_source(og_source *base) {
    readable_source *source = (readable_source *)base;
    og_readable_rows_close(&source->rows);
    if (source->edges)
        og_readable_rows_close(source->edges);
    og_budget_release(budget_of(source->run),
                      sizeof *source + (source->edges ? sizeof *source->edges : 0));
    free(source->edges);
    free(source);
}

og_status og_readable_source_open(const og_run *run, size_t window_pages, og_losses *losses,
                                  og_source **source) {
    static const og_source_ops ops = {seek, step, find_erasure, close_source};
    readable_source *made = calloc(1, sizeof *made);
    *source = (og_source *)made;
    if (!made)
        return og_fail_memory();
    og_budget_charge(budget_of(run), sizeof *made);
    made->base = (og_source){.ops = &ops, .has_erasures = run->erasures != NULL};
    made->run = run;
    made->losses = losses;
    made->window_pages = window_pages;
    return OG_OK;
}
