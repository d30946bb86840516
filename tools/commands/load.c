#include "command.h"
#include "loader.h"
#include "merging.h"
#include "output.h"
#include "progress.h"

#include <inttypes.h>

typedef struct load {
    row_format format;
    input in;
    load_totals totals;
} load;

static cli_status load_rows(store *opened, void *context) {
    load *job = context;
    if (!opened->args->options[OPTION_FORMAT]) {
        progress_start("Reading", PROGRESS_BYTES);
        CLI_TRY(format_detect(&job->in, opened->args->options[OPTION_RAW] != NULL, &job->format));
    }
    CLI_TRY(loader_run(opened, &job->format, &job->in, &job->totals));
    merging_settle(opened->db);
    return CLI_OK;
}

static cli_status print_summary(load_totals totals) {
    CLI_TRY(output_format("Loaded %" PRIu64 " row%s", totals.rows, totals.rows == 1 ? "" : "s"));
    if (totals.named_spaces > 0)
        CLI_TRY(output_format(", with %" PRIu64 " named space%s", totals.named_spaces,
                              totals.named_spaces == 1 ? "" : "s"));
    /* A file that parts its columns with commas or spaces is also a valid list of keys. */
    const bool keys_only = totals.rows > 0 && totals.value_bytes == 0;
    return output_format("%s\n", keys_only ? " (keys only, no values)" : "");
}

static cli_status run(const arguments *args) {
    load job = {0};
    const char *named = args->options[OPTION_FORMAT];
    CLI_TRY(format_find(named, &job.format));
    cli_status status = !named || job.format.has_databases
                            ? input_open_file_or_folder(&job.in, args->operands[1])
                            : input_open(&job.in, args->operands[1]);
    if (status == CLI_OK)
        status = store_run(args, STORE_ADD, load_rows, &job);
    input_close(&job.in);
    CLI_TRY(status);
    return print_summary(job.totals);
}

const command load_command = {
    .name = "load",
    .operands = "DB FILE",
    .min_operands = 2,
    .max_operands = 2,
    .options = TAKES(FORMAT) | TAKES(COMPRESS) | TAKES_KEY_OPTIONS,
    .summary = "Add the rows of a file, all at once or not at all",
    .details = "Creates the store and the space if need be. FILE may be of any size and order,\n"
               "and - is standard input. The last value of a repeated key wins.\n"
               "\n"
               "FILE is known by its content: tsv; mdb, which is an LMDB folder or file or the\n"
               "text of mdb_dump, whose named databases become spaces; ldb, from RocksDB's\n"
               "`ldb dump --hex`; or sosd, a file of sorted numbers.\n"
               "\n"
               "A line of tsv is a key, then a tab and the value; a line without a tab has an\n"
               "empty value. A bad line stops the load and leaves the store as it was.\n"
               "\n"
               "--keys u64 stores decimal numbers as 8 big-endian bytes, so that they sort as\n"
               "numbers. The space remembers its spelling, and later commands need no flag.\n",
    .examples = "  ogive load words.db /usr/share/dict/words\n"
                "  xzcat ranges.tsv.xz | ogive load ip.db - --keys u64\n"
                "  ogive load app.db lmdb-folder\n"
                "  ldb --db=rocks dump --hex | ogive load app.db -\n",
    .run = run,
};
