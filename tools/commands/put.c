#include "command.h"
#include "input.h"
#include "slice.h"
#include "store.h"

/* A commit through the log cannot also create a space or record its spelling; a bulk load can. */
static cli_status put_in_bulk(const store *opened, og_slice key, og_slice value) {
    og_bulk *bulk;
    cli_status status = from_library(og_bulk_begin(opened->db, &bulk));
    if (status == CLI_OK)
        status = store_direct_bulk(opened, bulk);
    if (status == CLI_OK)
        status = from_library(og_bulk_put(bulk, key, value));
    if (status == CLI_OK)
        return from_library(og_bulk_commit(bulk, NULL, NULL));
    og_bulk_abort(bulk);
    return status;
}

static cli_status put_row(store *opened, void *context) {
    const og_slice *value = context;
    const char *name = opened->args->options[OPTION_SPACE];
    CLI_TRY(
        store_select_space_to_add_to(opened, name ? name : "", opened->args->keys, OG_KEYS_TEXT));
    og_buffer storage = {0};
    og_slice key;
    cli_status status = spelling_parse_key(
        opened->style, slice_of_string(opened->args->operands[1]), &storage, &key);
    if (status == CLI_OK)
        status = opened->keys_to_record != OG_KEYS_UNSET
                     ? put_in_bulk(opened, key, *value)
                     : from_library(og_put(opened->space, NULL, key, *value));
    og_buffer_free(&storage);
    return status;
}

static cli_status read_whole(input *in, og_buffer *value) {
    if (in->total_bytes > OG_MAX_VALUE_BYTES)
        return spelling_refuse_long_value();
    CLI_TRY(from_library(og_buffer_reserve(value, (size_t)in->total_bytes)));
    for (og_slice block;;) {
        CLI_TRY(input_read_block(in, &block));
        if (block.size == 0)
            return CLI_OK;
        if (value->size + block.size > OG_MAX_VALUE_BYTES)
            return spelling_refuse_long_value();
        CLI_TRY(buffer_append(value, block));
    }
}

static cli_status find_value(const arguments *args, og_buffer *storage, og_slice *value) {
    const char *path = args->options[OPTION_VALUE_FILE];
    if ((args->operand_count == 3) == (path != NULL))
        return cli_fail(CLI_USAGE, "put takes either a VALUE or --value-file FILE");
    if (!path)
        return spelling_parse_value((spelling){.raw = args->options[OPTION_RAW] != NULL},
                                    slice_of_string(args->operands[2]), storage, value);
    input in;
    cli_status status = input_open(&in, path);
    if (status == CLI_OK)
        status = read_whole(&in, storage);
    input_close(&in);
    *value = slice_of_buffer(storage);
    return status;
}

/* The value comes first, so that a slow pipe does not keep other writers out of the store. */
static cli_status run(const arguments *args) {
    og_buffer storage = {0};
    og_slice value;
    cli_status status = find_value(args, &storage, &value);
    if (status == CLI_OK)
        status = store_run(args, STORE_ADD, put_row, &value);
    og_buffer_free(&storage);
    return status;
}

const command put_command = {
    .name = "put",
    .operands = "DB KEY VALUE",
    .min_operands = 2,
    .max_operands = 3,
    .options = TAKES(VALUE_FILE) | TAKES_KEY_OPTIONS,
    .summary = "Set the value of a key",
    .details = "Creates the store and the space if need be. The row is durable when the command\n"
               "ends. --value-file takes the place of VALUE, and - is standard input.\n",
    .examples = "  ogive put fruit.db apple 'red\\tor green'\n"
                "  ogive put files.db logo --value-file logo.png\n"
                "  ogive put weather.db -- lowest -40\n",
    .run = run,
};
