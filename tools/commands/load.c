#include "command.h"
#include "formats/format.h"
#include "output.h"
#include "progress.h"
#include "store.h"

#include <inttypes.h>

typedef struct load {
    row_format format;
    input in;
    og_bulk *bulk;
    uint64_t rows, value_bytes;
} load;

static cli_status put_row(void *context, og_slice key, og_slice value) {
    load *job = context;
    job->rows++;
    job->value_bytes += value.size;
    return from_library(og_bulk_put(job->bulk, key, value));
}

static cli_status load_rows(store *opened, void *context) {
    load *job = context;
    progress_start("Reading", PROGRESS_BYTES);
    cli_status status = store_begin_bulk(opened, &job->bulk);
    if (status == CLI_OK)
        status = job->format.read(&job->in, opened->style, (row_sink){job, put_row});
    if (status != CLI_OK) {
        og_bulk_abort(job->bulk);
        return cli_fail(status, "%s. Nothing was loaded", failure_message());
    }
    progress_start("Storing", PROGRESS_STEPS);
    return from_library(og_bulk_commit(job->bulk, progress_update, NULL));
}

static cli_status run(const arguments *args) {
    load job = {0};
    CLI_TRY(format_find(args->options[OPTION_FORMAT], &job.format));
    cli_status status = input_open(&job.in, args->operands[1]);
    if (status == CLI_OK)
        status = store_run(args, STORE_ADD, load_rows, &job);
    input_close(&job.in);
    CLI_TRY(status);
    /* A file that parts its columns with commas or spaces is also a valid list of keys. */
    const bool keys_only = job.rows > 0 && job.value_bytes == 0;
    return output_format("Loaded %" PRIu64 " row%s%s\n", job.rows, job.rows == 1 ? "" : "s",
                         keys_only ? " (keys only, no values)" : "");
}

const command load_command = {
    .name = "load",
    .operands = "DB FILE",
    .min_operands = 2,
    .max_operands = 2,
    .options = TAKES(FORMAT) | TAKES_KEY_OPTIONS,
    .summary = "Add the rows of a file, all at once or not at all",
    .details = "Creates the store and the space if need be. FILE may be of any size and order,\n"
               "and - is standard input. The last value of a repeated key wins.\n"
               "\n"
               "A line of tsv is a key, then a tab and the value; a line without a tab has an\n"
               "empty value. A bad line stops the load and leaves the store as it was.\n"
               "\n"
               "--keys u64 stores decimal numbers as 8 big-endian bytes, so that they sort as\n"
               "numbers. The space remembers its spelling, and later commands need no flag.\n",
    .examples = "  ogive load words.db /usr/share/dict/words\n"
                "  xzcat ranges.tsv.xz | ogive load ip.db - --keys u64\n",
    .run = run,
};
