#include "engine/background/kept_log.h"

#include "engine/format.h"
#include "engine/memtable/memtable_source.h"

/* With less for each key, large values are too rare to be worth counting. */
#define MIN_LOG_BYTES_PER_KEY 512

static og_status count_logged_bytes(og_memtable *memtable, uint32_t space_id, uint64_t *bytes) {
    og_merger merger = {0};
    og_status status =
        og_memtable_add_sources(memtable, og_memtable_mark(memtable), space_id, &merger);
    if (status == OG_OK)
        status = og_merger_seek(&merger, OG_FIRST_ROW);
    for (; status == OG_OK && merger.top; status = og_merger_step(&merger))
        if (og_row_is_logged(&merger.top->row))
            *bytes += merger.top->row.value.size;
    og_merger_close(&merger);
    return status;
}

/* To a replay, the id is a torn tail. A failed sync of a log is fatal (D2). */
static og_status make_durable(og_db *db, const og_run_file *file) {
    og_log *log = &db->previous_log;
    const size_t bytes = og_run_file_bytes(file);
    OG_TRY(og_file_truncate(&log->file, log->end)); /* a failed append may have left bytes */
    uint8_t id[OG_VALUE_ID_BYTES];
    og_store_u64(id, file->info.id);
    OG_TRY(og_file_write(&log->file, id, sizeof id, bytes - sizeof id));
    pthread_mutex_lock(&db->log_mutex);
    og_status status = og_db_check_writable(db);
    if (status == OG_OK && og_file_sync(&log->file) != OG_OK)
        status = og_db_fail_fatally(db);
    pthread_mutex_unlock(&db->log_mutex);
    const og_folder *folder = log->file.folder;
    if (status == OG_OK && atomic_load(&folder->direct_io))
        folder->ops->drop_from_cache(folder->ops, log->file.fd, 0, bytes);
    return status;
}

static og_status link_log(og_db *db, uint32_t space_id, og_kept_log *kept) {
    const og_log *log = &db->previous_log;
    og_folder *folder = &db->pager.folder;
    og_run_file_info info = {.number = atomic_fetch_add(&db->workshop.next_file_number, 1),
                             .value_bytes = log->end - OG_HEADER_BYTES};
    OG_TRY(og_random_id(&info.id));
    (void)og_run_file_info_lay_out(&info);
    og_run_file *file = NULL;
    OG_TRY(og_run_file_new(&db->pager, &info, &file));
    if (og_folder_link(folder, log->file.name, folder, file->pages.name) != OG_OK) {
        og_run_file_unref(file);
        return OG_OK;
    }
    *kept = (og_kept_log){file, space_id};
    return make_durable(db, file);
}

og_status og_log_keep(og_db *db, const og_version *version, og_memtable *memtable,
                      og_kept_log *kept) {
    const uint64_t log_bytes = db->previous_log.end;
    if (log_bytes / MIN_LOG_BYTES_PER_KEY < atomic_load(&memtable->key_count))
        return OG_OK;
    for (uint32_t i = 0; i < version->tree_count; i++) {
        const uint32_t space_id = version->trees[i]->space.id;
        uint64_t bytes = 0;
        OG_TRY(count_logged_bytes(memtable, space_id, &bytes));
        if (bytes >= log_bytes / 4 * 3)
            return link_log(db, space_id, kept);
    }
    return OG_OK;
}
