#include "command.h"
#include "key_list.h"
#include "merging.h"
#include "range_options.h"
#include "slice.h"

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

static cli_status delete_range(const store *opened, range wanted) {
    if (!slice_less(wanted.from, wanted.to))
        return CLI_OK;
    CLI_TRY(from_library(og_delete_range(opened->space, NULL, wanted.from, wanted.to)));
    merging_settle(opened->db);
    return CLI_OK;
}

static cli_status run(const arguments *args) {
    const char *prefix = args->options[OPTION_PREFIX];
    const bool has_range = prefix || args->options[OPTION_FROM] || args->options[OPTION_TO];
    if (has_range == (args->operand_count > 1))
        return cli_fail(CLI_USAGE,
                        "delete takes either keys, or a range as --from, --to or --prefix");
    /* More likely a shell variable that was never set than a wish to lose everything. */
    if (prefix && !*prefix)
        return cli_fail(CLI_USAGE, "an empty --prefix would delete every row; if you mean that, "
                                   "use --from '', or --from 0 for u64 keys");
    return has_range ? range_options_run(args, STORE_CHANGE, delete_range)
                     : key_list_run(args, STORE_CHANGE, delete_keys);
}

const command delete_command = {
    .name = "delete",
    .operands = "DB [KEY...]",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options = TAKES(FROM) | TAKES(TO) | TAKES(PREFIX) | TAKES_KEY_OPTIONS,
    .summary = "Delete keys, or a range of keys",
    .details = "Deletes all the keys in one durable transaction. An absent key is no error.\n"
               "\n"
               "With --from, --to or --prefix, deletes the rows that scan prints for the same\n"
               "options, without reading them.\n",
    .examples = "  ogive delete fruit.db apple cherry\n"
                "  ogive delete events.db --from 2023 --to 2024\n"
                "  ogive delete app.db --prefix tenant/42/\n",
    .run = run,
};
