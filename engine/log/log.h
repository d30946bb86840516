/* The log: a header, then one record for each group of commits.
 *
 *   header:  | signature | 0: u32 | salt: u64 |
 *   record:  | size: u32 | synced: u32 | link: u32 | header check: u32 | checksum: u64 | writes |
 *
 * L1: checks are seeded with the file's salt and the record's offset, and `link` is the low half of
 *     the checksum before, even across files. A replay therefore stops at the first lost record.
 * L2: `synced` is how much of this file was durable when the record was written, or 0 if some of
 *     the log before was not. A bad record below such a mark is damage; past it, a torn tail.
 */
#ifndef OG_ENGINE_LOG_LOG_H
#define OG_ENGINE_LOG_LOG_H

#include "engine/format.h"

#define OG_LOG_HEADER_BYTES OG_HEADER_BYTES
#define OG_RECORD_HEADER_BYTES 24

/* A zeroed log is closed. */
typedef struct og_log {
    og_file file;
    uint64_t number, salt;
    uint32_t end;                   /* of the last whole record */
    uint32_t synced;                /* L2 */
    uint32_t link;                  /* for the next record */
    uint32_t laid_end, small_syncs; /* see og_log_lay_ahead() */
} og_log;

/* A manifest names two logs that follow each other. The second is made in advance, so that a writer
 * moves on to it with no I/O, and so that the loss of either is noticed. */
typedef struct og_log_start {
    uint64_t number, salts[2];
    uint32_t link;   /* of the first record */
    uint32_t synced; /* a mark for the first log, left by a clean close */
} og_log_start;

static inline bool og_log_is_empty(const og_log *log) {
    return log->end <= OG_LOG_HEADER_BYTES;
}

static inline bool og_log_is_synced(const og_log *log) {
    return log->synced == log->end;
}

/* It needs og_log_sync() before a manifest that names it takes over. The later that comes, the less
 * it has to wait for. */
og_status og_log_create(og_log *log, og_folder *folder, uint64_t number);

/* Positions the log at its first record. A missing file is OG_NOT_FOUND. */
og_status og_log_open(og_log *log, og_folder *folder, uint64_t number, uint64_t salt,
                      og_file_mode mode);

/* Opens the first or the second of a manifest's logs. A missing file is damage. */
og_status og_log_open_named(og_log *log, og_folder *folder, const og_log_start *start,
                            size_t position, og_file_mode mode);

void og_log_close(og_log *log);

/* `record` starts with room for its header. After a failure the log is as it was. */
og_status og_log_append(og_log *log, uint8_t *record, size_t size);

/* Call before syncing a record of this size. A sync that lengthens a file must also commit the file
 * system's journal, so once small records keep being synced, zeros are laid ahead for them to
 * overwrite. og_log_trim() takes away what is left of those. Neither can fail. */
void og_log_lay_ahead(og_log *log, size_t record_bytes);
void og_log_trim(og_log *log);

og_status og_log_sync(og_log *log);

typedef struct og_record_header {
    uint32_t size, synced, link;
    uint64_t checksum;
} og_record_header;

/* False unless these bytes were written as a header at this offset of this log. */
bool og_record_header_read(const og_log *log, uint32_t offset, const uint8_t *bytes,
                           og_record_header *header);

/* Of writes that lie at the log's end. */
uint64_t og_record_checksum(const og_log *log, og_slice writes);

#endif
