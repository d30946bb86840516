/* The store and the space that a command line names, open for the length of one action.
 *
 * S1: only STORE_ADD creates a store, and it removes it again if the action fails.
 * S2: a write never changes a spelling that the space has.
 * S3: a new space, or a space's first spelling, is committed together with the rows, or not at all.
 */
#ifndef OG_TOOLS_STORE_H
#define OG_TOOLS_STORE_H

#include "arguments.h"
#include "spelling.h"

typedef enum store_access {
    STORE_READ,
    STORE_READ_DIRECT, /* asks for direct I/O */
    STORE_READ_ONCE,   /* passes through rows in order, so it needs no large cache */
    STORE_CHANGE,      /* writes, to a store and a space that exist */
    STORE_ADD          /* writes, and may create either; the action selects the space */
} store_access;

typedef struct store {
    const arguments *args; /* the first operand is the store's folder */
    og_db *db;
    const char *space_name;
    og_space *space; /* NULL if STORE_ADD has yet to create it */
    spelling style;
    /* What STORE_ADD must record with its rows; OG_KEYS_UNSET if the space stays as it is. */
    og_key_format keys_to_record;
} store;

typedef cli_status (*store_action)(store *opened, void *context);

/* Opens the store, runs the action and closes the store. */
cli_status store_run(const arguments *args, store_access access, store_action action,
                     void *context);

/* Turns an action to another space than the one that --space names. */
cli_status store_select_space(store *opened, const char *name);

/* Selects a space that may not exist yet, for keys spelt as `asked`, which may be OG_KEYS_UNSET. In
 * that case a space that has neither rows nor a spelling is to get `fallback`. */
cli_status store_select_space_to_add_to(store *opened, const char *name, og_key_format asked,
                                        og_key_format fallback);

/* Turns a bulk load to that space, so that its commit keeps S3. */
cli_status store_direct_bulk(const store *opened, og_bulk *bulk);

#endif
