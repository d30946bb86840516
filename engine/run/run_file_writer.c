#include "engine/run/run_file_writer.h"

#include "engine/format.h"
#include "engine/run/data_page_builder.h"
#include "engine/run/value_writer.h"
#include "index/filter/filter.h"
#include "pager/packed_pages.h"

#include <stdlib.h>

/* With fewer rows to a page than this, ending one a row early would waste too much of it. */
#define MIN_ROWS_FOR_EARLY_CUT 16

struct og_run_file_writer {
    og_workshop *workshop;
    og_run_file_info info;
    uint64_t target_bytes;
    size_t payload_bytes; /* the most that a data page may use */
    bool is_packed, finished;
    og_page_packer packer;
    og_page_writer pages;
    og_value_writer values;
    og_value_plan plan;
    og_pgm_builder *index;
    og_filter_builder *filter;
    og_key_copy first_key, last_key, earlier_key;
    og_data_page_builder page;
};

static og_status start(og_run_file_writer *writer, unsigned fingerprint_bits) {
    og_pager *pager = writer->workshop->pager;
    OG_TRY(og_random_id(&writer->info.id));
    OG_TRY(og_pgm_builder_new(&pager->budget, &writer->index));
    OG_TRY(og_filter_builder_new(&pager->budget, fingerprint_bits, &writer->filter));
    return og_page_writer_open(&writer->pages, pager,
                               og_file_name_of(OG_KIND_RUN, writer->info.number).text,
                               writer->info.id, og_job_output_bytes(writer->workshop));
}

og_status og_run_file_writer_open(og_workshop *workshop, unsigned fingerprint_bits,
                                  uint64_t target_bytes, bool is_packed, og_value_plan plan,
                                  og_run_file_writer **writer) {
    og_run_file_writer *made = *writer = calloc(1, sizeof *made);
    if (!made)
        return og_fail_memory();
    og_budget_charge(&workshop->pager->budget, sizeof *made);
    made->workshop = made->values.workshop = workshop;
    made->plan = plan;
    made->target_bytes = target_bytes;
    made->is_packed = is_packed;
    made->page.capacity_bytes = made->payload_bytes =
        is_packed ? OG_PACKED_PAYLOAD_BYTES : OG_PAGE_PAYLOAD_BYTES;
    made->info.number = atomic_fetch_add(&workshop->next_file_number, 1);
    const og_status status = start(made, fingerprint_bits);
    if (status != OG_OK) {
        og_run_file_writer_close(made);
        *writer = NULL;
    }
    return status;
}

void og_run_file_writer_close(og_run_file_writer *writer) {
    if (!writer)
        return;
    og_pager *pager = writer->workshop->pager;
    og_page_writer_close(&writer->pages);
    og_value_writer_close(&writer->values);
    og_page_list_free(&writer->packer.map);
    og_pgm_builder_free(writer->index);
    og_filter_builder_free(writer->filter);
    if (!writer->finished)
        og_run_file_remove(&pager->folder, writer->info.number);
    og_budget_release(&pager->budget, sizeof *writer);
    free(writer);
}

static og_status write_data_page(og_run_file_writer *writer, bool hold_last) {
    uint8_t unpacked[OG_PAGE_BYTES], *page = unpacked;
    if (!writer->is_packed)
        OG_TRY(og_page_writer_add(&writer->pages, &page));
    const size_t used_bytes = og_data_page_builder_finish(&writer->page, hold_last, page);
    writer->info.data.count++;
    if (writer->is_packed) {
        OG_TRY(og_page_packer_add(&writer->packer, &writer->pages, page, used_bytes));
        writer->page.capacity_bytes = og_page_packer_capacity_bytes(&writer->packer);
        writer->info.packing.stored.count = writer->packer.stored_count;
    }
    return OG_OK;
}

/* Ends the page before `next`, or a row earlier where that makes the index much smaller. */
static og_status cut_page(og_run_file_writer *writer, og_slice next) {
    const uint32_t count = writer->page.count;
    const og_slice last = og_data_page_builder_key(&writer->page, count - 1, &writer->last_key);
    if (count >= MIN_ROWS_FOR_EARLY_CUT) {
        const og_slice earlier =
            og_data_page_builder_key(&writer->page, count - 2, &writer->earlier_key);
        if (og_pgm_builder_prefers_early_cut(writer->index, earlier, last, next)) {
            OG_TRY(og_pgm_builder_add(writer->index, earlier, last));
            return write_data_page(writer, true);
        }
    }
    OG_TRY(og_pgm_builder_add(writer->index, last, next));
    return write_data_page(writer, false);
}

static bool is_swept(const og_run_file_writer *writer, const og_run_file *file) {
    const og_sweep *sweep = writer->plan.sweep;
    return sweep && (og_value_set_find(&sweep->wasteful, &file->info) ||
                     og_value_set_find(&sweep->scraps, &file->info) ||
                     (sweep->takes_any_scrap &&
                      og_run_file_bytes(file) < og_scrap_bytes(writer->target_bytes)));
}

