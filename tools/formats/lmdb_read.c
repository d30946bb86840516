#include "formats/lmdb_file.h"

#include "formats/lmdb_guard.h"
#include "progress.h"
#include "slice.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define DATA_FILE "data.mdb"
#define LOCK_FILE "lock.mdb"
#define FREE_PAGES_DATABASE 0

typedef struct lmdb_reader {
    input *in;
    row_sink sink;
    MDB_env *env;
    MDB_txn *txn;
    uint64_t file_bytes, read_bytes;
    og_buffer names; /* of the named databases, each ending in NUL */

    /* The database being read. */
    const char *name; /* NULL for the main one */
    MDB_dbi dbi;
    unsigned flags;
    MDB_cursor *cursor;
    MDB_val key, value;
    og_buffer row; /* the key and then the value, copied so that only a guarded step can fault */
} lmdb_reader;

static cli_status from_lmdb(const lmdb_reader *reader, int result) {
    if (result == MDB_SUCCESS)
        return CLI_OK;
    if (result == LMDB_GUARD_PAST_END)
        return cli_fail(CLI_USAGE,
                        "the data ends at byte %" PRIu64
                        ", before a page that is in use, so it is truncated or damaged",
                        reader->file_bytes);
    if (result == MDB_CORRUPTED || result == MDB_PAGE_NOTFOUND)
        return cli_fail(CLI_USAGE, "LMDB finds it damaged (%s)", mdb_strerror(result));
    if (result == MDB_INVALID)
        return cli_fail(CLI_USAGE, "LMDB cannot read its first pages, so it is truncated, damaged "
                                   "or from another kind of machine");
    return cli_fail(result == EIO || result == ENOMEM ? CLI_FAILED : CLI_USAGE,
                    "LMDB cannot read it: %s", mdb_strerror(result));
}

/* LMDB derives the paths of both its files from the one it is given, so a folder's data file must
 * be opened by way of the folder to share its lock. */
static cli_status find_path(input *in, char path[PATH_MAX], bool *is_folder) {
    *is_folder = in->is_folder;
    if (!in->is_folder)
        CLI_TRY(input_make_file(in, UINT64_MAX));
    if (!in->path) {
        (void)snprintf(path, PATH_MAX, "/proc/self/fd/%d", in->descriptor);
        return CLI_OK;
    }
    const char *last = basename(in->path);
    char own_lock[PATH_MAX + sizeof "-lock"];
    (void)snprintf(own_lock, sizeof own_lock, "%s-lock", in->path);
    if (!in->is_folder && strcmp(last, DATA_FILE) == 0 && access(own_lock, F_OK) != 0) {
        *is_folder = true;
        (void)snprintf(path, PATH_MAX, "%.*s.", (int)(last - in->path), in->path);
    } else {
        (void)snprintf(path, PATH_MAX, "%s", in->path);
    }
    return CLI_OK;
}

static int begin_snapshot(void *context) {
    lmdb_reader *reader = context;
    return mdb_txn_begin(reader->env, NULL, MDB_RDONLY, &reader->txn);
}

typedef struct opening {
    MDB_env *env;
    const char *path;
    unsigned flags;
} opening;

static int open_files(void *context) {
    const opening *how = context;
    return mdb_env_open(how->env, how->path, how->flags, 0);
}

