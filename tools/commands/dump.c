#include "command.h"
#include "mdb_export.h"
#include "range.h"
#include "space.h"

#include <string.h>

/* A dump that silently left out a space would pass for a copy of the store. The main space counts
 * only if it has rows, since every store has one. */
static cli_status select_only_space(store *opened, og_buffer *names) {
    CLI_TRY(from_library(og_space_list(opened->db, names)));
    if (names->size == 0)
        return CLI_OK;
    bool main_is_empty;
    CLI_TRY(space_is_empty(og_main_space(opened->db), &main_is_empty));
    if (main_is_empty && strlen(names->data) + 1 == names->size)
        return store_select_space(opened, names->data);
    return cli_fail(CLI_USAGE,
                    "%s has several spaces; choose one with --space NAME, or the main one with "
                    "--space ''. `ogive stat` lists them, and --format mdb writes them all",
                    opened->args->operands[0]);
}

static cli_status dump(store *opened, void *context) {
    const row_format *format = context;
    if (format->has_databases)
        return mdb_export(opened);
    og_buffer names = {0};
    uint64_t rows = 0;
    cli_status status =
        opened->args->options[OPTION_SPACE] ? CLI_OK : select_only_space(opened, &names);
    if (status == CLI_OK)
        status = range_print(opened, RANGE_ALL, format->write, &rows);
    if (status == CLI_OK && format->write_end)
        status = format->write_end(rows);
    og_buffer_free(&names);
    return status;
}

static cli_status run(const arguments *args) {
    row_format format;
    CLI_TRY(format_find(args->options[OPTION_FORMAT], &format));
    if (!format.write)
        return cli_fail(CLI_USAGE, "dump writes tsv, mdb or ldb; %s holds no values", format.name);
    return store_run(args, STORE_READ_ONCE, dump, &format);
}

const command dump_command = {
    .name = "dump",
    .operands = "DB",
    .min_operands = 1,
    .max_operands = 1,
    .options = TAKES(FORMAT) | TAKES(KEYS) | TAKES(SPACE),
    .summary = "Print every row, in a form that load reads back exactly",
    .details = "tsv is the default. mdb is for LMDB's mdb_load, and holds all spaces. ldb is for\n"
               "RocksDB's `ldb load --hex`. tsv and ldb hold one space, so a store with several\n"
               "needs --space. No format says how its keys are spelt, so give load the --keys\n"
               "that `ogive stat` shows.\n",
    .examples =
        "  ogive dump words.db > words.tsv\n"
        "  ogive dump ip.db | ogive load copy.db - --keys u64\n"
        "  ogive dump app.db --format mdb | mdb_load lmdb-folder\n"
        "  ogive dump app.db --format ldb | ldb --db=rocks --create_if_missing load --hex\n",
    .run = run,
};
