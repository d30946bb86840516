#include "command.h"
#include "output.h"
#include "slice.h"
#include "space.h"
#include "store.h"

#include <jansson.h>
#include <stdlib.h>

/* The facts are gathered as JSON and both forms print that, so they cannot drift apart. */

static cli_status describe_space(store *opened, const char *name, json_t *spaces, uint64_t *total) {
    uint64_t rows;
    CLI_TRY(store_select_space(opened, name));
    CLI_TRY(space_count_rows(opened->space, &rows));
    *total += rows;
    /* A name may be any bytes, and JSON must be UTF-8. */
    char escaped[OG_MAX_SPACE_NAME_BYTES * ESCAPE_MAX_BYTES];
    size_t position = 0;
    const size_t size = escape_encode(slice_of_string(name), &position, escaped, sizeof escaped);
    json_t *space =
        json_pack("{s:s%, s:s, s:s, s:I}", "name", escaped, size, "keys",
                  spelling_name(opened->style.keys), "compression",
                  compression_name(og_space_compression(opened->space)), "rows", (json_int_t)rows);
    return json_array_append_new(spaces, space) == 0 ? CLI_OK : cli_fail_memory();
}

static cli_status describe_all_spaces(store *opened, json_t *spaces, uint64_t *total) {
    CLI_TRY(describe_space(opened, "", spaces, total));
    og_buffer names = {0};
    cli_status status = from_library(og_space_list(opened->db, &names));
    for (const char *name = NULL; status == CLI_OK && names_next(&names, &name);)
        status = describe_space(opened, name, spaces, total);
    og_buffer_free(&names);
    return status;
}

static cli_status describe(store *opened, json_t *spaces, json_t **facts) {
    const char *only = opened->args->options[OPTION_SPACE];
    uint64_t rows = 0;
    CLI_TRY(only ? describe_space(opened, only, spaces, &rows)
                 : describe_all_spaces(opened, spaces, &rows));
    og_stats stats;
    CLI_TRY(from_library(only ? og_space_stat(opened->space, &stats, sizeof stats)
                              : og_stat(opened->db, &stats, sizeof stats)));
    // clang-format off
    *facts = json_pack("{s:I, s:I, s:I, s:I, s:I, s:I, s:I, s:b, s:b, s:O}",
                       "rows", (json_int_t)rows,
                       "runs", (json_int_t)stats.runs,
                       "files", (json_int_t)stats.files,
                       "data_pages", (json_int_t)stats.data_pages,
                       "disk_bytes", (json_int_t)stats.disk_bytes,
                       "index_bytes", (json_int_t)stats.index_bytes,
                       "filter_bytes", (json_int_t)stats.filter_bytes,
                       "io_uring", stats.io_uring,
                       "direct_io", stats.direct_io,
                       "spaces", spaces);
    // clang-format on
    return *facts ? CLI_OK : cli_fail_memory();
}

static cli_status print_spaces(const json_t *spaces) {
    CLI_TRY(output_format("\n%-14s%-7s%-13s%s\n", "space", "keys", "compression", "rows"));
    for (size_t i = 0; i < json_array_size(spaces); i++) {
        const json_t *space = json_array_get(spaces, i);
        const char *name = json_string_value(json_object_get(space, "name"));
        CLI_TRY(output_format("%-13s %-7s%-13s%" JSON_INTEGER_FORMAT "\n", *name ? name : "(main)",
                              json_string_value(json_object_get(space, "keys")),
                              json_string_value(json_object_get(space, "compression")),
                              json_integer_value(json_object_get(space, "rows"))));
    }
    return CLI_OK;
}

static cli_status print_text(json_t *facts) {
    const char *name;
    json_t *fact;
    json_object_foreach(facts, name, fact) {
        if (json_is_integer(fact))
            CLI_TRY(
                output_format("%-14s%" JSON_INTEGER_FORMAT "\n", name, json_integer_value(fact)));
        else if (json_is_boolean(fact))
            CLI_TRY(output_format("%-14s%s\n", name,
                                  json_is_true(fact) ? "available" : "not available"));
    }
    return print_spaces(json_object_get(facts, "spaces"));
}

static cli_status print_json(const json_t *facts) {
    char *text = json_dumps(facts, JSON_INDENT(2));
    const cli_status status = text ? output_format("%s\n", text) : cli_fail_memory();
    free(text);
    return status;
}

static cli_status print_facts(store *opened, void *context) {
    (void)context;
    json_t *spaces = json_array();
    json_t *facts = NULL;
    cli_status status = describe(opened, spaces, &facts);
    if (status == CLI_OK)
        status = opened->args->options[OPTION_JSON] ? print_json(facts) : print_text(facts);
    json_decref(facts);
    json_decref(spaces);
    return status;
}

/* Asking for direct I/O is the only way to learn whether the file system has it. */
static cli_status run(const arguments *args) {
    return store_run(args, STORE_READ_DIRECT, print_facts, NULL);
}

const command stat_command = {
    .name = "stat",
    .operands = "DB",
    .min_operands = 1,
    .max_operands = 1,
    .options = TAKES(JSON) | TAKES(SPACE),
    .summary = "Print the store's size and list its spaces",
    .details = "The figures cover all spaces, or with --space one, without the logs and the\n"
               "manifest. rows is exact, so where keys may have been overwritten or\n"
               "deleted it reads every key. Also says whether io_uring and direct I/O are\n"
               "available; everything works without them.\n",
    .examples = "  ogive stat words.db\n"
                "  ogive stat words.db --json | jq .rows\n",
    .run = run,
};
