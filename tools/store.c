#include "store.h"

#include "slice.h"
#include "space.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Enough to read ahead. Reusing these pages is quicker than having the system supply new ones. */
#define ONE_PASS_MEMORY_BYTES ((size_t)32 << 20)

/* What opening added to the file system, and so what a failure takes away. */
typedef struct creation {
    bool store, folder;
} creation;

/* Another process may create the store and write to it between our two attempts to open it. */
static bool is_untouched(og_db *db) {
    og_stats stats;
    og_buffer names = {0};
    const bool untouched = og_stat(db, &stats, sizeof stats) == OG_OK && stats.rows == 0 &&
                           og_space_list(db, &names) == OG_OK && names.size == 0;
    og_buffer_free(&names);
    return untouched;
}

static cli_status open_db(store *opened, store_access mode, creation *created) {
    const char *folder = opened->args->operands[0];
    if (!*folder)
        return cli_fail(CLI_USAGE, "DB is empty; it must name the store's folder");
    og_options options = OG_OPTIONS_INIT;
    options.memory_bytes = opened->args->memory_bytes;
    if (options.memory_bytes == 0 && mode == STORE_READ_ONCE)
        options.memory_bytes = ONE_PASS_MEMORY_BYTES;
    options.read_only = mode != STORE_CHANGE && mode != STORE_ADD;
    options.direct_io = mode == STORE_READ_DIRECT;
    options.must_exist = true;
    const og_status status = og_open(folder, &options, &opened->db);
    if (status != OG_NOT_FOUND || mode != STORE_ADD)
        return from_library(status);

    created->folder = access(folder, F_OK) != 0;
    options.must_exist = false;
    CLI_TRY(from_library(og_open(folder, &options, &opened->db)));
    created->store = is_untouched(opened->db);
    return CLI_OK;
}

/* The failure that led here is the one to report; at worst an empty store stays. */
static void remove_created(const char *folder, creation created) {
    if (created.folder) {
        (void)og_destroy(folder);
        return;
    }
    /* og_destroy() spares a folder that holds another file. Making the folder again instead would
     * lose its owner and mode, and strand any shell that is in it. */
    char keeper[PATH_MAX];
    (void)snprintf(keeper, sizeof keeper, "%s/keep-XXXXXX", folder);
    const int descriptor = mkstemp(keeper);
    if (descriptor < 0)
        return;
    (void)og_destroy(folder);
    (void)close(descriptor);
    (void)unlink(keeper);
}

static og_status find_space(store *opened, const char *name, og_key_format asked) {
    opened->space_name = name;
    opened->space = og_main_space(opened->db);
    const og_status status = *name ? og_space_open(opened->db, name, &opened->space) : OG_OK;
    const arguments *args = opened->args;
    const og_key_format own = opened->space ? og_space_key_format(opened->space) : OG_KEYS_UNSET;
    opened->style = (spelling){.keys = asked != OG_KEYS_UNSET ? asked : own,
                               .raw = args->options[OPTION_RAW] != NULL};
    return status;
}

cli_status store_select_space(store *opened, const char *name) {
    const og_status status = find_space(opened, name, opened->args->keys);
    if (status == OG_NOT_FOUND)
        return cli_fail(CLI_USAGE, "%s has no space \"%s\"; `ogive stat` lists its spaces",
                        opened->args->operands[0], name);
    return from_library(status);
}

/* S2 */
static cli_status check_spelling(const store *opened) {
    const og_key_format own = og_space_key_format(opened->space);
    if (own == OG_KEYS_UNSET || own == opened->style.keys)
        return CLI_OK;
    const char *name = opened->space_name;
    return cli_fail(CLI_USAGE,
                    "%s: %s%s spells its keys as %s, not %s; %sname another "
                    "space with --space",
                    opened->args->operands[0], *name ? "space " : "the main space",
                    *name ? escape_quote(slice_of_string(name)).text : "", spelling_name(own),
                    spelling_name(opened->style.keys),
                    opened->args->keys != OG_KEYS_UNSET ? "leave out --keys, or " : "");
}

cli_status store_select_space_to_add_to(store *opened, const char *name, og_key_format asked,
                                        og_key_format fallback) {
    const og_status status = find_space(opened, name, asked);
    opened->keys_to_record = OG_KEYS_UNSET;
    if (status != OG_NOT_FOUND) {
        CLI_TRY(from_library(status));
        if (og_space_key_format(opened->space) != OG_KEYS_UNSET)
            return check_spelling(opened);
        bool empty;
        CLI_TRY(space_is_empty(opened->space, &empty));
        /* A program wrote these keys, so only --keys can say how they are spelt. */
        if (!empty) {
            opened->keys_to_record = asked;
            return space_check_edge_keys(opened->space, asked);
        }
    }
    opened->keys_to_record = asked != OG_KEYS_UNSET ? asked : fallback;
    return CLI_OK;
}

static cli_status select_named_space(store *opened, store_access mode) {
    const char *given = opened->args->options[OPTION_SPACE];
    if (mode == STORE_ADD)
        return CLI_OK;
    CLI_TRY(store_select_space(opened, given ? given : ""));
    return mode == STORE_CHANGE ? check_spelling(opened) : CLI_OK;
}

cli_status store_run(const arguments *args, store_access access, store_action action,
                     void *context) {
    store opened = {.args = args};
    creation created = {0};
    CLI_TRY(open_db(&opened, access, &created));
    cli_status status = select_named_space(&opened, access);
    if (status == CLI_OK)
        status = action(&opened, context);
    const og_status closed = og_close(opened.db);
    if (status == CLI_OK)
        return from_library(closed);
    if (created.store)
        remove_created(args->operands[0], created);
    return status;
}

cli_status store_direct_bulk(const store *opened, og_bulk *bulk) {
    og_space_options options = OG_SPACE_OPTIONS_INIT;
    options.key_format = opened->keys_to_record;
    options.compression = opened->args->compression;
    return from_library(og_bulk_space(bulk, opened->space_name, &options));
}
