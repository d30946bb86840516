#include "command.h"
#include "key_list.h"

static cli_status delete_keys(const store *opened, const og_slice *keys, size_t count) {
    og_txn *txn;
    og_status status = og_txn_begin(opened->db, OG_WRITE, &txn);
    for (size_t i = 0; status == OG_OK && i < count; i++)
        status = og_delete(opened->space, txn, keys[i]);
    if (status == OG_OK)
        return from_library(og_txn_commit(txn));
    og_txn_abort(txn);
    return from_library(status);
}

static cli_status run(const arguments *args) {
    return key_list_run(args, STORE_CHANGE, delete_keys);
}

const command delete_command = {
    .name = "delete",
    .operands = "DB KEY...",
    .min_operands = 2,
    .max_operands = SIZE_MAX,
    .options = TAKES_KEY_OPTIONS,
    .summary = "Delete keys",
    .details = "Deletes all the keys in one durable transaction. An absent key is no error.\n",
    .examples = "  ogive delete fruit.db apple cherry\n",
    .run = run,
};