static cli_status open_environment(lmdb_reader *reader) {
    char path[PATH_MAX], file[PATH_MAX + sizeof "/" DATA_FILE];
    bool is_folder;
    CLI_TRY(find_path(reader->in, path, &is_folder));
    struct stat data;
    (void)snprintf(file, sizeof file, "%s%s", path, is_folder ? "/" DATA_FILE : "");
    if (stat(file, &data) != 0)
        return cli_fail(CLI_USAGE,
                        "this is a folder, but not LMDB's (" DATA_FILE ": %s); for RocksDB, pipe "
                        "`ldb --db=FOLDER dump --hex` and give - as the file",
                        strerror(errno));
    reader->file_bytes = (uint64_t)data.st_size;
    if (data.st_size == 0)
        return from_lmdb(reader, MDB_INVALID);

    /* Even a reader would create the lock file. Where there is none, no writer is using one. */
    (void)snprintf(file, sizeof file, "%s%s", path, is_folder ? "/" LOCK_FILE : "-lock");
    opening how = {reader->env, path,
                   MDB_RDONLY | (is_folder ? 0U : MDB_NOSUBDIR) |
                       (access(file, R_OK | W_OK) == 0 ? 0U : MDB_NOLOCK)};
    CLI_TRY(from_lmdb(reader, mdb_env_set_maxdbs(reader->env, 1)));
    CLI_TRY(from_lmdb(reader, lmdb_guard_run(open_files, &how)));
    return from_lmdb(reader, lmdb_guard_run(begin_snapshot, reader));
}

static int open_database(void *context) {
    lmdb_reader *reader = context;
    const int result = mdb_dbi_open(reader->txn, reader->name, 0, &reader->dbi);
    return result ? result : mdb_dbi_flags(reader->txn, reader->dbi, &reader->flags);
}

static int next_row(void *context) {
    lmdb_reader *reader = context;
    return mdb_cursor_get(reader->cursor, &reader->key, &reader->value, MDB_NEXT);
}

static int copy_row(void *context) {
    const lmdb_reader *reader = context;
    if (!reader->key.mv_data || !reader->value.mv_data)
        return MDB_CORRUPTED;
    uint8_t *row = reader->row.data;
    memcpy(row, reader->key.mv_data, reader->key.mv_size);
    memcpy(row + reader->key.mv_size, reader->value.mv_data, reader->value.mv_size);
    return MDB_SUCCESS;
}

static int open_cursor(void *context) {
    lmdb_reader *reader = context;
    return mdb_cursor_open(reader->txn, reader->dbi, &reader->cursor);
}

typedef cli_status (*row_taker)(lmdb_reader *reader, og_slice key, og_slice value);

static cli_status take_row(lmdb_reader *reader, row_taker take) {
    const size_t key_bytes = reader->key.mv_size, value_bytes = reader->value.mv_size;
    if (value_bytes > OG_MAX_VALUE_BYTES)
        return spelling_refuse_long_value();
    CLI_TRY(from_library(og_buffer_reserve(&reader->row, key_bytes + value_bytes + 1)));
    CLI_TRY(from_lmdb(reader, lmdb_guard_run(copy_row, reader)));
    reader->read_bytes += key_bytes + value_bytes;
    progress_update(NULL, reader->read_bytes, reader->file_bytes);
    const og_slice row = og_slice_of(reader->row.data, key_bytes + value_bytes);
    return take ? take(reader, slice_to(row, key_bytes), slice_from(row, key_bytes)) : CLI_OK;
}

/* LMDB has no checksums, so its count of rows is the one witness to pages that were lost. */
static cli_status walk_rows(lmdb_reader *reader, row_taker take) {
    MDB_stat facts;
    CLI_TRY(from_lmdb(reader, lmdb_guard_run(open_cursor, reader)));
    CLI_TRY(from_lmdb(reader, mdb_stat(reader->txn, reader->dbi, &facts)));
    for (size_t rows = 0;; rows++) {
        const int result = lmdb_guard_run(next_row, reader);
        if (result != MDB_NOTFOUND)
            CLI_TRY(from_lmdb(reader, result));
        if ((result == MDB_NOTFOUND) != (rows == facts.ms_entries))
            return cli_fail(CLI_USAGE, "LMDB counts %zu rows but finds %s, so it is damaged",
                            facts.ms_entries, result == MDB_NOTFOUND ? "fewer" : "more");
        if (result == MDB_NOTFOUND)
            break;
        CLI_TRY(take_row(reader, take));
    }
    mdb_cursor_close(reader->cursor);
    reader->cursor = NULL;
    return CLI_OK;
}

