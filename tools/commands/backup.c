#include "command.h"
#include "progress.h"
#include "store.h"

static cli_status back_up(store *opened, void *context) {
    (void)context;
    const arguments *args = opened->args;
    if (!*args->operands[1])
        return cli_fail(CLI_USAGE, "DEST is empty; it must name the backup's folder");
    progress_start("Backing up", PROGRESS_STEPS);
    return from_library(
        og_backup(opened->db, args->operands[1], arguments_copy_mode(args), progress_update, NULL));
}

static cli_status run(const arguments *args) {
    return store_run(args, STORE_READ, back_up, NULL);
}

const command backup_command = {
    .name = "backup",
    .operands = "DB DEST",
    .min_operands = 2,
    .max_operands = 2,
    .options = TAKES(LINK),
    .summary = "Make a verified copy of a store, even one in use",
    .details = "Writes one snapshot of all spaces as a new store in DEST, which must be absent\n"
               "or empty. To restore, put that folder in the store's place.\n"
               "\n"
               "With --link the copy takes almost no room. It guards against mistakes but not\n"
               "against a failing disk, and must be on the store's file system.\n",
    .examples = "  ogive backup app.db /mnt/backups/app.db\n"
                "  ogive backup app.db before-upgrade.db --link\n",
    .run = run,
};
