/* The keys on a command line: every operand after the store. All are parsed before any is used, so
 * a bad one stops the command before it has printed or changed anything. */
#ifndef OG_TOOLS_KEY_LIST_H
#define OG_TOOLS_KEY_LIST_H

#include "store.h"

typedef cli_status (*key_list_action)(const store *opened, const og_slice *keys, size_t count);

/* As store_run(), for an action on those keys. */
cli_status key_list_run(const arguments *args, store_access access, key_list_action action);

#endif
