#include "command.h"
#include "output.h"
#include "progress.h"
#include "slice.h"
#include "spelling.h"

/* A program may have put a key of another size in a space of numbers. */
static void print_key(og_key_format keys, og_slice key) {
    const bool fits = spelling_check_key(keys, key) == CLI_OK;
    const spelling style = {.keys = fits ? keys : OG_KEYS_HEX};
    const char *quote = spelling_is_text(style) ? "\"" : "";
    (void)output_format("%s%s", quote, fits ? "" : "0x");
    (void)spelling_print_key(style, key);
    (void)output_format("%s", quote);
}

static void print_range(const og_loss *loss) {
    const bool has_end = loss->to.size != OG_END.size;
    const bool is_one_key = has_end && !slice_less(loss->from, loss->to);
    if (loss->from.size == 0 && loss->includes_from && !is_one_key) {
        (void)output_format("all keys");
    } else {
        (void)output_format("%s ", is_one_key            ? "key"
                                   : loss->includes_from ? "keys from"
                                                         : "keys above");
        print_key(loss->key_format, loss->from);
    }
    if (has_end && !is_one_key) {
        (void)output_format(" %s ", loss->includes_to ? "through" : "below");
        print_key(loss->key_format, loss->to);
    }
}

/* Shown at once, since the rest may take hours. The last flush reports a failure. */
static void print_loss(void *context, const og_loss *loss) {
    (void)context;
    progress_erase();
    if (loss->space && *loss->space) {
        (void)output_format("space ");
        print_key(OG_KEYS_TEXT, slice_of_string(loss->space));
    } else {
        (void)output_format("%s", loss->space ? "the main space" : "every space");
    }
    (void)output_byte('\t');
    print_range(loss);
    (void)output_format("\t%s\n", loss->message);
    (void)output_flush();
}

static cli_status run(const arguments *args) {
    const char *folder = args->operands[0], *dest = args->operands[1];
    if (!*folder || !*dest)
        return cli_fail(CLI_USAGE, "%s is empty; it must name a folder", *folder ? "DEST" : "DB");
    og_options options = OG_OPTIONS_INIT;
    options.memory_bytes = args->memory_bytes;
    const og_salvage_observer observer = {NULL, progress_update, print_loss};
    progress_start("Salvaging", PROGRESS_STEPS);
    CLI_TRY(from_library(og_salvage(folder, dest, &options, &observer)));
    return output_format("%s: nothing is lost; all its rows are now in %s\n", folder, dest);
}

const command salvage_command = {
    .name = "salvage",
    .operands = "DB DEST",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Copy all that is readable of a damaged store",
    .details = "Writes a new store in DEST, which must be absent or empty, and changes nothing\n"
               "in DB. Prints a line for each loss: the space, the keys and the cause. Those\n"
               "keys may be missing, have an older value, or be back after a delete; all others\n"
               "are exact. Files that no manifest accounts for become spaces named\n"
               "lost+found/...\n"
               "\n"
               "Exits with status 0 if nothing is lost. After losses the status is 3, and DEST\n"
               "is complete; any other failure leaves no DEST.\n",
    .examples = "  ogive salvage app.db saved.db > losses.txt\n",
    .run = run,
};
