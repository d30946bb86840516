#include "engine/salvage/space_rescue.h"

#include "engine/run/run_writer.h"
#include "engine/run/value_file.h"
#include "engine/salvage/readable_source.h"

#define MAX_WINDOW_PAGES 64

/* The newest live rows whose values can be read, as a source for one pass. A large value is tried
 * here, since a writer that has begun to copy it cannot take it back. */
typedef struct survivors {
    og_source base;
    og_merger layers;
    og_losses *losses;
    og_value_stream stream;
} survivors;

static og_status count_bytes(void *losses, og_slice bytes) {
    og_losses_advance(losses, bytes.size);
    return OG_OK;
}

static og_status settle(survivors *source) {
    source->base.has_row = false;
    for (;;) {
        OG_TRY(og_merger_skip_dead(&source->layers));
        if (!source->layers.top)
            return OG_OK;
        const og_row *row = &source->layers.top->row;
        const og_status status =
            row->kind == OG_ROW_LARGE ? og_value_stream_row(&source->stream, row) : OG_OK;
        if (!og_is_unreadable(status)) {
            source->base.row = *row;
            source->base.has_row = status == OG_OK;
            return status;
        }
        og_failure cause = {0};
        og_cause_keep(&cause, status);
        const og_bound key = {row->key, true};
        og_losses_add_range(source->losses, key, key, cause.message);
        OG_TRY(og_merger_step(&source->layers));
    }
}

static og_status seek(og_source *base, og_target target) {
    survivors *source = (survivors *)base;
    OG_TRY(og_merger_seek(&source->layers, target));
    return settle(source);
}

static og_status step(og_source *base, og_direction direction) {
    (void)direction;
    survivors *source = (survivors *)base;
    OG_TRY(og_merger_step(&source->layers));
    return settle(source);
}

static void close_source(og_source *base) {
    survivors *source = (survivors *)base;
    og_merger_close(&source->layers);
    og_region_free(&source->stream.buffer);
}

static og_status open_layers(survivors *source, const og_tree *tree, og_workshop *workshop) {
    og_budget *budget = &workshop->pager->budget;
    source->stream =
        (og_value_stream){budget, og_job_output_bytes(workshop), {0}, count_bytes, source->losses};
    for (uint32_t i = 0; i < tree->run_count; i++) {
        const size_t pages = budget->limit_bytes / 4 / tree->run_count / OG_PAGE_BYTES;
        og_source *layer = NULL;
        OG_TRY(og_readable_source_open(tree->runs[i], og_clamp(pages, 1, MAX_WINDOW_PAGES),
                                       source->losses, &layer));
        OG_TRY(og_merger_add(&source->layers, layer));
    }
    return OG_OK;
}

og_status og_space_rescue(const og_tree *tree, og_workshop *workshop, og_losses *losses,
                          og_run **run) {
    static const og_source_ops ops = {.seek = seek, .step = step, .close = close_source};
    survivors source = {.base.ops = &ops, .losses = losses};
    og_run_writer writer = {.workshop = workshop,
                            .file_bytes = og_file_target_bytes(workshop, tree->bytes),
                            .is_last = true,
                            .has_small_filter = true,
                            .is_packed = tree->space.compression == OG_COMPRESSION_LZ4};
    og_merger merger = {0};
    *run = NULL;
    losses->space = &tree->space;
    og_status status = og_merger_add(&merger, &source.base);
    if (status == OG_OK)
        status = open_layers(&source, tree, workshop);
    if (status == OG_OK)
        status = og_run_writer_add_all(&writer, &merger);
    if (status == OG_OK)
        status = og_run_writer_run(&writer, 0, run);
    og_merger_close(&merger);
    og_run_writer_close(&writer);
    return status;
}
