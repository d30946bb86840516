/* Ogive: an embedded, ordered key-value store for data larger than memory.
 *
 * Keys are any 0 to 2,048 bytes, in memcmp order. Values are 0 bytes to 1 GiB.
 *
 * Rules that hold for every call:
 *  - Inputs are copied before the call returns. A failure sets its out-handles to NULL, and
 *    og_error() says what went wrong. Close, abort and free take NULL.
 *  - A store and its spaces serve any number of threads. A transaction, cursor or bulk load serves
 *    one thread at a time, and may move between threads.
 *  - A handle inherited through fork() gives OG_INVALID, and closing it is harmless.
 *  - The library never prints, exits or installs a signal handler.
 */
#ifndef OGIVE_OGIVE_H
#define OGIVE_OGIVE_H

#include <ogive/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct og_db og_db;
typedef struct og_space og_space;
typedef struct og_txn og_txn;
typedef struct og_cursor og_cursor;
typedef struct og_bulk og_bulk;

/* The library's version, such as "0.1.0". */
OG_API const char *og_library_version(void);

/* Long work reports to this now and then, on the calling thread. The units are arbitrary. */
typedef void (*og_progress)(void *context, uint64_t done, uint64_t total);

/* ---- Stores ---------------------------------------------------------------------------------- */

#define OG_MIN_MEMORY_BYTES 2097152

/* Start from OG_OPTIONS_INIT. Zero means the default, and every default is safe. */
typedef struct og_options {
    size_t struct_bytes;
    /* All that this handle holds in memory, taken only as needed; at least OG_MIN_MEMORY_BYTES.
     * Default: a quarter of what the machine or container allows; read-only, at most 256 MiB. */
    size_t memory_bytes;
    bool direct_io;  /* bypass the OS cache, where the file system allows it */
    bool no_sync;    /* commits outlive the process but not a power cut; default: both */
    bool read_only;  /* never writes to the store; sees one version until og_refresh() */
    bool must_exist; /* OG_NOT_FOUND in place of creating the store */
} og_options;

#define OG_OPTIONS_INIT                                                                            \
    { sizeof(og_options), 0, false, false, false, false }

/* Opens the store in the folder `dir`, creating it if the folder is absent or empty, and recovers
 * from any crash. `options` may be NULL. One handle at a time may write, and a second gets OG_BUSY;
 * any number may be read-only. A folder that holds something else is OG_INVALID and left alone. */
OG_API og_status og_open(const char *dir, const og_options *options, og_db **db);

/* Makes all commits so far durable. */
OG_API og_status og_sync(og_db *db);

/* As og_sync(), then writes the memtable out and awaits the merges that are then due. */
OG_API og_status og_flush(og_db *db);

/* As og_flush(), but leaves each space as one run, with no overwritten or deleted row in it. */
OG_API og_status og_compact(og_db *db);

/* Moves a read-only handle to the newest commit. Open cursors and transactions keep their
 * snapshots. On a handle that writes it does nothing. */
OG_API og_status og_refresh(og_db *db);

/* Makes all commits durable and frees the handle and its spaces; no other thread may be using it.
 * While a cursor, transaction, loan or bulk load is open it returns OG_BUSY and closes nothing.
 * After any other result the handle is gone. */
OG_API og_status og_close(og_db *db);

/* Deletes a store that no writer has open, and its folder unless other files are in it. */
OG_API og_status og_destroy(const char *dir);

/* ---- Spaces: each is an ordered map. Handles belong to the store and live until og_close(). -- */

#define OG_MAX_SPACE_NAME_BYTES 511

/* How tools spell a space's keys. The store only remembers it. */
typedef enum og_key_format {
    OG_KEYS_UNSET = 0,
    OG_KEYS_TEXT,
    OG_KEYS_U64, /* decimal numbers, stored as 8 big-endian bytes */
    OG_KEYS_HEX
} og_key_format;

/* LZ4 shrinks the rows that fit a page. A lookup still reads one page, and pages are cached
 * decoded. A change applies to the runs written from then on, and og_compact() applies it to all.
 */
