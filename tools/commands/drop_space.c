#include "command.h"
#include "store.h"

static cli_status drop_space(store *opened, void *context) {
    (void)context;
    const char *name = opened->args->operands[1];
    if (!*name)
        return cli_fail(CLI_USAGE, "the main space cannot be dropped; `ogive delete` with a range "
                                   "empties it");
    CLI_TRY(store_select_space(opened, name));
    return from_library(og_space_drop(opened->space));
}

static cli_status run(const arguments *args) {
    return store_run(args, STORE_CHANGE, drop_space, NULL);
}

const command drop_space_command = {
    .name = "drop-space",
    .operands = "DB NAME",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Delete a named space and all its rows",
    .details = "The name is then free for a new space, with any spelling of keys.\n",
    .examples = "  ogive drop-space app.db drafts\n",
    .run = run,
};
