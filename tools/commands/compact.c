#include "command.h"
#include "merging.h"
#include "store.h"

static cli_status compact(store *opened, void *context) {
    (void)context;
    og_space_options options = OG_SPACE_OPTIONS_INIT;
    options.compression = opened->args->compression;
    if (opened->args->options[OPTION_SPACE] && options.compression == OG_COMPRESSION_UNSET)
        return cli_fail(CLI_USAGE,
                        "compact merges every space; --space only says which --compress is for");
    CLI_TRY(
        from_library(og_space_create(opened->db, opened->space_name, &options, &opened->space)));
    return from_library(merging_await(opened->db, og_compact));
}

static cli_status run(const arguments *args) {
    return store_run(args, STORE_CHANGE, compact, NULL);
}

const command compact_command = {
    .name = "compact",
    .operands = "DB",
    .min_operands = 1,
    .max_operands = 1,
    .options = TAKES(COMPRESS) | TAKES(SPACE),
    .summary = "Merge each space into one run",
    .details = "Frees the disk space of overwritten and deleted rows at once. A store merges by\n"
               "itself as it is used, so this is never required; it suits a store that is\n"
               "about to be copied or only read.\n"
               "\n"
               "--compress first changes how the main space, or that of --space, is stored.\n",
    .examples = "  ogive compact words.db\n",
    .run = run,
};
