/* Disk room that is held back, as a preallocated file. Making room in a store takes room first: a
 * delete must be logged and flushed, and a merge writes a file before it frees one.
 *
 * F1: rows are added only while the reserve is whole. Deletes, flushes and merges may borrow it.
 * F2: files and logs end at about a 64th of the room that the store could ever have, so the reserve
 *     stays a small part of that.
 * F3: logged rows do not take the room that a merge has counted on. If it failed half way, its
 * inputs could hold so much that no merge would fit again.
 */
#ifndef OG_ENGINE_WRITE_DISK_RESERVE_H
#define OG_ENGINE_WRITE_DISK_RESERVE_H

#include "engine/db.h"

typedef struct og_disk_room {
    uint64_t bytes; /* free or reserved */
    /* What single deletes leave of it: enough to flush the memtables and a range delete,
     * and to write a manifest. The files that such a delete covers can then always be dropped. */
    uint64_t floor_bytes;
} og_disk_room;

/* A merge that is sure to finish gives back what it took. One that may not must leave the floor. */
typedef struct og_merge_room {
    uint64_t borrowable_bytes, spare_bytes;
} og_merge_room;

og_merge_room og_merge_room_of(og_db *db, uint64_t free_bytes);

/* Whether so many more bytes may be logged without another look at the disk. Counts them if so. */
static inline bool og_reserve_covers(og_db *db, size_t bytes) {
    return atomic_fetch_sub_explicit(&db->reserve.credit_bytes, (int64_t)bytes,
                                     memory_order_relaxed) >= (int64_t)bytes;
}

/* True only if it was whole at the last look, and has not been lent since. */
static inline bool og_reserve_is_whole(og_db *db) {
    return atomic_load(&db->reserve.credit_bytes) > 0;
}

/* Looks at the disk, which sets the limit of F2, and gives its free bytes. */
uint64_t og_disk_survey(og_db *db, const og_version *version);

/* Brings the reserve to its due size for a log that is about to grow by `incoming_bytes`, or gives
 * OG_FULL. og_reserve_restore() does what it can for the store as it is. */
og_status og_reserve_renew(og_db *db, size_t incoming_bytes, og_disk_room *room);
void og_reserve_restore(og_db *db);

/* Keeps F3 for a merge that is about to begin. Promise 0 when it ends. */
void og_reserve_promise(og_db *db, uint64_t bytes);

/* Does `work` and, if the disk is too full for it, does it again with the reserve's room. */
og_status og_reserve_lend(og_db *db, og_status (*work)(void *context), void *context);

/* The most that merging these neighbouring runs adds to the disk at any time. */
uint64_t og_merge_need_bytes(og_run *const *runs, size_t count, uint64_t file_bytes);

#endif
