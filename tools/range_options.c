#include "range_options.h"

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

static cli_status parse_and_act(store *opened, void *context) {
    const range_action *action = context;
    bound_storage storage = {0};
    range wanted;
    cli_status status = parse_range(opened, &storage, &wanted);
    if (status == CLI_OK)
        status = (*action)(opened, wanted);
    og_buffer_free(&storage.from);
    og_buffer_free(&storage.to);
    og_buffer_free(&storage.prefix);
    og_buffer_free(&storage.prefix_end);
    return status;
}

cli_status range_options_run(const arguments *args, store_access access, range_action action) {
    return store_run(args, access, parse_and_act, &action);
}
