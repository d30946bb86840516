#include "loader.h"

#include "progress.h"
#include "slice.h"

#include <endian.h>

typedef struct loader {
    store *opened;
    const row_format *format;
    og_bulk *bulk;
    load_totals totals;
    bool has_space;    /* the next row has a space to go to */
    bool had_space;    /* some space has been chosen */
    bool integer_keys; /* of the current database */
} loader;

static cli_status choose_space(loader *job, const char *database_name) {
    store *opened = job->opened;
    const char *given = opened->args->options[OPTION_SPACE];
    if (given && job->had_space)
        return cli_fail(CLI_USAGE, "--space takes one database, and here is a second; leave it "
                                   "out, or choose one with `mdb_dump -s NAME`");
    const og_key_format asked =
        opened->args->keys != OG_KEYS_UNSET ? opened->args->keys : job->format->implied_keys;
    CLI_TRY(store_select_space_to_add_to(opened, given ? given : database_name, asked,
                                         job->format->spells_keys ? OG_KEYS_TEXT : OG_KEYS_UNSET));
    job->has_space = job->had_space = true;
    job->totals.named_spaces += !given && *database_name;
    return store_direct_bulk(opened, job->bulk);
}

/* Every LMDB file has a main database, so that one counts only from its first row. */
static cli_status begin_database(void *context, database source) {
    loader *job = context;
    job->integer_keys = source.integer_keys;
    job->has_space = false;
    return *source.name ? choose_space(job, source.name) : CLI_OK;
}

/* Where keys come as bytes, nothing else keeps a space of numbers from keys that are none. */
static cli_status fit_to_u64(const loader *job, uint64_t *storage, og_slice *key) {
    uint32_t narrow;
    if (job->integer_keys && key->size == sizeof narrow) {
        memcpy(&narrow, key->data, sizeof narrow);
        *storage = htobe64(narrow);
    } else if (job->integer_keys && key->size == sizeof *storage) {
        memcpy(storage, key->data, sizeof *storage);
        *storage = htobe64(*storage);
    } else {
        return spelling_check_key(OG_KEYS_U64, *key);
    }
    *key = og_slice_of(storage, sizeof *storage);
    return CLI_OK;
}

static cli_status put_row(void *context, og_slice key, og_slice value) {
    loader *job = context;
    if (!job->has_space)
        CLI_TRY(choose_space(job, ""));
    uint64_t number;
    if (job->opened->style.keys == OG_KEYS_U64)
        CLI_TRY(fit_to_u64(job, &number, &key));
    job->totals.rows++;
    job->totals.value_bytes += value.size;
    return from_library(og_bulk_put(job->bulk, key, value));
}

static cli_status read_rows(loader *job, input *in) {
    CLI_TRY(from_library(og_bulk_begin(job->opened->db, &job->bulk)));
    if (!job->format->has_databases)
        CLI_TRY(choose_space(job, ""));
    CLI_TRY(job->format->read(in, job->opened->style, (row_sink){job, put_row, begin_database}));
    return job->had_space ? CLI_OK : choose_space(job, "");
}

cli_status loader_run(store *opened, const row_format *format, input *in, load_totals *totals) {
    loader job = {.opened = opened, .format = format};
    progress_start("Reading", PROGRESS_BYTES);
    const cli_status status = read_rows(&job, in);
    if (status != CLI_OK) {
        og_bulk_abort(job.bulk);
        return cli_fail(status, "%s. Nothing was loaded", failure_message());
    }
    *totals = job.totals;
    progress_start("Storing", PROGRESS_STEPS);
    return from_library(og_bulk_commit(job.bulk, progress_update, NULL));
}
