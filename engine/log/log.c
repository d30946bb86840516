#include "engine/log/log.h"

#include "engine/format.h"
#include "pager/checksum.h"
#include "pager/page.h"

#define MAX_SMALL_RECORD_BYTES (16 * OG_KIB)
#define SYNCS_BEFORE_LAYING 8
#define LAID_BYTES (256 * OG_KIB)

enum {
    SIZE_AT = 0,
    SYNCED_AT = 4,
    LINK_AT = 8,
    CHECK_AT = 12,
    CHECKSUM_AT = 16
};
_Static_assert(CHECKSUM_AT + 8 == OG_RECORD_HEADER_BYTES, "the checksum ends a record's header");

og_status og_log_create(og_log *log, og_folder *folder, uint64_t number) {
    *log = (og_log){.number = number, .end = OG_LOG_HEADER_BYTES};
    OG_TRY(og_random_id(&log->salt));
    OG_TRY(og_file_open(&log->file, folder, og_file_name_of(OG_KIND_LOG, number).text,
                        OG_FILE_CREATE));
    uint8_t header[OG_LOG_HEADER_BYTES];
    og_header_write(header, OG_KIND_LOG, log->salt);
    const og_status status = og_file_write_through(&log->file, header, sizeof header, 0);
    if (status != OG_OK)
        og_log_close(log);
    return status;
}

og_status og_log_open(og_log *log, og_folder *folder, uint64_t number, uint64_t salt,
                      og_file_mode mode) {
    *log = (og_log){.number = number, .salt = salt, .end = OG_LOG_HEADER_BYTES};
    OG_TRY(og_file_open(&log->file, folder, og_file_name_of(OG_KIND_LOG, number).text, mode));
    uint8_t found[OG_LOG_HEADER_BYTES];
    og_status status = og_file_read(&log->file, found, sizeof found, 0);
    if (status == OG_OK && !og_header_is(found, OG_KIND_LOG, salt))
        status = og_fail_damage(folder, log->file.name, "not the log that the manifest names");
    if (status != OG_OK)
        og_log_close(log);
    return status;
}

og_status og_log_open_named(og_log *log, og_folder *folder, const og_log_start *start,
                            size_t position, og_file_mode mode) {
    const uint64_t number = start->number + position;
    const og_status status = og_log_open(log, folder, number, start->salts[position], mode);
    if (status == OG_OK && position == 0) {
        log->link = start->link;
        log->synced = start->synced;
    }
    return og_blame_if_missing(folder, og_file_name_of(OG_KIND_LOG, number).text, status);
}

void og_log_close(og_log *log) {
    og_file_close(&log->file);
    *log = (og_log){0};
}

static uint32_t header_check(const og_log *log, uint32_t offset, const uint8_t *header) {
    return (uint32_t)og_checksum(header, CHECK_AT, log->salt + offset);
}

uint64_t og_record_checksum(const og_log *log, og_slice writes) {
    return og_checksum(writes.data, writes.size,
                       log->salt + log->end + ((uint64_t)log->link << 32));
}

bool og_record_header_read(const og_log *log, uint32_t offset, const uint8_t *bytes,
                           og_record_header *header) {
    *header = (og_record_header){og_load_u32(bytes + SIZE_AT), og_load_u32(bytes + SYNCED_AT),
                                 og_load_u32(bytes + LINK_AT), og_load_u64(bytes + CHECKSUM_AT)};
    return header->size > 0 && header->size <= OG_MAX_VALUE_BYTES && header->synced <= offset &&
           og_load_u32(bytes + CHECK_AT) == header_check(log, offset, bytes);
}

og_status og_log_append(og_log *log, uint8_t *record, size_t size) {
    const og_slice writes = {record + OG_RECORD_HEADER_BYTES, size - OG_RECORD_HEADER_BYTES};
    const uint64_t checksum = og_record_checksum(log, writes);
    og_store_u32(record + SIZE_AT, (uint32_t)writes.size);
    og_store_u32(record + SYNCED_AT, log->synced);
    og_store_u32(record + LINK_AT, log->link);
    og_store_u32(record + CHECK_AT, header_check(log, log->end, record));
    og_store_u64(record + CHECKSUM_AT, checksum);
    OG_TRY(og_file_write(&log->file, record, size, log->end));
    log->end += (uint32_t)size;
    log->link = (uint32_t)checksum;
    return OG_OK;
}

void og_log_lay_ahead(og_log *log, size_t record_bytes) {
    static const uint8_t zeros[OG_PAGE_BYTES];
    if (record_bytes > MAX_SMALL_RECORD_BYTES || ++log->small_syncs < SYNCS_BEFORE_LAYING ||
        log->end < log->laid_end)
        return;
    /* A page at a time, since the OS caches a larger write in units that it then writes whole. */
    const size_t end = log->end + og_min(log->small_syncs * record_bytes * 8, LAID_BYTES);
    for (log->laid_end = log->end; log->laid_end < end;) {
        const size_t size = OG_PAGE_BYTES - log->laid_end % OG_PAGE_BYTES;
        if (og_file_write(&log->file, zeros, size, log->laid_end) != OG_OK)
            return;
        log->laid_end += (uint32_t)size;
    }
}

void og_log_trim(og_log *log) {
    if (log->laid_end > log->end)
        (void)og_file_truncate(&log->file, log->end);
    log->laid_end = 0;
}

og_status og_log_sync(og_log *log) {
    if (!og_log_is_synced(log))
        OG_TRY(og_file_sync(&log->file));
    log->synced = log->end;
    return OG_OK;
}