typedef enum og_compression {
    OG_COMPRESSION_UNSET = 0,
    OG_COMPRESSION_NONE,
    OG_COMPRESSION_LZ4
} og_compression;

/* An unset field keeps what the space has. */
typedef struct og_space_options {
    size_t struct_bytes;
    og_key_format key_format;
    og_compression compression;
} og_space_options;

#define OG_SPACE_OPTIONS_INIT                                                                      \
    { sizeof(og_space_options), OG_KEYS_UNSET, OG_COMPRESSION_UNSET }

/* The space that every store has. Its name is "". */
OG_API og_space *og_main_space(og_db *db);

/* Finds a space by name, or returns OG_NOT_FOUND. */
OG_API og_status og_space_open(og_db *db, const char *name, og_space **space);

/* Finds a space or durably creates it, and applies `options`, which may be NULL. */
OG_API og_status og_space_create(og_db *db, const char *name, const og_space_options *options,
                                 og_space **space);

/* Durably deletes a named space and its rows. Older snapshots still read it; any other use of the
 * handle is OG_INVALID. */
OG_API og_status og_space_drop(og_space *space);

/* Fills `names` with the names of all spaces but the main one, in byte order, each ending in NUL.
 */
OG_API og_status og_space_list(og_db *db, og_buffer *names);

OG_API og_key_format og_space_key_format(og_space *space);
OG_API og_compression og_space_compression(og_space *space);

/* ---- Rows. With `txn` NULL, a call is a transaction of its own. -------------------------------
 */

OG_API og_status og_put(og_space *space, og_txn *txn, og_slice key, og_slice value);

/* Deleting an absent key is fine. */
OG_API og_status og_delete(og_space *space, og_txn *txn, og_slice key);

/* Deletes the keys from `from` up to but without `to`, which may be OG_END, at a cost that does not
 * depend on their number. */
OG_API og_status og_delete_range(og_space *space, og_txn *txn, og_slice from, og_slice to);

/* Copies the value into `value`, or returns OG_NOT_FOUND and sets its size to 0. */
OG_API og_status og_get(og_space *space, og_txn *txn, og_slice key, og_buffer *value);

/* Gets `count` keys from one snapshot, with their disk reads in flight together. Each key's result
 * is in `statuses`. Returns OG_OK if each is OG_OK or OG_NOT_FOUND, and otherwise the failure. */
OG_API og_status og_get_many(og_space *space, og_txn *txn, const og_slice *keys, size_t count,
                             og_buffer *values, og_status *statuses);

/* A value on loan. Start it zeroed, and reuse it for any number of calls, one thread at a time. */
typedef struct og_loan {
    og_slice value;    /* valid until the loan is next passed to a call, so no key of that call */
    og_buffer storage; /* the rest is the library's */
    og_db *db;
    void *pin;
} og_loan;

/* As og_get() and og_get_many(), but a cached value of over a page is not copied. Later writes
 * leave a lent value as it is. */
OG_API og_status og_borrow(og_space *space, og_txn *txn, og_slice key, og_loan *loan);
OG_API og_status og_borrow_many(og_space *space, og_txn *txn, const og_slice *keys, size_t count,
                                og_loan *loans, og_status *statuses);

/* Frees a loan and zeroes it; until then, og_close() returns OG_BUSY. Takes NULL. */
OG_API void og_loan_end(og_loan *loan);

/* Sets `*end` to the least bound above all keys that start with `prefix`: bytes held in `storage`,
 * or OG_END if the prefix is empty or all 0xFF. */
OG_API og_status og_prefix_end(og_slice prefix, og_buffer *storage, og_slice *end);

/* ---- Transactions ---------------------------------------------------------------------------- */

typedef enum og_txn_mode {
    OG_READ,
    OG_WRITE
} og_txn_mode;

/* Takes a snapshot. A write transaction also reads its own writes. Nobody waits for either. */
OG_API og_status og_txn_begin(og_db *db, og_txn_mode mode, og_txn **txn);

