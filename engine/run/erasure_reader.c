#include "engine/run/erasure_reader.h"

#include "engine/run/run_source.h"

#include <stdlib.h>

struct og_erasure_reader {
    og_run *run;
    og_source *edges;
    og_key_copy from, to;
};

og_status og_erasure_reader_open(og_run_file *file, og_erasure_reader **reader) {
    *reader = NULL;
    og_erasure_reader *made = calloc(1, sizeof *made);
    if (!made)
        return og_fail_memory();
    og_status status = og_run_new(&(og_run_parts){.files = &file, .file_count = 1}, &made->run);
    if (status == OG_OK)
        status = og_run_source_open(made->run, 0, &made->edges);
    if (status == OG_OK)
        *reader = made;
    else
        og_erasure_reader_close(made);
    return status;
}

void og_erasure_reader_close(og_erasure_reader *reader) {
    if (!reader)
        return;
    if (reader->edges)
        reader->edges->ops->close(reader->edges);
    og_run_unref(reader->run);
    free(reader);
}

static og_status seek(og_source *edges, og_slice key, og_direction direction, bool inclusive) {
    return edges->ops->seek(edges, (og_target){key, direction, inclusive});
}

/* A step would read on through the page, and could not turn round. */
static og_status seek_past_edge(og_source *edges, og_key_copy *edge, og_direction direction) {
    return seek(edges, og_key_copy_set(edge, edges->row.key), direction, false);
}

og_status og_erasure_reader_find(og_erasure_reader *reader, og_slice key, og_direction direction,
                                 og_span *erasure) {
    og_source *edges = reader->edges;
    OG_TRY(seek(edges, key, OG_BACKWARD, true));
    if (!edges->has_row || edges->row.kind == OG_ROW_DELETED) {
        if (direction == OG_FORWARD)
            OG_TRY(seek(edges, key, OG_FORWARD, false));
        else if (edges->has_row)
            OG_TRY(seek_past_edge(edges, &reader->from, OG_BACKWARD));
    }
    if (!edges->has_row)
        return OG_NOT_FOUND;
    OG_TRY(seek_past_edge(edges, &reader->from, OG_FORWARD));
    erasure->from = og_key_copy_get(&reader->from);
    erasure->to = og_key_copy_set(&reader->to, edges->has_row ? edges->row.key : OG_END);
    /* A walk relies on this to make progress. */
    if (direction == OG_FORWARD ? og_bound_compare(erasure->to, key) <= 0
                                : og_key_compare(erasure->from, key) > 0) {
        const og_paged_file *file = &reader->run->files[0]->pages;
        return og_fail_damage(&file->pager->folder, file->name, "it has keys out of order");
    }
    return OG_OK;
}
