#include "engine/salvage/log_rescue.h"

#include "engine/format.h"
#include "engine/log/log_replay.h"
#include "engine/write/new_runs.h"

#include <inttypes.h>
#include <stdio.h>

#define SEARCH_BYTES (4 * OG_KIB)

typedef struct log_rescue {
    og_version *version;
    og_pager *pager;
    og_workshop *workshop;
    og_losses *losses;
    uint32_t known_spaces; /* ids from this one on mean nothing to the version */
    og_memtable *memtable;
    og_buffer spaces;       /* the ids that the memtable holds, as uint64_t */
    uint64_t records;       /* applied so far */
    og_failure own_failure; /* in making runs, which must not be taken for the log's */
} log_rescue;

static og_status write_space(log_rescue *work, uint32_t id) {
    char name[sizeof OG_LOST_AND_FOUND + OG_FILE_NAME_BYTES];
    (void)snprintf(name, sizeof name, OG_LOST_AND_FOUND "log-%" PRIu32, id);
    const og_tree *tree = id < work->known_spaces ? og_version_find(work->version, id) : NULL;
    if (!tree && id < work->known_spaces)
        return OG_OK; /* dropped */
    og_run_writer writer = {.workshop = work->workshop, .file_bytes = UINT64_MAX};
    og_run *run = NULL;
    OG_TRY(
        og_memtable_write_run(work->memtable, og_memtable_mark(work->memtable), id, &writer, &run));
    const og_status status =
        og_version_add(work->version, tree ? tree->space : (og_space_info){.name = name}, run);
    og_run_unref(run);
    return status;
}

static og_status write_memtable(log_rescue *work) {
    for (size_t i = 0; i < og_numbers_count(&work->spaces); i++)
        OG_TRY(write_space(work, (uint32_t)og_numbers_at(&work->spaces, i)));
    work->spaces.size = 0;
    og_memtable_unref(work->memtable);
    work->memtable = NULL;
    return OG_OK;
}

static og_status note_space(log_rescue *work, uint64_t id) {
    for (size_t i = og_numbers_count(&work->spaces); i-- > 0;)
        if (og_numbers_at(&work->spaces, i) == id)
            return OG_OK;
    return og_buffer_append(&work->spaces, og_slice_of(&id, sizeof id));
}

static og_status apply_writes(log_rescue *work, og_slice writes, const og_write_totals *totals) {
    og_budget *budget = &work->pager->budget;
    if (work->memtable && !og_memtable_has_room(work->memtable, totals))
        OG_TRY(write_memtable(work));
    if (!work->memtable)
        OG_TRY(og_memtable_new(budget,
                               og_max(budget->limit_bytes / 2, og_memtable_need_bytes(totals)), 0,
                               &work->memtable));
    og_decoder decoder = og_decoder_of(writes);
    for (og_write write; og_batch_next(&decoder, &write);)
        OG_TRY(note_space(work, write.space));
    OG_TRY(og_memtable_prepare(work->memtable, totals));
    og_memtable_apply(work->memtable, writes, 0);
    work->records++;
    return OG_OK;
}

static og_status apply_record(void *context, og_slice writes, const og_write_totals *totals) {
    log_rescue *work = context;
    return og_failure_keep(&work->own_failure, apply_writes(work, writes, totals));
}

/* Trouble with the log goes to `cause`; any other is returned. */
static og_status replay(log_rescue *work, og_log *log, const og_log *before, uint64_t size,
                        og_failure *cause) {
    const og_replay how = {&work->pager->budget, apply_record, work};
    const og_status status = og_log_replay(log, before, size, &how);
    if (work->own_failure.status != OG_OK || !og_is_unreadable(status))
        return status;
    og_cause_keep(cause, status);
    return OG_OK;
}

/* Moves the log's end to the first header from `offset` on. False if there is none. */
static bool find_header(og_log *log, uint64_t offset, uint64_t size) {
    while (offset + OG_RECORD_HEADER_BYTES <= size) {
        uint8_t bytes[SEARCH_BYTES];
        const size_t count = og_min(size - offset, sizeof bytes);
        const size_t starts = count - OG_RECORD_HEADER_BYTES + 1;
        const bool was_read = og_file_read(&log->file, bytes, count, offset) == OG_OK;
        for (size_t i = 0; was_read && i < starts; i++) {
            og_record_header header;
            if (og_record_header_read(log, (uint32_t)(offset + i), bytes + i, &header)) {
                log->end = (uint32_t)(offset + i);
                log->link = header.link;
                return true;
            }
        }
        offset += starts;
    }
    return false;
}

