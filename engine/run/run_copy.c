#include "engine/run/run_copy.h"

#include "engine/run/run_check.h"
#include "engine/run/value_file.h"

static void report(void *context, uint64_t bytes) {
    og_run_copier *work = context;
    work->done_bytes += bytes;
    if (work->progress)
        work->progress(work->context, og_min(work->done_bytes, work->total_bytes),
                       work->total_bytes);
}

void og_run_copier_expect(og_run_copier *work, uint64_t bytes) {
    work->total_bytes += 2 * bytes; /* once to bring it, once to verify it */
}

typedef struct verification {
    og_run_copier *copier;
    const og_run *run;
    og_value_stream stream;
} verification;

static void report_verified(void *context, uint64_t bytes) {
    report(((verification *)context)->copier, bytes);
}

static og_status verify_value(void *context, const og_row *found) {
    verification *work = context;
    og_row row = *found;
    row.values = &work->run->values;
    return og_value_stream_row(&work->stream, &row);
}

og_status og_run_copier_verify(og_run_copier *copier, const og_run *run) {
    const size_t buffer_bytes = 4 * og_job_output_bytes(copier->to);
    verification work = {copier, run, {.budget = &copier->to->pager->budget, .size = buffer_bytes}};
    const og_check_hooks hooks = {report_verified, verify_value, &work};
    og_status status = OG_OK;
    for (size_t i = 0; status == OG_OK && i < run->values.count; i++)
        status = og_run_file_check(run->values.uses[i].file, buffer_bytes, hooks);
    for (uint32_t i = 0; status == OG_OK && i < run->file_count; i++)
        status = og_run_file_check(run->files[i], buffer_bytes, hooks);
    if (status == OG_OK && run->erasures)
        status = og_run_file_check(run->erasures, buffer_bytes, hooks);
    og_region_free(&work.stream.buffer);
    return status;
}

static og_status copy_pages(og_run_copier *work, og_paged_file *from, og_file *to,
                            og_region *buffer) {
    OG_TRY(og_region_new(buffer, &work->to->pager->budget,
                         og_round_up(4 * og_job_output_bytes(work->to), OG_PAGE_BYTES)));
    for (uint32_t done = 0; done < from->page_count;) {
        const uint32_t count =
            (uint32_t)og_min(from->page_count - done, buffer->size / OG_PAGE_BYTES);
        OG_TRY(og_page_span_read(&(og_page_span){from, {done, count}, buffer->data, 0}));
        OG_TRY(og_file_write(to, buffer->data, count * OG_PAGE_BYTES, done * OG_PAGE_BYTES));
        report(work, count * OG_PAGE_BYTES);
        done += count;
    }
    return OG_OK;
}

static og_status bring_pages(og_run_copier *work, og_paged_file *from, const og_paged_file *to) {
    og_folder *folder = &to->pager->folder;
    const bool links = work->mode == OG_LINK_FILES;
    if (links) {
        OG_TRY(og_folder_link(&from->pager->folder, from->name, folder, to->name));
        report(work, from->page_count * OG_PAGE_BYTES);
    }
    og_file file;
    og_region buffer = {0};
    OG_TRY(og_file_open(&file, folder, to->name, links ? OG_FILE_READ : OG_FILE_CREATE_PAGES));
    og_status status = links ? OG_OK : copy_pages(work, from, &file, &buffer);
    if (status == OG_OK) /* a linked one too: whatever put it where it was may not have synced it */
        status = og_file_sync(&file);
    og_region_free(&buffer);
    og_file_close(&file);
    return status;
}

static og_status bring_file(og_run_copier *work, og_run_file *from, og_file_list *arrived) {
    og_run_file_info info = from->info;
    og_run_file *file = NULL;
    info.number = atomic_fetch_add(&work->to->next_file_number, 1);
    OG_TRY(og_run_file_new(work->to->pager, &info, &file));
    const og_status status = og_file_list_add(arrived, file);
    og_run_file_unref(file);
    OG_TRY(status);
    return bring_pages(work, &from->pages, &file->pages);
}

/* The runs of an unfinished merge share value files, which are brought only once. */
static og_status bring_values(og_run_copier *work, const og_value_use *from, og_file_list *arrived,
                              og_value_set *values) {
    const og_value_use *earlier = og_value_set_find_id(&work->values, from->file->info.id);
    if (!earlier)
        OG_TRY(bring_file(work, from->file, arrived));
    og_run_file *file = earlier ? earlier->file : arrived->files[arrived->count - 1];
    OG_TRY(og_value_set_add(&work->values, file, 0));
    return og_value_set_add(values, file, from->live_bytes);
}

static og_status bring_run(og_run_copier *work, const og_run *from, og_file_list *files,
                           og_value_set *values, og_run **run) {
    for (uint32_t i = 0; i < from->file_count; i++)
        OG_TRY(bring_file(work, from->files[i], files));
    if (from->erasures)
        OG_TRY(bring_file(work, from->erasures, files));
    for (size_t i = 0; i < from->values.count; i++)
        OG_TRY(bring_values(work, &from->values.uses[i], files, values));
    og_run_parts parts = og_run_parts_of(from);
    parts.files = files->files;
    parts.erasures = from->erasures ? files->files[from->file_count] : NULL;
    parts.values = values;
    OG_TRY(og_run_new(&parts, run));
    const og_status verified = og_run_copier_verify(work, *run);
    if (verified == OG_CORRUPT) /* if the original is to blame, the message should name that */
        OG_TRY(og_run_copier_verify(work, from));
    return verified;
}

og_status og_run_copy(og_run_copier *work, const og_run *from, og_run **run) {
    og_file_list files = {0};
    og_value_set values = {0};
    *run = NULL;
    const og_status status = bring_run(work, from, &files, &values, run);
    og_file_list_free(&files);
    og_value_set_free(&values);
    return status;
}
