#include "engine/run/run_merge.h"

#include "engine/run/run_sharing.h"
#include "engine/run/run_source.h"
#include "engine/run/run_split.h"

#include <stdlib.h>

#define MAX_STREAM_BYTES (256 * OG_KIB)

og_status og_run_merge_open(og_run_merge *merge, og_run_writer writer, og_run *const *inputs,
                            size_t count) {
    *merge = (og_run_merge){
        .writer = writer, .thread_count = 1, .runs = calloc(count + 1, sizeof(og_run *))};
    if (!merge->runs)
        return og_fail_memory();
    merge->count = count + 1;
    for (size_t i = 0; i < count; i++) {
        merge->runs[i + 1] = og_run_ref(inputs[i]);
        merge->input_bytes += og_run_whole_bytes(inputs[i]);
        merge->hiding_bytes += inputs[i]->hiding_bytes;
    }
    return OG_OK;
}

void og_run_merge_close(og_run_merge *merge) {
    for (size_t i = 0; i < merge->count; i++)
        og_run_unref(merge->runs[i]);
    free(merge->runs);
    og_run_writer_close(&merge->writer);
    *merge = (og_run_merge){0};
}

static og_status add_sources(const void *context, og_merger *merger) {
    const og_run_merge *merge = context;
    const size_t stream_bytes =
        og_min(og_job_input_bytes(merge->writer.workshop) / merge->count / merge->thread_count + 1,
               MAX_STREAM_BYTES);
    for (size_t i = 1; i < merge->count; i++) {
        og_source *source = NULL;
        if (!merge->runs[i])
            continue;
        OG_TRY(og_run_source_open(merge->runs[i], stream_bytes, &source));
        OG_TRY(og_merger_add(merger, source));
    }
    return OG_OK;
}

/* Gives the key at which the next step will start, or OG_END. */
static og_status write_files(og_run_merge *merge, og_key_copy *next) {
    og_sharing sharing = {
        .add_sources = add_sources, .context = merge, .thread_count = 1, .stops_early = true};
    for (og_key_copy *start = sharing.starts;
         sharing.thread_count < merge->thread_count &&
         og_runs_split(merge->runs + 1, merge->count - 1, og_key_copy_get(start),
                       merge->writer.file_bytes, start + 1);
         start++)
        sharing.thread_count++;
    OG_TRY(og_run_writer_add_shared(&merge->writer, &sharing, next));
    merge->is_done = og_key_is_end(og_key_copy_get(next));
    return OG_OK;
}

/* What the inputs hid, less what this merge has thereby dropped, is hidden in older runs. */
static uint64_t bytes_still_hidden(const og_run_merge *merge) {
    if (!merge->is_done || merge->writer.is_last)
        return 0;
    uint64_t bytes = merge->hiding_bytes;
    for (size_t i = 0; i < merge->writer.files.count; i++) {
        const og_run_file *file = merge->writer.files.files[i];
        bytes += og_run_file_bytes(file) + file->info.large.bytes;
    }
    return bytes > merge->input_bytes ? og_min(bytes - merge->input_bytes, merge->hiding_bytes) : 0;
}

og_status og_run_merge_step(og_run_merge *merge) {
    og_key_copy next;
    OG_TRY(write_files(merge, &next));
    for (size_t i = 0; i < merge->count; i++) {
        og_run *run = NULL;
        if (i == 0)
            OG_TRY(og_run_writer_run(&merge->writer, bytes_still_hidden(merge), &run));
        else if (merge->runs[i] && !merge->is_done)
            OG_TRY(og_run_clip(merge->runs[i], og_key_copy_get(&next), &run));
        og_run_unref(merge->runs[i]);
        merge->runs[i] = run;
        if (i > 0)
            og_run_leave_behind(run);
    }
    return OG_OK;
}
