#include "command.h"
#include "formats/tsv.h"
#include "range.h"
#include "slice.h"

typedef struct bound_storage {
    og_buffer from, to, prefix, prefix_end;
} bound_storage;

/* Leaves `*key` as it is if the option is not given. */
static cli_status parse_bound(const store *opened, option_id option, og_buffer *storage,
                              og_slice *key) {
    const char *text = opened->args->options[option];
    return text ? spelling_parse_key(opened->style, slice_of_string(text), storage, key) : CLI_OK;
}

static cli_status parse_range(const store *opened, bound_storage *storage, range *wanted) {
    const arguments *args = opened->args;
    *wanted = RANGE_ALL;
    wanted->reverse = args->options[OPTION_REVERSE] != NULL;
    wanted->limit = args->limit;
    CLI_TRY(parse_bound(opened, OPTION_FROM, &storage->from, &wanted->from));
    CLI_TRY(parse_bound(opened, OPTION_TO, &storage->to, &wanted->to));

    if (args->options[OPTION_PREFIX] && opened->style.keys == OG_KEYS_U64)
        return cli_fail(CLI_USAGE, "u64 keys are numbers and have no prefix; use --from and --to");
    og_slice prefix = {0}, prefix_end;
    CLI_TRY(parse_bound(opened, OPTION_PREFIX, &storage->prefix, &prefix));
    CLI_TRY(from_library(og_prefix_end(prefix, &storage->prefix_end, &prefix_end)));
    if (slice_less(wanted->from, prefix))
        wanted->from = prefix;
    if (slice_less(prefix_end, wanted->to))
        wanted->to = prefix_end;
    return CLI_OK;
}

static cli_status scan(store *opened, void *context) {
    (void)context;
    bound_storage storage = {0};
    range wanted;
    cli_status status = parse_range(opened, &storage, &wanted);
    if (status == CLI_OK)
        status = range_print(opened, wanted, tsv_write);
    og_buffer_free(&storage.from);
    og_buffer_free(&storage.to);
    og_buffer_free(&storage.prefix);
    og_buffer_free(&storage.prefix_end);
    return status;
}

static cli_status run(const arguments *args) {
    return store_run(args, STORE_READ, scan, NULL);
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
