#include "engine/write/memtable_run.h"

#include "engine/memtable/memtable_source.h"
#include "engine/run/run_sharing.h"

/* Less is not worth another thread and another file. */
#define MIN_SHARE_BYTES (4 * OG_MIB)

typedef struct space_rows {
    og_memtable *memtable;
    uint32_t mark, space_id;
} space_rows;

static og_status add_sources(const void *context, og_merger *merger) {
    const space_rows *rows = context;
    return og_memtable_add_sources(rows->memtable, rows->mark, rows->space_id, merger);
}

static og_status divide(const space_rows *rows, const og_run_writer *writer, og_sharing *sharing) {
    uint64_t keys = 0, bytes = 0;
    OG_TRY(og_memtable_estimate(rows->memtable, rows->space_id, (og_span){{NULL, 0}, OG_END}, &keys,
                                &bytes));
    const uint64_t worthwhile = bytes / og_max(og_scrap_bytes(writer->file_bytes), MIN_SHARE_BYTES);
    sharing->thread_count = og_clamp(worthwhile, 1, 1 + writer->helper_count);
    for (size_t i = 1; i < sharing->thread_count; i++)
        OG_TRY(og_memtable_key_at(rows->memtable, rows->space_id,
                                  (double)i / (double)sharing->thread_count, &sharing->starts[i]));
    return OG_OK;
}

og_status og_memtable_write_run(og_memtable *memtable, uint32_t mark, uint32_t space_id,
                                og_run_writer *writer, og_run **run) {
    const space_rows rows = {memtable, mark, space_id};
    og_sharing sharing = {.add_sources = add_sources, .context = &rows, .thread_count = 1};
    og_key_copy next;
    *run = NULL;
    og_status status = writer->helper_count > 0 ? divide(&rows, writer, &sharing) : OG_OK;
    if (status == OG_OK)
        status = og_run_writer_add_shared(writer, &sharing, &next);
    if (status == OG_OK)
        status = og_run_writer_run(writer, 0, run);
    og_run_writer_close(writer);
    return status;
}
