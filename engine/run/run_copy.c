#include "engine/run/run_copy.h"

#include "engine/run/run_check.h"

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

og_status og_run_copier_verify(og_run_copier *work, og_run_file *file) {
    return og_run_file_check(file, 4 * og_job_output_bytes(work->to), report, work);
}

static og_status copy_pages(og_run_copier *work, og_paged_file *from, og_file *to,
                            og_region *buffer) {
    static const og_page_type any_page = {OG_RANK_DATA, NULL};
    OG_TRY(og_region_new(buffer, &work->to->pager->budget,
                         og_round_up(4 * og_job_output_bytes(work->to), OG_PAGE_BYTES)));
    for (uint32_t done = 0; done < from->page_count;) {
        const uint32_t count =
            (uint32_t)og_min(from->page_count - done, buffer->size / OG_PAGE_BYTES);
        OG_TRY(og_paged_file_read(from, &any_page, done, count, buffer->data));
        OG_TRY(og_file_write(to, buffer->data, count * OG_PAGE_BYTES, done * OG_PAGE_BYTES));
        report(work, count * OG_PAGE_BYTES);
        done += count;
    }
    return OG_OK;
}

static og_status bring_pages(og_run_copier *work, og_paged_file *from, const og_paged_file *to) {
    if (from->page_count == 0)
        return OG_OK;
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
    OG_TRY(bring_pages(work, &from->pages, &file->pages));
    OG_TRY(bring_pages(work, &from->values, &file->values));
    const og_status verified = og_run_copier_verify(work, file);
    if (verified == OG_CORRUPT) /* if the original is to blame, the message should name that */
        OG_TRY(og_run_copier_verify(work, from));
    return verified;
}

og_status og_run_copy(og_run_copier *work, const og_run *from, og_run **run) {
    og_file_list files = {0};
    og_run_parts parts = og_run_parts_of(from);
    og_status status = OG_OK;
    for (uint32_t i = 0; status == OG_OK && i < from->file_count; i++)
        status = bring_file(work, from->files[i], &files);
    if (status == OG_OK && from->erasures)
        status = bring_file(work, from->erasures, &files);
    if (status == OG_OK) {
        parts.files = files.files;
        parts.erasures = from->erasures ? files.files[from->file_count] : NULL;
        status = og_run_new(&parts, run);
    }
    og_file_list_free(&files);
    return status;
}
