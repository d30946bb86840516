#include "engine/log/log_replay.h"

#include <inttypes.h>

#define WINDOW_BYTES (128 * OG_KIB)

/* A stretch of the file in memory. */
typedef struct window {
    const og_log *log;
    og_budget *budget;
    uint64_t limit, start;
    size_t size;
    og_region memory;
} window;

/* The bytes at `offset`, or NULL if the file or the limit ends before they do. */
static og_status look_at(window *view, uint64_t offset, size_t size, const uint8_t **bytes) {
    *bytes = NULL;
    if (offset + size > view->limit)
        return OG_OK;
    if (offset < view->start || offset + size > view->start + view->size) {
        const size_t wanted = og_min(og_max(size, WINDOW_BYTES), view->limit - offset);
        if (wanted > view->memory.size) {
            og_region_free(&view->memory);
            OG_TRY(og_region_new(&view->memory, view->budget, wanted));
        }
        struct iovec part = {view->memory.data, wanted};
        og_read read = {.part_count = 1, .parts = &part, .offset = offset};
        OG_TRY(og_file_finish_read(&view->log->file, &read));
        view->start = offset;
        view->size = read.done_bytes;
        if (size > view->size)
            return OG_OK;
    }
    *bytes = (const uint8_t *)view->memory.data + (offset - view->start);
    return OG_OK;
}

static og_status apply_records(og_log *log, const og_log *before, window *view,
                               const og_replay *replay) {
    for (;;) {
        const uint8_t *bytes = NULL;
        og_record_header header;
        OG_TRY(look_at(view, log->end, OG_RECORD_HEADER_BYTES, &bytes));
        if (!bytes || !og_record_header_read(log, log->end, bytes, &header))
            return OG_OK;
        if (header.link != log->link) {
            if (before && og_log_is_empty(log) && header.synced > 0)
                return og_fail_damage(before->file.folder, before->file.name,
                                      "commits are lost from byte %" PRIu32 " on", before->end);
            return OG_OK;
        }
        OG_TRY(look_at(view, (uint64_t)log->end + OG_RECORD_HEADER_BYTES, header.size, &bytes));
        const og_slice writes = {bytes, header.size};
        if (!bytes || og_record_checksum(log, writes) != header.checksum)
            return OG_OK;

        og_write_totals totals;
        if (!og_batch_verify(writes, &totals))
            return og_fail_damage(log->file.folder, log->file.name,
                                  "the record at byte %" PRIu32 " is malformed", log->end);
        if (replay->apply)
            OG_TRY(replay->apply(replay->context, writes, &totals));
        log->end += OG_RECORD_HEADER_BYTES + header.size;
        log->link = (uint32_t)header.checksum;
        log->synced = (uint32_t)og_max(log->synced, header.synced);
    }
}

/* Past a bad record nothing says where the next begins, so every offset is tried. */
static og_status find_later_marks(og_log *log, window *view) {
    for (uint64_t offset = log->end; log->synced <= log->end; offset++) {
        const uint8_t *bytes = NULL;
        og_record_header header;
        OG_TRY(look_at(view, offset, OG_RECORD_HEADER_BYTES, &bytes));
        if (!bytes)
            break;
        if (og_record_header_read(log, (uint32_t)offset, bytes, &header) &&
            header.synced > log->end)
            log->synced = header.synced;
    }
    return OG_OK;
}

og_status og_log_replay(og_log *log, const og_log *before, uint64_t limit,
                        const og_replay *replay) {
    if (before && og_log_is_empty(log))
        log->link = before->link;
    window view = {.log = log, .budget = replay->budget, .limit = og_min(limit, UINT32_MAX)};
    og_status status = apply_records(log, before, &view, replay);
    if (status == OG_OK)
        status = find_later_marks(log, &view);
    og_region_free(&view.memory);
    if (status != OG_OK || log->synced <= log->end)
        return status;
    return og_fail_damage(
        log->file.folder, log->file.name,
        "the record at byte %" PRIu32 " is bad or missing, though it was synced%s", log->end,
        before && og_log_is_empty(log) ? ", or the log before was cut short" : "");
}

static og_status rewrite_unconfirmed(const og_log *log, window *view) {
    for (uint64_t offset = og_max(log->synced, OG_LOG_HEADER_BYTES); offset < log->end;
         offset += WINDOW_BYTES) {
        const size_t size = og_min(WINDOW_BYTES, log->end - offset);
        const uint8_t *bytes = NULL;
        OG_TRY(look_at(view, offset, size, &bytes));
        if (!bytes)
            return og_fail_damage(log->file.folder, log->file.name, "the file has shrunk");
        OG_TRY(og_file_write(&log->file, bytes, size, offset));
    }
    return OG_OK;
}

og_status og_log_repair(og_log *log, og_budget *budget) {
    uint64_t size = 0;
    OG_TRY(og_file_size(&log->file, &size));
    if (size > og_max(log->synced, OG_LOG_HEADER_BYTES)) {
        window view = {.log = log, .budget = budget, .limit = log->end};
        const og_status status = rewrite_unconfirmed(log, &view);
        og_region_free(&view.memory);
        OG_TRY(status);
        OG_TRY(og_file_truncate(&log->file, log->end));
        OG_TRY(og_file_sync(&log->file));
    }
    log->synced = log->end;
    return OG_OK;
}