/* Each record verifies by itself, given its header's word for the link. */
static og_status replay_remains(log_rescue *work, og_log *log, uint64_t size) {
    log->synced = UINT32_MAX; /* spares each replay its search for marks */
    for (uint64_t offset = log->end; find_header(log, offset, size);) {
        offset = log->end + (uint64_t)1;
        OG_TRY(replay(work, log, NULL, size, &(og_failure){0}));
        offset = og_max(offset, log->end);
    }
    return OG_OK;
}

static og_status open_file(log_rescue *work, og_log *log, uint64_t *size) {
    log->end = OG_LOG_HEADER_BYTES;
    OG_TRY(og_file_open(&log->file, &work->pager->folder,
                        og_file_name_of(OG_KIND_LOG, log->number).text, OG_FILE_READ));
    OG_TRY(og_file_size(&log->file, size));
    *size = og_min(*size, UINT32_MAX);
    return OG_OK;
}

/* A record that verifies shows the file to be the right one, whatever has become of its header. */
static og_status replay_start(log_rescue *work, og_log *log, const og_log *before, uint64_t *size,
                              og_failure *cause) {
    const og_status opened = open_file(work, log, size);
    if (og_is_unreadable(opened))
        og_cause_keep(cause, opened);
    else
        OG_TRY(opened);
    if (cause->status != OG_OK)
        return OG_OK;
    OG_TRY(replay(work, log, before, *size, cause));
    if (og_log_is_empty(log)) {
        og_log probe;
        og_cause_keep(cause,
                      og_log_open(&probe, log->file.folder, log->number, log->salt, OG_FILE_READ));
        og_log_close(&probe);
    }
    return OG_OK;
}

static og_status rescue_named(log_rescue *work, og_log logs[2]) {
    const og_log_start start = work->version->log;
    og_failure cause = {0};
    uint64_t records_before_loss = 0;
    for (size_t i = 0; i < 2; i++) {
        uint64_t size = 0;
        const bool was_whole = cause.status == OG_OK;
        logs[i] = (og_log){.number = start.number + i,
                           .salt = start.salts[i],
                           .link = i == 0 ? start.link : logs[0].link,
                           .synced = i == 0 ? start.synced : 0};
        OG_TRY(replay_start(work, &logs[i], i == 0 ? NULL : logs, &size, &cause));
        if (was_whole)
            records_before_loss = work->records;
        if (cause.status != OG_OK)
            OG_TRY(replay_remains(work, &logs[i], size));
    }
    if (cause.status != OG_OK)
        og_losses_add_unbounded(work->losses,
                                "%s; any commits there are lost; whole records recovered: %" PRIu64
                                " before that point, %" PRIu64 " beyond it",
                                cause.message, records_before_loss,
                                work->records - records_before_loss);
    return OG_OK;
}

/* A loss of any key has been reported by now, so a log that is no use needs no word. */
static og_status rescue_stray(log_rescue *work, og_log *log) {
    uint8_t header[OG_LOG_HEADER_BYTES];
    uint64_t size = 0;
    og_status status = open_file(work, log, &size);
    if (status == OG_OK)
        status = og_file_read(&log->file, header, sizeof header, 0);
    if (status != OG_OK)
        return og_is_unreadable(status) ? OG_OK : status;
    log->salt = og_load_u64(header + sizeof header - sizeof log->salt);
    const uint64_t position = log->number - work->version->log.number;
    const bool is_named = position < 2 && log->salt == work->version->log.salts[position];
    return is_named ? OG_OK : replay_remains(work, log, size);
}

static og_status rescue(log_rescue *work, const og_inventory *inventory, og_log logs[2]) {
    if (work->version->number > 0)
        OG_TRY(rescue_named(work, logs));
    OG_TRY(write_memtable(work));
    work->known_spaces = 0;
    for (size_t i = 0; inventory->is_doubtful && i < og_numbers_count(&inventory->logs); i++) {
        og_log_close(logs);
        logs->number = og_numbers_at(&inventory->logs, i);
        OG_TRY(rescue_stray(work, logs));
    }
    return write_memtable(work);
}

og_status og_logs_rescue(og_inventory *inventory, og_pager *pager, og_workshop *workshop,
                         og_losses *losses) {
    log_rescue work = {.version = inventory->version,
                       .pager = pager,
                       .workshop = workshop,
                       .losses = losses,
                       .known_spaces = inventory->known_spaces};
    og_log logs[2] = {0};
    const og_status status = rescue(&work, inventory, logs);
    og_log_close(&logs[0]);
    og_log_close(&logs[1]);
    og_memtable_unref(work.memtable);
    og_buffer_free(&work.spaces);
    return status;
}