static cli_status put_row(lmdb_reader *reader, og_slice key, og_slice value) {
    return reader->sink.put(reader->sink.context, key, value);
}

/* Only opening it tells a named database from a row that looks like one. */
static cli_status put_row_or_note_database(lmdb_reader *reader, og_slice key, og_slice value) {
    if (!lmdb_file_could_name_database(key, value))
        return put_row(reader, key, value);
    og_buffer *names = &reader->names;
    const size_t start = names->size;
    CLI_TRY(buffer_append(names, key));
    CLI_TRY(buffer_append(names, og_slice_of("", 1)));
    lmdb_reader trial = {.txn = reader->txn, .name = (const char *)names->data + start};
    const int result = lmdb_guard_run(open_database, &trial);
    if (result == MDB_INCOMPATIBLE || result == MDB_NOTFOUND) {
        names->size = start;
        return put_row(reader, key, value);
    }
    CLI_TRY(from_lmdb(reader, result));
    mdb_dbi_close(reader->env, trial.dbi);
    return CLI_OK;
}

static cli_status read_database(lmdb_reader *reader, const char *name) {
    reader->name = name;
    CLI_TRY(from_lmdb(reader, lmdb_guard_run(open_database, reader)));
    const database source = {name ? name : "", (reader->flags & MDB_INTEGERKEY) != 0};
    if (reader->flags & MDB_DUPSORT)
        return lmdb_file_refuse_duplicates(source.name);
    CLI_TRY(reader->sink.begin_database(reader->sink.context, source));
    const cli_status status = walk_rows(reader, name ? put_row : put_row_or_note_database);
    if (status == CLI_USAGE && name)
        return cli_fail(status, "database %s: %s", escape_quote(slice_of_string(name)).text,
                        failure_message());
    if (status == CLI_OK && name)
        mdb_dbi_close(reader->env, reader->dbi);
    return status;
}

/* A sound file may end before its last page, if that is free, so size alone proves little. But the
 * rest of a page that was cut reads as zeros and raises no fault, and the list of free pages is the
 * last thing that a commit writes. */
static cli_status check_whole(lmdb_reader *reader) {
    MDB_stat facts;
    CLI_TRY(from_lmdb(reader, mdb_stat(reader->txn, FREE_PAGES_DATABASE, &facts)));
    if (facts.ms_psize == 0)
        return from_lmdb(reader, MDB_INVALID);
    /* With MDB_WRITEMAP the file is as long as the map, which need not be whole pages. */
    MDB_envinfo environment;
    CLI_TRY(from_lmdb(reader, mdb_env_info(mdb_txn_env(reader->txn), &environment)));
    if (reader->file_bytes % facts.ms_psize != 0 &&
        reader->file_bytes / facts.ms_psize <= environment.me_last_pgno)
        return cli_fail(CLI_USAGE,
                        "the data ends at byte %" PRIu64 ", inside a page, so it is truncated",
                        reader->file_bytes);
    reader->dbi = FREE_PAGES_DATABASE;
    return walk_rows(reader, NULL);
}

static cli_status read_databases(lmdb_reader *reader) {
    CLI_TRY(open_environment(reader));
    CLI_TRY(check_whole(reader));
    CLI_TRY(read_database(reader, NULL));
    for (const char *name = NULL; names_next(&reader->names, &name);)
        CLI_TRY(read_database(reader, name));
    return CLI_OK;
}

cli_status lmdb_file_read(input *in, row_sink sink) {
    lmdb_reader reader = {.in = in, .sink = sink};
    CLI_TRY(from_lmdb(&reader, mdb_env_create(&reader.env)));
    lmdb_guard_install(reader.env);
    const cli_status status = read_databases(&reader);
    lmdb_guard_remove();
    mdb_cursor_close(reader.cursor);
    mdb_txn_abort(reader.txn);
    mdb_env_close(reader.env);
    og_buffer_free(&reader.names);
    og_buffer_free(&reader.row);
    return status == CLI_OK ? status : cli_fail(status, "%s: %s", in->name, failure_message());
}
