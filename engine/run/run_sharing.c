#include "engine/run/run_sharing.h"

#include "pager/machine.h"
#include "pager/worker.h"

#define BUDGET_BYTES_PER_THREAD (32 * OG_MIB)

size_t og_sharing_thread_count(const og_workshop *workshop) {
    const size_t affordable = workshop->pager->budget.limit_bytes / BUDGET_BYTES_PER_THREAD;
    return og_clamp(og_min(og_machine_processor_count(), affordable), 1, OG_MAX_SHARING_THREADS);
}

/* One thread's share. Each but the last ends where the next begins. */
typedef struct part {
    const og_sharing *sharing;
    og_run_writer writer;
    og_merger merger;
    og_slice from;
    og_worker worker;
    uint64_t unreported_rows;
    og_failure result;
    atomic_bool is_abandoned;
} part;

static bool has_more(const part *work) {
    const og_source *top = work->merger.top;
    return top && (work->writer.end ? og_run_writer_takes(&work->writer, top->row.key)
                                    : !work->sharing->stops_early);
}

static og_status write_part(part *work) {
    OG_TRY(work->sharing->add_sources(work->sharing->context, &work->merger));
    OG_TRY(og_merger_seek(&work->merger, (og_target){work->from, OG_FORWARD, true}));
    do
        OG_TRY(og_run_writer_add_file(&work->writer, &work->merger));
    while (has_more(work));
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

/* `parts` are zeroed. */
static void divide(const og_run_writer *writer, const og_sharing *sharing, part *parts) {
    for (size_t i = 0; i < sharing->thread_count; i++) {
        part *work = &parts[i];
        work->sharing = sharing;
        work->from = og_key_copy_get(&sharing->starts[i]);
        work->writer = *writer;
        work->writer.files = (og_file_list){0};
        work->writer.values = (og_value_set){0};
        if (i > 0) { /* callers hear of progress on their own thread */
            work->writer.report = count_rows;
            work->writer.context = work;
        }
        if (i + 1 < sharing->thread_count) {
            work->writer.end = &sharing->starts[i + 1];
            work->writer.file_bytes += writer->file_bytes / 2; /* so that no scrap is left over */
        }
    }
}

static void write_parts(part *parts, size_t count) {
    for (part *work = parts + 1; work < parts + count; work++)
        og_worker_run_once(&work->worker, "ogive-write", work_on_part, work);
    if (count > 0)
        work_on_part(parts);
    for (part *work = parts + 1; work < parts + count; work++)
        atomic_store(&work->is_abandoned, parts->result.status != OG_OK);
    for (part *work = parts + 1; work < parts + count; work++)
        og_worker_stop(&work->worker);
}

static og_status collect(og_run_writer *writer, part *parts, size_t count, og_key_copy *next) {
    for (const part *work = parts; work < parts + count; work++) {
        OG_TRY(og_failure_raise(&work->result));
        for (size_t i = 0; i < work->writer.files.count; i++)
            OG_TRY(og_file_list_add(&writer->files, work->writer.files.files[i]));
        OG_TRY(og_value_set_add_all(&writer->values, &work->writer.values));
        if (work->unreported_rows > 0 && writer->report)
            OG_TRY(writer->report(writer->context, work->unreported_rows));
    }
    og_merger *merger = &parts[count - 1].merger;
    og_key_copy_set(next, merger->top ? merger->top->row.key : OG_END);
    return merger->top ? OG_OK : og_run_writer_add_erasures(writer, merger);
}

og_status og_run_writer_add_shared(og_run_writer *writer, const og_sharing *sharing,
                                   og_key_copy *next) {
    part parts[OG_MAX_SHARING_THREADS] = {0};
    const size_t count = sharing->thread_count;
    divide(writer, sharing, parts);
    write_parts(parts, count);
    const og_status status = collect(writer, parts, count, next);
    for (part *work = parts; work < parts + count; work++) {
        og_merger_close(&work->merger);
        og_run_writer_close(&work->writer);
    }
    return status;
}
