#include "command.h"
#include "key_list.h"
#include "output.h"
#include "slice.h"

/* Enough to keep a disk's queue full, and a bound on the values held at once. Batches agree with
 * each other because a read-only handle sees one version. */
#define BATCH_KEYS 256

typedef struct lookup {
    og_buffer values[BATCH_KEYS];
    og_status statuses[BATCH_KEYS];
    size_t absent_count, first_absent;
} lookup;

static cli_status print_batch(const store *opened, const og_slice *keys, size_t start, size_t count,
                              lookup *found) {
    CLI_TRY(from_library(
        og_get_many(opened->space, NULL, keys + start, count, found->values, found->statuses)));
    for (size_t i = 0; i < count; i++) {
        if (found->statuses[i] == OG_OK)
            CLI_TRY(spelling_print_value(opened->style, slice_of_buffer(&found->values[i])));
        else if (found->absent_count++ == 0)
            found->first_absent = start + i;
        if (!opened->style.raw)
            CLI_TRY(output_byte('\n'));
    }
    return CLI_OK;
}

static cli_status print_values(const store *opened, const og_slice *keys, size_t count) {
    lookup found = {0};
    cli_status status = CLI_OK;
    for (size_t start = 0; status == CLI_OK && start < count; start += BATCH_KEYS)
        status = print_batch(opened, keys, start,
                             count - start < BATCH_KEYS ? count - start : BATCH_KEYS, &found);
    for (size_t i = 0; i < BATCH_KEYS; i++)
        og_buffer_free(&found.values[i]);
    if (status != CLI_OK || found.absent_count == 0)
        return status;
    const char *first = opened->args->operands[1 + found.first_absent];
    if (found.absent_count == 1)
        return cli_fail(CLI_ABSENT, "key \"%s\" is absent", first);
    return cli_fail(CLI_ABSENT, "key \"%s\" and %zu more are absent", first,
                    found.absent_count - 1);
}

static cli_status run(const arguments *args) {
    if (args->options[OPTION_RAW] && args->operand_count > 2)
        return cli_fail(CLI_USAGE, "get --raw takes one key, since nothing would part the values");
    return key_list_run(args, STORE_READ, print_values);
}

const command get_command = {
    .name = "get",
    .operands = "DB KEY...",
    .min_operands = 2,
    .max_operands = SIZE_MAX,
    .options = TAKES_KEY_OPTIONS,
    .summary = "Print the value of each key",
    .details = "Prints one escaped value a line. An absent key gives a blank line and exit\n"
               "status 1. With --raw, writes the exact bytes of one value and no newline.\n",
    .examples = "  ogive get fruit.db apple cherry\n"
                "  ogive get files.db logo --raw > logo.png\n"
                "  ogive get flags.db -- -v\n",
    .run = run,
};
