#include "engine/salvage/readable_rows.h"

#include "pager/packed_pages.h"

og_status og_readable_rows_start(og_readable_rows *rows, og_run_file *file, size_t window_pages,
                                 og_losses *losses) {
    *rows = (og_readable_rows){.file = file, .losses = losses, .buffer = rows->buffer};
    return rows->buffer.data ? OG_OK
                             : og_region_new(&rows->buffer, &file->pages.pager->budget,
                                             (1 + window_pages) * OG_PAGE_BYTES);
}

void og_readable_rows_close(og_readable_rows *rows) {
    og_region_free(&rows->buffer);
}

static og_status read_window(og_readable_rows *rows, uint32_t count, uint8_t *pages) {
    const og_page_type *type =
        og_run_file_is_packed(rows->file) ? &og_stored_page_type : &og_data_page_type;
    const og_status status =
        og_paged_file_read(&rows->file->pages, type, rows->number, count, pages);
    rows->window = (og_section){rows->number, status == OG_OK ? count : 0};
    return status;
}

static og_status read_page(og_readable_rows *rows, const uint8_t **page) {
    uint8_t *pages = (uint8_t *)rows->buffer.data + OG_PAGE_BYTES;
    if (rows->number - rows->window.first >= rows->window.count) {
        const uint32_t count = (uint32_t)og_min(rows->buffer.size / OG_PAGE_BYTES - 1,
                                                rows->file->info.index.first - rows->number);
        if (rows->number >= rows->single_until && read_window(rows, count, pages) != OG_OK)
            rows->single_until = rows->number + count;
        if (rows->number < rows->single_until)
            OG_TRY(read_window(rows, 1, pages));
    }
    *page = pages + (rows->number - rows->window.first) * OG_PAGE_BYTES;
    return OG_OK;
}

/* Whoever writes the rows out relies on their order, and a page vouches only for its own. */
static bool is_in_order(og_readable_rows *rows, const og_data_page *page) {
    const og_run_file_info *info = &rows->file->info;
    og_row row;
    og_data_page_read(page, page->count - 1, rows->key.bytes, &row);
    if (og_key_compare(row.key, info->last_key) > 0)
        return false;
    og_data_page_read(page, 0, rows->key.bytes, &row);
    return rows->gap_begins_file ? og_key_compare(row.key, info->first_key) >= 0
                                 : og_key_compare(row.key, og_key_copy_get(&rows->before)) > 0;
}

static og_status enter(og_readable_rows *rows, const uint8_t *bytes) {
    const og_data_page page = og_data_page_of(bytes);
    rows->ordinal++;
    if (!is_in_order(rows, &page))
        return og_fail_page(&rows->file->pages, rows->number, "has keys out of order");
    rows->page = page;
    return OG_OK;
}

/* Nothing marks the last block of a stored page, so one that fails to decode shows only here. */
static void skip_to_ordinal(og_readable_rows *rows, uint32_t ordinal) {
    if (ordinal != rows->ordinal && rows->gap.status == OG_OK)
        og_cause_keep(&rows->gap,
                      og_fail_damage(&rows->file->pages.pager->folder, rows->file->pages.name,
                                     "a compressed page is malformed"));
    rows->ordinal = ordinal;
}

/* Gets one page further, and sets `page` if that gives rows. */
static og_status try_next_page(og_readable_rows *rows) {
    og_paged_file *pages = &rows->file->pages;
    if (rows->stored) {
        if (og_packed_page_decode(pages, &og_data_page_type, pages->page_count + rows->ordinal,
                                  rows->stored, rows->buffer.data) == OG_OK)
            return enter(rows, rows->buffer.data);
        rows->stored = NULL;
        return OG_OK;
    }
    const uint8_t *bytes = NULL;
    rows->number++;
    og_losses_advance(rows->losses, OG_PAGE_BYTES);
    OG_TRY(read_page(rows, &bytes));
    if (!og_run_file_is_packed(rows->file)) {
        rows->ordinal = rows->number - 1;
        return enter(rows, bytes);
    }
    skip_to_ordinal(rows, og_load_u32(bytes));
    rows->stored = bytes;
    return OG_OK;
}

static og_status turn_page(og_readable_rows *rows) {
    rows->gap_begins_file = !rows->has_row;
    og_key_copy_set(&rows->before, rows->row.key);
    rows->page.count = rows->slot = 0;
    while (rows->page.count == 0) {
        if (!rows->stored && rows->number == og_run_file_data_pages(rows->file)) {
            skip_to_ordinal(rows, rows->file->info.data.count);
            break;
        }
        const og_status status = try_next_page(rows);
        if (status != OG_OK && !og_is_unreadable(status))
            return status;
        og_cause_keep(&rows->gap, status);
    }
    return OG_OK;
}

og_status og_readable_rows_step(og_readable_rows *rows) {
    rows->gap.status = OG_OK;
    if (++rows->slot >= rows->page.count)
        OG_TRY(turn_page(rows));
    rows->has_row = rows->page.count > 0;
    if (rows->has_row)
        og_data_page_read(&rows->page, rows->slot, rows->key.bytes, &rows->row);
    return OG_OK;
}