/* The file in which the value can stay, if any. */
static og_status find_home(const og_run_file_writer *writer, const og_row *row, og_run_file **home,
                           og_extent *extent) {
    const og_value_plan *plan = &writer->plan;
    if (row->kind == OG_ROW_LARGE) {
        OG_TRY(og_value_locate(row, home));
        *extent = og_extent_of(row);
        if ((*home)->pages.pager != writer->workshop->pager || is_swept(writer, *home))
            *home = NULL;
    } else if (plan->log && og_row_is_logged(row)) {
        *home = plan->log;
        *extent = (og_extent){plan->log->info.id, row->log_offset, (uint32_t)row->value.size,
                              og_value_checksum(0, row->value)};
    }
    return OG_OK;
}

static og_status place_value(og_run_file_writer *writer, const og_row *row,
                             uint8_t stored[OG_EXTENT_BYTES]) {
    og_run_file *home = NULL;
    og_extent extent;
    OG_TRY(find_home(writer, row, &home, &extent));
    OG_TRY(home ? og_value_set_add(writer->plan.used, home, extent.size)
                : og_value_writer_add(&writer->values, row, &extent));
    og_large_values_add(&writer->info.large, extent);
    og_extent_store(stored, extent);
    return OG_OK;
}

static bool has_reached_a_limit(const og_run_file_writer *writer) {
    return writer->pages.page_count * OG_PAGE_BYTES + writer->values.end >= writer->target_bytes ||
           og_pgm_builder_bytes(writer->index) + og_filter_builder_bytes(writer->filter) >=
               og_job_guide_bytes(writer->workshop);
}

og_status og_run_file_writer_add(og_run_file_writer *writer, const og_row *row, bool *is_full) {
    uint8_t extent[OG_EXTENT_BYTES];
    og_row large;
    *is_full = false;
    if (OG_UNLIKELY(row->kind == OG_ROW_LARGE ||
                    !og_row_fits_a_page(row->key.size, row->value.size, writer->payload_bytes))) {
        OG_TRY(place_value(writer, row, extent));
        large = (og_row){.key = row->key, .value = {extent, sizeof extent}, .kind = OG_ROW_LARGE};
        row = &large;
        *is_full = has_reached_a_limit(writer);
    }
    if (writer->info.rows++ == 0)
        writer->info.first_key = og_key_copy_set(&writer->first_key, row->key);
    writer->info.tombstones += row->kind == OG_ROW_DELETED;
    const uint64_t hash = og_key_hash(row->key);
    while (OG_UNLIKELY(!og_data_page_builder_add(&writer->page, row, og_hint_of(hash)))) {
        OG_TRY(cut_page(writer, row->key));
        *is_full = has_reached_a_limit(writer);
    }
    return og_filter_builder_add(writer->filter, row->key, hash);
}

static og_status write_section(og_run_file_writer *writer, const og_page_list *list,
                               og_section *section) {
    section->count = list->count;
    for (uint32_t i = 0; i < list->count; i++) {
        uint8_t *page = NULL;
        OG_TRY(og_page_writer_add(&writer->pages, &page));
        memcpy(page, og_page_list_at(list, i), OG_PAGE_PAYLOAD_BYTES);
    }
    return OG_OK;
}

static og_status write_guides(og_run_file_writer *writer, og_page_list lists[3]) {
    OG_TRY(og_pgm_builder_finish(writer->index, &lists[0]));
    OG_TRY(og_filter_builder_finish(writer->filter, &lists[1], &lists[2]));
    OG_TRY(write_section(writer, &lists[0], &writer->info.index));
    OG_TRY(write_section(writer, &lists[1], &writer->info.filter));
    OG_TRY(write_section(writer, &lists[2], &writer->info.directory));
    return write_section(writer, &writer->packer.map, &writer->info.packing.map);
}

og_status og_run_file_writer_finish(og_run_file_writer *writer, og_run_file **file) {
    og_run_file_info *info = &writer->info;
    *file = NULL;
    info->last_key =
        og_data_page_builder_key(&writer->page, writer->page.count - 1, &writer->last_key);
    OG_TRY(write_data_page(writer, false));

    og_page_list lists[3] = {0};
    const og_status status = write_guides(writer, lists);
    for (size_t i = 0; i < 3; i++)
        og_page_list_free(&lists[i]);
    OG_TRY(status);

    OG_TRY(og_value_writer_finish(&writer->values, writer->plan.used));
    uint8_t header[OG_PAGE_PAYLOAD_BYTES];
    (void)og_run_file_info_lay_out(info);
    og_run_file_header(info, header);
    OG_TRY(og_page_writer_finish(&writer->pages, header));
    OG_TRY(og_run_file_new(writer->workshop->pager, info, file));
    writer->finished = true;
    return OG_OK;
}
