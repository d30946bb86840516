#include "engine/run/run_writer.h"

#include "engine/run/run_source.h"
#include "index/filter/filter.h"

/* Wasted reads add up over the runs while memory goes by the row, so small runs get lower rates. */
#define SMALL_FINGERPRINT_BITS 9
#define LARGE_FINGERPRINT_BITS 11

#define REPORT_ROWS 4096

static og_status report(const og_run_writer *writer, uint64_t rows) {
    return writer->report ? writer->report(writer->context, rows) : OG_OK;
}

static og_status finish_file(og_run_writer *writer, og_run_file_writer **open_file) {
    if (!*open_file)
        return OG_OK;
    og_run_file *file = NULL;
    og_status status = og_run_file_writer_finish(*open_file, &file);
    if (status == OG_OK)
        status = og_file_list_add(&writer->files, file);
    og_run_file_unref(file);
    og_run_file_writer_close(*open_file);
    *open_file = NULL;
    return status;
}

static bool is_worth_adopting(const og_run_writer *writer, const og_run_file *file) {
    return og_run_file_bytes(file) >= og_scrap_bytes(writer->file_bytes) &&
           og_run_writer_takes(writer, file->info.last_key) &&
           !(writer->is_last && file->info.tombstones > 0) &&
           og_run_file_is_packed(file) == writer->is_packed;
}

/* `values` are those of the file's run. */
static bool can_keep_values(const og_run_writer *writer, const og_large_values *large,
                            const og_value_set *values) {
    for (uint32_t i = 0; i < large->listed_count; i++) {
        const og_value_use *use = og_value_set_find_id(values, large->listed_ids[i]);
        if (!use ||
            (writer->sweep && og_value_set_find(&writer->sweep->wasteful, &use->file->info)))
            return false;
    }
    return og_large_values_are_listed(large);
}

static og_status adopt(og_run_writer *writer, og_run_file *file, const og_value_set *values) {
    const og_large_values *large = &file->info.large;
    for (uint32_t i = 0; i < large->listed_count; i++)
        OG_TRY(og_value_set_add(&writer->values,
                                og_value_set_find_id(values, large->listed_ids[i])->file,
                                large->listed_bytes[i]));
    OG_TRY(og_file_list_add(&writer->files, file));
    return report(writer, file->info.rows);
}

static og_status write_rows(og_run_writer *writer, og_merger *merger, og_run_file_writer **output) {
    const unsigned bits =
        writer->has_small_filter ? SMALL_FINGERPRINT_BITS : LARGE_FINGERPRINT_BITS;
    const og_value_plan plan = {&writer->values, writer->sweep, writer->kept_log};
    bool is_done = false;
    for (uint64_t rows = 1;
         merger->top && !is_done && og_run_writer_takes(writer, merger->top->row.key); rows++) {
        og_run_file *entered = og_source_entered_file(merger->top);
        const og_value_set *values = merger->top->row.values;
        bool adopted = false;
        if (OG_UNLIKELY(entered != NULL) && is_worth_adopting(writer, entered) &&
            can_keep_values(writer, &entered->info.large, values))
            OG_TRY(og_merger_skip_if_alone(merger, entered->info.last_key, &adopted));
        if (adopted) {
            is_done = *output != NULL;
            OG_TRY(finish_file(writer, output));
            OG_TRY(adopt(writer, entered, values));
            continue;
        }

        const og_row *row = &merger->top->row;
        if (og_row_is_live(row) || (row->kind == OG_ROW_DELETED && !writer->is_last)) {
            if (OG_UNLIKELY(!*output))
                OG_TRY(og_run_file_writer_open(writer->workshop, bits, writer->file_bytes,
                                               writer->is_packed, plan, output));
            OG_TRY(og_run_file_writer_add(*output, row, &is_done));
        }
        if (rows == REPORT_ROWS || is_done) {
            OG_TRY(report(writer, rows + merger->hidden_rows));
            rows = merger->hidden_rows = 0;
        }
        OG_TRY(og_merger_step(merger));
    }
    return finish_file(writer, output);
}

og_status og_run_writer_add_file(og_run_writer *writer, og_merger *merger) {
    og_run_file_writer *output = NULL;
    const og_status status = write_rows(writer, merger, &output);
    og_run_file_writer_close(output);
    return status;
}

static og_status write_erasures(og_run_writer *writer, og_merger *merger,
                                og_run_file_writer **output) {
    og_key_copy from, to;
    og_status status = OG_OK;
    for (to.size = 0;
         (status = og_merger_next_erasure(merger, og_key_copy_get(&to), &from, &to)) == OG_OK;) {
        bool is_full = false;
        if (!*output)
            OG_TRY(og_run_file_writer_open(writer->workshop, OG_FILTER_MIN_FINGERPRINT_BITS,
                                           UINT64_MAX, false, (og_value_plan){0}, output));
        OG_TRY(og_run_file_writer_add(*output, &(og_row){.key = og_key_copy_get(&from)}, &is_full));
        const og_row end = {.key = og_key_copy_get(&to), .kind = OG_ROW_DELETED};
        if (!og_key_is_end(end.key))
            OG_TRY(og_run_file_writer_add(*output, &end, &is_full));
    }
    if (status != OG_NOT_FOUND)
        return status;
    return *output ? og_run_file_writer_finish(*output, &writer->erasures) : OG_OK;
}

og_status og_run_writer_add_erasures(og_run_writer *writer, og_merger *merger) {
    if (writer->is_last || !merger->has_erasures)
        return OG_OK;
    og_run_file_writer *output = NULL;
    const og_status status = write_erasures(writer, merger, &output);
    og_run_file_writer_close(output);
    return status;
}

og_status og_run_writer_add_all(og_run_writer *writer, og_merger *merger) {
    OG_TRY(og_merger_seek(merger, OG_FIRST_ROW));
    while (merger->top)
        OG_TRY(og_run_writer_add_file(writer, merger));
    return og_run_writer_add_erasures(writer, merger);
}

og_status og_run_writer_run(const og_run_writer *writer, uint64_t hiding_bytes, og_run **run) {
    return og_run_new(&(og_run_parts){.files = writer->files.files,
                                      .file_count = writer->files.count,
                                      .erasures = writer->erasures,
                                      .hiding_bytes = hiding_bytes,
                                      .values = &writer->values},
                      run);
}

void og_run_writer_close(og_run_writer *writer) {
    og_file_list_free(&writer->files);
    og_value_set_free(&writer->values);
    og_run_file_unref(writer->erasures);
    writer->erasures = NULL;
}