/* Applies all the writes or none, and ends the transaction whatever it returns. It fails if one of
 * the writes failed, and with OG_CONFLICT if another commit changed what it read. After OG_IO the
 * commit is whole or absent on reopening; any other failure applies nothing. */
OG_API og_status og_txn_commit(og_txn *txn);

/* Ends the transaction and applies nothing. */
OG_API void og_txn_abort(og_txn *txn);

/* ---- Cursors --------------------------------------------------------------------------------- */

/* A cursor sees one snapshot: its transaction's, or its own if `txn` is NULL. Ending a transaction
 * invalidates its cursors, which still need closing.
 *
 * A move that finds no row returns OG_NOT_FOUND and leaves the cursor past that end, from where the
 * opposite move returns the edge row. On a new cursor, next is first and prev is last. */
OG_API og_status og_cursor_open(og_space *space, og_txn *txn, og_cursor **cursor);

/* The first row >= key. The key may be OG_END. */
OG_API og_status og_cursor_seek(og_cursor *cursor, og_slice key);

/* The last row <= key: predecessor search. The key may be OG_END. */
OG_API og_status og_cursor_floor(og_cursor *cursor, og_slice key);

OG_API og_status og_cursor_first(og_cursor *cursor);
OG_API og_status og_cursor_last(og_cursor *cursor);
OG_API og_status og_cursor_next(og_cursor *cursor);
OG_API og_status og_cursor_prev(og_cursor *cursor);

/* The current row, valid until the cursor moves, or OG_NOT_FOUND. Either pointer may be NULL; a
 * large value is read only when asked for. */
OG_API og_status og_cursor_row(og_cursor *cursor, og_slice *key, og_slice *value);

/* Moves a cursor that has no transaction to the newest snapshot, keeping its place. It has no row
 * until it moves; next then gives the first row after the last one seen, even if the cursor had run
 * past the end, so it can follow a growing log. */
OG_API og_status og_cursor_refresh(og_cursor *cursor);

OG_API void og_cursor_close(og_cursor *cursor);

/* ---- Bulk loading ---------------------------------------------------------------------------- */

/* Takes rows of any number and order, sorts them within the memory budget and writes them straight
 * to runs. Nothing is visible before the commit. The last value of a repeated key wins. */
OG_API og_status og_bulk_begin(og_db *db, og_bulk **bulk);

/* Begins a load that belongs to no open store. Its commit leaves run files in the folder `dir`,
 * which must be absent or empty, for og_attach(); a failure or an abort leaves nothing. */
OG_API og_status og_bulk_begin_apart(const char *dir, const og_options *options, og_bulk **bulk);

/* Sends the following rows to this space; at first they go to the main one. The commit creates the
 * space if need be and applies `options`, which may be NULL. */
OG_API og_status og_bulk_space(og_bulk *bulk, const char *name, const og_space_options *options);

/* A failed put makes the commit fail. */
OG_API og_status og_bulk_put(og_bulk *bulk, og_slice key, og_slice value);

/* Durably adds all the rows, as the newest commit, or none. Ends the load whatever it returns.
 * `progress` may be NULL. */
OG_API og_status og_bulk_commit(og_bulk *bulk, og_progress progress, void *context);

OG_API void og_bulk_abort(og_bulk *bulk);

/* ---- Moving whole runs ----------------------------------------------------------------------- */

typedef enum og_copy_mode {
    OG_COPY_FILES,
    /* Hard links, within one file system. They take no room, but the two folders then share the
     * bytes: either may be deleted, but overwriting a file in one damages both. */
    OG_LINK_FILES
} og_copy_mode;

/* Durably adds all the rows of some parts, as one commit; where keys repeat, a later part wins.
 * Build them with og_bulk_begin_apart(), in any process or on any machine. Their files are verified
 * but not sorted again, and spaces go by name. The parts stay as they were. Any store can serve as
 * one, unless it holds deletes or unflushed rows, which is OG_INVALID. */
OG_API og_status og_attach(og_db *db, const char *const *dirs, size_t count, og_copy_mode mode,
                           og_progress progress, void *context);

