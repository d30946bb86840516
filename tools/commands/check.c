#include "command.h"
#include "output.h"
#include "progress.h"
#include "store.h"

/* Shown at once, since the rest of the check may take hours. The last flush reports a failure. */
static void print_damage(void *context, const char *message) {
    size_t *damaged_files = context;
    ++*damaged_files;
    progress_erase();
    (void)output_format("%s\n", message);
    (void)output_flush();
}

static cli_status check(store *opened, void *context) {
    (void)context;
    const char *folder = opened->args->operands[0];
    size_t damaged_files = 0;
    const og_check_observer observer = {&damaged_files, progress_update, print_damage};
    progress_start("Checking", PROGRESS_STEPS);
    const og_status status = og_check(opened->db, &observer);
    if (status == OG_CORRUPT && damaged_files > 0)
        return cli_fail(CLI_FAILED, "%s has %zu damaged file%s", folder, damaged_files,
                        damaged_files == 1 ? "" : "s");
    CLI_TRY(from_library(status));
    return output_format("%s: ok\n", folder);
}

static cli_status run(const arguments *args) {
    return store_run(args, STORE_READ, check, NULL);
}

const command check_command = {
    .name = "check",
    .operands = "DB",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Read the whole store and report any damage",
    .details = "Reads the manifest, its copy, the logs and every page of every run. Verifies\n"
               "checksums, key order and row counts, and that the index and the filter\n"
               "find every key. Prints a line for each damaged file, and then exits with\n"
               "status 3. Changes nothing. `ogive salvage` saves what is left.\n",
    .examples = "  ogive check words.db\n",
    .run = run,
};
