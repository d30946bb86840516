#ifndef OG_ENGINE_TXN_H
#define OG_ENGINE_TXN_H

#include "engine/db.h"
#include "engine/write/conflict.h"
#include "engine/write/write_set.h"

/* Something that must hear of a transaction's end: a cursor. */
typedef struct og_txn_guest {
    struct og_txn_guest *next;
    void (*evict)(struct og_txn_guest *guest);
} og_txn_guest;

struct og_txn {
    og_db *db;
    og_txn_mode mode;
    og_read_set reads; /* with the snapshot */
    og_write_set writes;
    og_txn_guest *guests;
    size_t counted_bytes; /* in the store's txn_bytes */
    og_failure failure;   /* of a write */
};

/* `txn` may be NULL. */
static inline og_status og_access_check(const og_space *space, const og_txn *txn) {
    OG_TRY(og_space_check(space));
    if (OG_UNLIKELY(txn && txn->db != space->db))
        return og_fail(OG_INVALID, "the transaction belongs to another store");
    return OG_OK;
}

/* The transaction's own writes as a memtable, or NULL if there are none. */
static inline og_status og_txn_own_writes(og_txn *txn, og_memtable **index) {
    *index = NULL;
    return !txn || og_write_set_is_empty(&txn->writes) ? OG_OK
                                                       : og_write_set_index(&txn->writes, index);
}

void og_txn_remove_guest(og_txn *txn, const og_txn_guest *guest);

/* Frees the transaction that the store keeps for reuse. */
void og_txn_free_spare(og_db *db);

#endif