/* Writes one snapshot as a new, verified and durable store in `dir`, which must be absent or empty.
 * Writers go on meanwhile, and the handle may be read-only. A failure leaves nothing behind. */
OG_API og_status og_backup(og_db *db, const char *dir, og_copy_mode mode, og_progress progress,
                           void *context);

/* ---- Statistics and checking ----------------------------------------------------------------- */

typedef struct og_stats {
    /* What is stored, in one space or in all. */
    uint64_t rows;   /* unless rows_exact, this also counts overwritten and deleted rows */
    bool rows_exact; /* otherwise only a scan can count them */
    uint64_t runs, files;
    uint64_t data_pages;
    uint64_t index_bytes, filter_bytes; /* in whole pages, as on disk and in memory */
    uint64_t disk_bytes;                /* for the whole store, with its logs and reserve */

    /* The handle, now. */
    uint64_t memory_budget_bytes, memory_used_bytes;
    uint64_t memtable_bytes, page_cache_bytes, row_cache_bytes;
    uint64_t merge_rows, merge_rows_done; /* of the merge under way, or 0 */
    bool direct_io;                       /* asked for, and not refused by the file system */
    bool io_uring;                        /* not denied; otherwise batched reads go one at a time */

    /* The handle, since it was opened. */
    uint64_t read_requests, read_bytes, write_requests, written_bytes, syncs;
    uint64_t row_cache_hits, flushes, merges;
} og_stats;

/* Both fill `stats`, whose size is given so that the struct can grow: og_stat(db, &s, sizeof s).
 * Neither reads a page. */
OG_API og_status og_stat(og_db *db, og_stats *stats, size_t stats_bytes);
OG_API og_status og_space_stat(og_space *space, og_stats *stats, size_t stats_bytes);

/* Estimates the rows of [from, to) and their bytes on disk from the index alone, reading no data
 * page. Overwritten and deleted rows count until a merge drops them. Either result may be NULL. */
OG_API og_status og_estimate_range(og_space *space, og_slice from, og_slice to, uint64_t *rows,
                                   uint64_t *bytes);

/* What og_check() tells its caller. Either function may be NULL. */
typedef struct og_check_observer {
    void *context;
    og_progress progress;
    void (*damage)(void *context, const char *message); /* once for each damaged file */
} og_check_observer;

/* Reads the manifest, its copy, the logs and every page and large value of every run afresh from
 * their files. It verifies checksums, key order, row counts, and that the index and the filter find
 * every key. Returns OG_CORRUPT if anything is damaged. Writers go on meanwhile. `observer` may be
 * NULL. */
OG_API og_status og_check(og_db *db, const og_check_observer *observer);

/* Keys that a salvaged store cannot vouch for: each may be missing, have an older value, or be back
 * after a delete. Ranges may overlap. All of it is valid only during the call that reports it. */
typedef struct og_loss {
    const char *space; /* NULL if commits or the manifest are lost: any key of any space */
    og_key_format key_format;
    og_slice from, to; /* `to` may be OG_END */
    bool includes_from, includes_to;
    const char *message; /* the file, and what is wrong with it */
} og_loss;

/* What og_salvage() tells its caller. Either function may be NULL. */
typedef struct og_salvage_observer {
    void *context;
    og_progress progress;
    void (*loss)(void *context, const og_loss *loss);
} og_salvage_observer;

/* Copies all that is readable of the store in `dir`, even one that og_open() refuses, to a new and
 * durable store in `dest`, which must be absent or empty. Outside the reported losses the copy is
 * exact; inside them it has the newest rows that could be read. Files that no manifest accounts for
 * become spaces named "lost+found/...". `dir` is only read, and is OG_BUSY if a writer has it open.
 *
 * Returns OG_OK if nothing was lost, and OG_CORRUPT if the new store was written with losses. Any
 * other result leaves nothing behind. Of `options` only memory_bytes counts, by default 64 MiB.
 * `options` and `observer` may be NULL. */
OG_API og_status og_salvage(const char *dir, const char *dest, const og_options *options,
                            const og_salvage_observer *observer);

#ifdef __cplusplus
}
#endif

#endif
