#include "command.h"
#include "store.h"

static cli_status compact(store *opened, void *context) {
    (void)context;
    return from_library(og_compact(opened->db));
}

static cli_status run(const arguments *args) {
    return store_run(args, STORE_CHANGE, compact, NULL);
}

const command compact_command = {
    .name = "compact",
    .operands = "DB",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Merge each space into one run",
    .details = "Frees the disk space of overwritten and deleted rows at once. A store merges by\n"
               "itself as it is used, so this is never required; it suits a store that is\n"
               "about to be copied or only read.\n",
    .examples = "  ogive compact words.db\n",
    .run = run,
};
