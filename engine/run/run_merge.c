#include "engine/run/run_merge.h"

#include "engine/run/run_source.h"
#include "engine/run/run_split.h"
#include "pager/machine.h"
#include "pager/worker.h"

#include <stdlib.h>

#define MAX_STREAM_BYTES (256 * OG_KIB)
#define MAX_THREADS 4
#define BUDGET_BYTES_PER_THREAD (32 * OG_MIB)

size_t og_merge_thread_count(const og_workshop *workshop) {
    const size_t affordable = workshop->pager->budget.limit_bytes / BUDGET_BYTES_PER_THREAD;
    return og_clamp(og_min(og_machine_processor_count(), affordable), 1, MAX_THREADS);
}

og_status og_run_merge_open(og_run_merge *merge, og_run_writer writer, og_run *const *inputs,
                            size_t count) {
    *merge = (og_run_merge){
        .writer = writer, .thread_count = 1, .runs = calloc(count + 1, sizeof(og_run *))};
    if (!merge->runs)
        return og_fail_memory();
    merge->count = count + 1;
    for (size_t i = 0; i < count; i++) {
        merge->runs[i + 1] = og_run_ref(inputs[i]);
        merge->input_bytes += inputs[i]->bytes;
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

/* One thread's share of a step. Each but the last ends where the next begins. */
typedef struct part {
    const og_run_merge *merge;
    og_run_writer writer;
    og_merger merger;
    og_key_copy from;
    og_worker worker;
    uint64_t unreported_rows;
    og_failure result;
    atomic_bool is_abandoned;
} part;

static og_status write_part(part *work) {
    const og_run_merge *merge = work->merge;
    const size_t stream_bytes =
        og_min(og_job_input_bytes(merge->writer.workshop) / merge->count / merge->thread_count + 1,
               MAX_STREAM_BYTES);
    for (size_t i = 1; i < merge->count; i++) {
        og_source *source = NULL;
        if (!merge->runs[i])
            continue;
        OG_TRY(og_run_source_open(merge->runs[i], stream_bytes, &source));
        OG_TRY(og_merger_add(&work->merger, source));
    }
    OG_TRY(
        og_merger_seek(&work->merger, (og_target){og_key_copy_get(&work->from), OG_FORWARD, true}));
    do
        OG_TRY(og_run_writer_add_file(&work->writer, &work->merger));
    while (work->writer.end && work->merger.top &&
           og_run_writer_takes(&work->writer, work->merger.top->row.key));
    return OG_OK;
}

static bool work_on_part(void *context) {
    part *work = context;
    og_failure_keep(&work->result, write_part(work));
    return false;
}

static og_status count_rows(void *context, uint64_t rows) {
    part *work = context;
    work->unreported_rows += rows;
    return atomic_load(&work->is_abandoned) ? OG_BUSY
                                            : OG_OK; /* the first part's failure is told */
}

/* `parts` are zeroed. Returns how many the step has. */
static size_t divide(const og_run_merge *merge, part *parts) {
    for (size_t count = 1;; count++) {
        part *work = &parts[count - 1];
        work->merge = merge;
        work->writer = merge->writer;
        work->writer.files = (og_file_list){0};
        if (count > 1) { /* callers hear of progress on their own thread */
            work->writer.report = count_rows;
            work->writer.context = work;
        }
        if (count == merge->thread_count ||
            !og_runs_split(merge->runs + 1, merge->count - 1, og_key_copy_get(&work->from),
                           merge->writer.file_bytes, &parts[count].from))
            return count;
        work->writer.end = &parts[count].from;
        work->writer.file_bytes += work->writer.file_bytes / 2; /* so that no scrap is left over */
    }
}

static void write_parts(part *parts, size_t count) {
    for (part *work = parts + 1; work < parts + count; work++) {
        og_worker_init(&work->worker, "ogive-merge", work_on_part, work);
        if (og_worker_wake(&work->worker) != OG_OK)
            work_on_part(work);
    }
    work_on_part(parts);
    for (part *work = parts + 1; work < parts + count; work++)
        atomic_store(&work->is_abandoned, parts->result.status != OG_OK);
    for (part *work = parts + 1; work < parts + count; work++)
        og_worker_stop(&work->worker);
}

/* Gives the key at which the next step will start, or OG_END. */
static og_status collect(og_run_merge *merge, part *parts, size_t count, og_key_copy *next) {
    og_run_writer *writer = &merge->writer;
    for (const part *work = parts; work < parts + count; work++) {
        OG_TRY(og_failure_raise(&work->result));
        for (size_t i = 0; i < work->writer.files.count; i++)
            OG_TRY(og_file_list_add(&writer->files, work->writer.files.files[i]));
        if (work->unreported_rows > 0 && writer->report)
            OG_TRY(writer->report(writer->context, work->unreported_rows));
    }
    og_merger *merger = &parts[count - 1].merger;
    merge->is_done = !merger->top;
    og_key_copy_set(next, merger->top ? merger->top->row.key : OG_END);
    return merge->is_done ? og_run_writer_add_erasures(writer, merger) : OG_OK;
}

static og_status write_files(og_run_merge *merge, og_key_copy *next) {
    part parts[MAX_THREADS] = {0};
    const size_t count = divide(merge, parts);
    write_parts(parts, count);
    const og_status status = collect(merge, parts, count, next);
    for (part *work = parts; work < parts + count; work++) {
        og_merger_close(&work->merger);
        og_run_writer_close(&work->writer);
    }
    return status;
}

/* What the inputs hid, less what this merge has thereby dropped, is hidden in older runs. */
static uint64_t bytes_still_hidden(const og_run_merge *merge) {
    if (!merge->is_done || merge->writer.is_last)
        return 0;
    uint64_t bytes = merge->hiding_bytes;
    for (size_t i = 0; i < merge->writer.files.count; i++)
        bytes += og_run_file_bytes(merge->writer.files.files[i]);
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
