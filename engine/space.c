#include "engine/space.h"

#include "engine/options.h"
#include "engine/write/commit.h"

#include <stdlib.h>

og_space *og_main_space(og_db *db) {
    return db ? &db->main_space : NULL;
}

og_status og_space_request_check(const char *name, const og_space_options *options,
                                 og_space_info *wanted) {
    og_space_options known;
    OG_TRY(og_options_copy(&known, sizeof known, options));
    *wanted = (og_space_info){
        .key_format = known.key_format, .compression = known.compression, .name = name};
    if (!name)
        return og_fail(OG_INVALID, "a space's name is NULL; the main space's is \"\"");
    if (strnlen(name, OG_MAX_SPACE_NAME_BYTES + 1) > OG_MAX_SPACE_NAME_BYTES)
        return og_fail(OG_TOO_BIG, "a space's name is over the limit of %d bytes",
                       OG_MAX_SPACE_NAME_BYTES);
    if ((unsigned)known.key_format > OG_KEYS_HEX)
        return og_fail(OG_INVALID, "unknown key format %u", (unsigned)known.key_format);
    if ((unsigned)known.compression > OG_COMPRESSION_LZ4)
        return og_fail(OG_INVALID, "unknown compression %u", (unsigned)known.compression);
    return OG_OK;
}

static og_status handle_for(og_db *db, uint32_t id, og_space **space) {
    pthread_mutex_lock(&db->mutex);
    og_space *handle = &db->main_space;
    while (handle && handle->id != id)
        handle = handle->next;
    if (!handle && (handle = calloc(1, sizeof *handle))) {
        handle->db = db;
        handle->id = id;
        handle->next = db->main_space.next;
        db->main_space.next = handle;
    }
    pthread_mutex_unlock(&db->mutex);
    *space = handle;
    return handle ? OG_OK : og_fail_memory();
}

void og_spaces_free(og_db *db) {
    while (db->main_space.next) {
        og_space *space = db->main_space.next;
        db->main_space.next = space->next;
        free(space);
    }
}

static bool has_options(og_space_info space, og_space_info wanted) {
    const og_space_info changed = og_space_with_options(space, wanted);
    return changed.key_format == space.key_format && changed.compression == space.compression;
}

/* Finds a space, provided that it has the options wanted. */
static og_status find(og_db *db, og_space_info wanted, og_space **space) {
    og_version *version = og_db_version(db);
    const og_tree *tree = og_version_find_named(version, wanted.name);
    const og_status status =
        tree && has_options(tree->space, wanted)
            ? handle_for(db, tree->space.id, space)
            : og_fail(OG_NOT_FOUND, "%s: no space named '%s'", db->pager.folder.path, wanted.name);
    og_version_unref(version);
    return status;
}

static og_status check_call(const og_db *db, const char *name, const og_space_options *options,
                            og_space_info *wanted, og_space **space) {
    if (!space)
        return og_fail(OG_INVALID, "there is nowhere to put the space's handle");
    *space = NULL;
    OG_TRY(og_db_check(db));
    return og_space_request_check(name, options, wanted);
}

og_status og_space_open(og_db *db, const char *name, og_space **space) {
    og_space_info wanted;
    OG_TRY(check_call(db, name, NULL, &wanted, space));
    return find(db, wanted, space);
}

/* It must not outlive a power cut that earlier commits do not: they may have moved its rows. */
static og_status change_spaces(og_db *db, og_change change) {
    pthread_mutex_lock(&db->write_mutex);
    og_status status = og_db_repair_logs(db);
    if (status == OG_OK)
        status = og_sync_logs(db);
    if (status == OG_OK)
        status = og_install_borrowing(db, change);
    pthread_mutex_unlock(&db->write_mutex);
    return status;
}

typedef struct space_request {
    og_db *db;
    og_space_info wanted;
    og_space *handle; /* made first, since nothing may fail once the space is durable */
} space_request;

static og_status add_space(void *context, og_version *draft) {
    space_request *request = context;
    OG_TRY(og_version_add(draft, request->wanted, NULL));
    return handle_for(request->db, og_version_find_named(draft, request->wanted.name)->space.id,
                      &request->handle);
}

og_status og_space_create(og_db *db, const char *name, const og_space_options *options,
                          og_space **space) {
    og_space_info wanted;
    OG_TRY(check_call(db, name, options, &wanted, space));
    const og_status status = find(db, wanted, space);
    if (status != OG_NOT_FOUND)
        return status;
    space_request request = {db, wanted, NULL};
    OG_TRY(change_spaces(db, (og_change){.edit = add_space, .context = &request}));
    *space = request.handle;
    return OG_OK;
}

static og_status drop_space(void *context, og_version *draft) {
    const og_space *space = context;
    if (!og_version_find(draft, space->id))
        return og_fail(OG_INVALID, "the space has been dropped");
    og_version_drop(draft, space->id);
    return OG_OK;
}

og_status og_space_drop(og_space *space) {
    OG_TRY(og_space_check(space));
    og_db *db = space->db;
    OG_TRY(og_db_check_writable(db));
    if (space->id == OG_MAIN_SPACE)
        return og_fail(OG_INVALID, "the main space cannot be dropped; empty it with "
                                   "og_delete_range()");
    return change_spaces(db, (og_change){.edit = drop_space, .context = space, .is_commit = true});
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

og_status og_space_list(og_db *db, og_buffer *names) {
    OG_TRY(og_db_check(db));
    if (!names)
        return og_fail(OG_INVALID, "og_space_list() needs a buffer for the names");
    names->size = 0;
    og_version *version = og_db_version(db);
    const size_t count = version->tree_count;
    const char **sorted = calloc(count, sizeof *sorted);
    og_status status = sorted ? OG_OK : og_fail_memory();
    for (size_t i = 0; sorted && i < count; i++)
        sorted[i] = version->trees[i]->space.name;
    if (sorted)
        qsort(sorted, count, sizeof *sorted, compare_names);
    for (size_t i = 1; status == OG_OK && i < count; i++) /* the main space's sorts first */
        status = og_buffer_append(names, og_slice_of(sorted[i], strlen(sorted[i]) + 1));
    free(sorted);
    og_version_unref(version);
    return status;
}

/* Unset for a handle that is no use. The name is left out, since it goes with the version. */
static og_space_info options_of(og_space *space) {
    og_space_info options = {0};
    if (og_space_check(space) != OG_OK)
        return options;
    og_version *version = og_db_version(space->db);
    const og_tree *tree = og_version_find(version, space->id);
    if (tree)
        options = og_space_with_options(options, tree->space);
    og_version_unref(version);
    return options;
}

og_key_format og_space_key_format(og_space *space) {
    return options_of(space).key_format;
}

og_compression og_space_compression(og_space *space) {
    return options_of(space).compression;
}
