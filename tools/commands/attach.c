#include "command.h"
#include "merging.h"
#include "progress.h"
#include "store.h"

static cli_status attach(store *opened, void *context) {
    (void)context;
    const arguments *args = opened->args;
    progress_start("Attaching", PROGRESS_STEPS);
    CLI_TRY(from_library(og_attach(opened->db, (const char *const *)args->operands + 1,
                                   args->operand_count - 1, arguments_copy_mode(args),
                                   progress_update, NULL)));
    merging_settle(opened->db);
    return CLI_OK;
}

static cli_status run(const arguments *args) {
    return store_run(args, STORE_ADD, attach, NULL);
}

const command attach_command = {
    .name = "attach",
    .operands = "DB PART...",
    .min_operands = 2,
    .max_operands = SIZE_MAX,
    .options = TAKES(LINK),
    .summary = "Add stores that were loaded apart, all at once or not at all",
    .details =
        "Each PART is a store that `ogive load` has just made, in any process or on any\n"
        "machine, or one that has been compacted. Its files are copied and\n"
        "verified, but not sorted again. Spaces go by name; where keys repeat, the last\n"
        "PART wins. The parts stay as they were, and may then be deleted.\n"
        "\n"
        "With --link the store shares the parts' files: delete them, never overwrite them.\n",
    .examples = "  ogive load jan.part jan.tsv & ogive load feb.part feb.tsv; wait\n"
                "  ogive attach events.db jan.part feb.part\n",
    .run = run,
};
