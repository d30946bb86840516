#include "command.h"
#include "formats/tsv.h"
#include "key_list.h"

static cli_status print_floor(const store *opened, og_cursor *cursor, og_slice wanted) {
    const og_status status = og_cursor_floor(cursor, wanted);
    if (status == OG_NOT_FOUND)
        return cli_fail(CLI_ABSENT, "no key is at or below \"%s\"", opened->args->operands[1]);
    CLI_TRY(from_library(status));
    og_slice key, value;
    CLI_TRY(from_library(og_cursor_row(cursor, &key, &value)));
    return tsv_write(opened->style, key, value);
}

static cli_status search(const store *opened, const og_slice *keys, size_t count) {
    (void)count;
    og_cursor *cursor;
    CLI_TRY(from_library(og_cursor_open(opened->space, NULL, &cursor)));
    const cli_status status = print_floor(opened, cursor, keys[0]);
    og_cursor_close(cursor);
    return status;
}

static cli_status run(const arguments *args) {
    return key_list_run(args, STORE_READ, search);
}

const command floor_command = {
    .name = "floor",
    .operands = "DB KEY",
    .min_operands = 2,
    .max_operands = 2,
    .options = TAKES_KEY_OPTIONS,
    .summary = "Print the last row whose key is at or below KEY",
    .details = "Where keys are the starts of ranges, this finds the range that holds KEY.\n"
               "Prints the row as tsv. The exit status is 1 if every key is above KEY.\n",
    .examples = "  ogive floor ip.db 134744072\n",
    .run = run,
};
