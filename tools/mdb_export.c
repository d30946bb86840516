/* Takes two passes, because the first header must give the size of everything, and because mdb_load
 * would keep the start of a dump that was refused halfway. Both see the handle's one version. */
#include "mdb_export.h"

#include "formats/mdb.h"
#include "range.h"
#include "slice.h"
#include "space.h"

#include <inttypes.h>

#define LMDB_MAX_KEY_BYTES 511

/* A row has a header, and may sit alone in a page under half-empty branches. LMDB's file grows only
 * as far as it is used, so too large a map costs nothing. */
#define ROW_HEADER_BYTES 16
#define MAP_BYTES_PER_ROW_BYTE 8
#define MIB (UINT64_C(1) << 20)
#define SPARE_MAP_BYTES (16 * MIB)

typedef struct survey {
    store *opened;
    uint64_t map_bytes;
    uint64_t unfit_keys;
    quotation first_unfit_key, its_space;
} survey;

typedef cli_status (*space_action)(survey *found);

static cli_status measure_row(void *context, og_slice key, og_slice value) {
    survey *found = context;
    found->map_bytes += MAP_BYTES_PER_ROW_BYTE * (ROW_HEADER_BYTES + key.size + value.size);
    if ((key.size == 0 || key.size > LMDB_MAX_KEY_BYTES) && found->unfit_keys++ == 0) {
        found->first_unfit_key = escape_quote(key);
        found->its_space = escape_quote(slice_of_string(found->opened->space_name));
    }
    return CLI_OK;
}

/* LMDB keeps a named database as a row of the main one. */
static cli_status warn_of_name_clash(const store *opened, og_slice name) {
    og_buffer value = {0};
    const og_status status = og_get(og_main_space(opened->db), NULL, name, &value);
    og_buffer_free(&value);
    if (status == OG_OK)
        cli_warn("mdb_load will refuse this dump: %s is both a space and a key of the main space",
                 escape_quote(name).text);
    return status == OG_NOT_FOUND ? CLI_OK : from_library(status);
}

static cli_status measure_space(survey *found) {
    const store *opened = found->opened;
    const og_slice name = slice_of_string(opened->space_name);
    if (slice_contains(name, '\n') || slice_without_return(name).size < name.size)
        return cli_fail(CLI_USAGE,
                        "the name of space %s holds a line end, which mdb text cannot spell; dump "
                        "that space in another format",
                        escape_quote(name).text);
    if (name.size > 0 && !opened->args->options[OPTION_SPACE])
        CLI_TRY(warn_of_name_clash(opened, name));
    found->map_bytes += MIB;
    return range_visit(opened, RANGE_ALL, "Measuring", measure_row, found);
}

static cli_status print_space(survey *found) {
    uint64_t rows;
    CLI_TRY(mdb_write_header(found->opened->space_name, found->map_bytes / MIB * MIB));
    CLI_TRY(range_print(found->opened, RANGE_ALL, mdb_write, &rows));
    return mdb_write_footer();
}

static cli_status each_space(survey *found, const og_buffer *names, space_action action) {
    store *opened = found->opened;
    if (opened->args->options[OPTION_SPACE])
        return action(found);
    bool main_is_empty;
    CLI_TRY(store_select_space(opened, ""));
    CLI_TRY(space_is_empty(opened->space, &main_is_empty));
    if (!main_is_empty || names->size == 0)
        CLI_TRY(action(found));
    for (const char *name = NULL; names_next(names, &name);) {
        CLI_TRY(store_select_space(opened, name));
        CLI_TRY(action(found));
    }
    return CLI_OK;
}

static cli_status measure_and_print(store *opened, og_buffer *names) {
    survey found = {.opened = opened, .map_bytes = SPARE_MAP_BYTES};
    CLI_TRY(from_library(og_space_list(opened->db, names)));
    CLI_TRY(each_space(&found, names, measure_space));
    /* Only a warning, since `ogive load` takes the dump all the same. */
    if (found.unfit_keys > 0)
        cli_warn("mdb_load will refuse this dump: LMDB takes keys of 1 to %d bytes, which rules "
                 "out %" PRIu64 ", the first being %s in space %s",
                 LMDB_MAX_KEY_BYTES, found.unfit_keys, found.first_unfit_key.text,
                 found.its_space.text);
    return each_space(&found, names, print_space);
}

cli_status mdb_export(store *opened) {
    og_buffer names = {0};
    const cli_status status = measure_and_print(opened, &names);
    og_buffer_free(&names);
    return status;
}
