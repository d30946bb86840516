#include "command.h"
#include "formats/tsv.h"
#include "range_options.h"

static cli_status scan(const store *opened, range wanted) {
    uint64_t rows;
    return range_print(opened, wanted, tsv_write, &rows);
}

static cli_status run(const arguments *args) {
    return range_options_run(args, STORE_READ_ONCE, scan);
}

const command scan_command = {
    .name = "scan",
    .operands = "DB",
    .min_operands = 1,
    .max_operands = 1,
    .options =
        TAKES(FROM) | TAKES(TO) | TAKES(PREFIX) | TAKES(REVERSE) | TAKES(LIMIT) | TAKES_KEY_OPTIONS,
    .summary = "Print rows in key order",
    .details = "Prints tsv; a row with an empty value is its key alone. The range includes\n"
               "--from and excludes --to in either direction, and --prefix narrows it further.\n",
    .examples = "  ogive scan words.db --prefix zyg\n"
                "  ogive scan ip.db --from 16777216 --to 33554432\n"
                "  ogive scan events.db --reverse --limit 10\n",
    .run = run,
};
