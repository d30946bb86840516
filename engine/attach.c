/* Adding the runs of stores that were built apart, in one commit. */
#include "engine/open.h"
#include "engine/run/run_copy.h"
#include "engine/write/commit.h"
#include "engine/write/new_runs.h"

/* Rows with no recorded spelling can be spelt as numbers only if their keys have eight bytes. */
static bool can_be_spelt(const og_tree *tree, og_key_format format) {
    if (tree->space.key_format != OG_KEYS_UNSET)
        return format == OG_KEYS_UNSET || format == tree->space.key_format;
    for (uint32_t i = 0; format == OG_KEYS_U64 && i < tree->run_count; i++) {
        const og_run *run = tree->runs[i];
        if (run->file_count > 0 && (run->first_key.size != 8 || run->last_key.size != 8))
            return false;
    }
    return true;
}

static og_status check_same_keys(const og_tree *a, const og_tree *b) {
    if (!can_be_spelt(a, b->space.key_format) || !can_be_spelt(b, a->space.key_format))
        return og_fail(OG_INVALID, "the stores spell the keys of %s%s differently",
                       *a->space.name ? "space " : "the main space", a->space.name);
    return OG_OK;
}

/* What has arrived is gathered as a version of its own, whose runs then go on top of the store's.
 */
static og_status add_arrived(void *context, og_version *draft) {
    const og_version *arrived = context;
    for (uint32_t i = 0; i < arrived->tree_count; i++) {
        const og_tree *tree = arrived->trees[i];
        const og_tree *existing = og_version_find_named(draft, tree->space.name);
        og_space_info wanted = tree->space;
        if (existing) {
            OG_TRY(check_same_keys(existing, tree));
            /* A space keeps its own compression, unless it has no rows and has asked for none. */
            if (existing->run_count > 0 || existing->space.compression != OG_COMPRESSION_NONE)
                wanted.compression = OG_COMPRESSION_UNSET;
        }
        OG_TRY(og_version_add(draft, wanted, NULL));
        for (uint32_t run = tree->run_count; run-- > 0;)
            OG_TRY(og_version_add(draft, wanted, tree->runs[run]));
    }
    return OG_OK;
}

/* Tombstones and erasures would delete the receiving store's rows, so a part must have none. */
static og_status check_part(const og_db *part, const og_view *view) {
    if (view->version->number == 1 && og_version_bytes(view->version) == 0 &&
        og_log_is_empty(&part->log))
        return og_fail(OG_INVALID, "%s: nothing was ever committed to it; was its load cut short?",
                       part->pager.folder.path);
    bool is_plain =
        view->memtable_count == 1 && og_memtable_mark(view->memtables[0]) == OG_EMPTY_MARK;
    for (uint32_t i = 0; i < view->version->tree_count; i++) {
        const og_tree *tree = view->version->trees[i];
        for (uint32_t run = 0; run < tree->run_count; run++)
            is_plain &= tree->runs[run]->tombstones == 0 && !tree->runs[run]->erasures;
    }
    return is_plain ? OG_OK
                    : og_fail(OG_INVALID,
                              "%s: it holds deletes or rows that are not yet in runs; "
                              "compact it first",
                              part->pager.folder.path);
}

static og_status bring_part(og_run_copier *work, og_db *db, const og_db *part,
                            og_version *arrived) {
    const og_view *view = atomic_load(&part->view);
    OG_TRY(check_part(part, view));
    og_run_copier_expect(work, og_version_bytes(view->version));
    for (uint32_t i = 0; i < view->version->tree_count; i++) {
        const og_tree *tree = view->version->trees[i];
        const og_tree *earlier = og_version_find_named(arrived, tree->space.name);
        if (earlier)
            OG_TRY(check_same_keys(earlier, tree));
        OG_TRY(og_version_add(arrived, tree->space, NULL));
        for (uint32_t position = tree->run_count; position-- > 0;) {
            og_run *run = NULL;
            og_version *current = og_db_version(db);
            og_status status = og_run_copy(work, tree->runs[position], &run);
            if (status == OG_OK)
                status = og_run_weigh(db, og_version_find_named(current, tree->space.name), &run);
            if (status == OG_OK)
                status = og_version_add(arrived, tree->space, run);
            og_version_unref(current);
            og_run_unref(run);
            OG_TRY(status);
        }
    }
    return OG_OK;
}

static og_status attach(og_run_copier *work, og_db *db, const char *const *dirs, size_t count,
                        og_version *arrived) {
    og_options options = OG_OPTIONS_INIT;
    options.read_only = true;
    options.memory_bytes = OG_MIN_MEMORY_BYTES;
    for (size_t i = 0; i < count; i++) {
        og_db *part = NULL;
        OG_TRY(og_open_with(db->pager.folder.ops, dirs[i], &options, &part));
        const og_status status = bring_part(work, db, part, arrived);
        (void)og_close(part);
        OG_TRY(status);
    }
    pthread_mutex_lock(&db->write_mutex);
    const og_status status =
        og_commit_change(db, (og_change){.edit = add_arrived, .context = arrived});
    pthread_mutex_unlock(&db->write_mutex);
    return status;
}

og_status og_attach(og_db *db, const char *const *dirs, size_t count, og_copy_mode mode,
                    og_progress progress, void *context) {
    OG_TRY(og_db_check_writable(db));
    OG_TRY(og_copy_mode_check(mode));
    if (count > 0 && !dirs)
        return og_fail(OG_INVALID, "og_attach() needs an array of folders' paths");
    og_run_copier work = {
        .to = &db->workshop, .mode = mode, .progress = progress, .context = context};
    og_version *arrived = NULL;
    OG_TRY(og_version_new(NULL, &arrived));
    const og_status status = attach(&work, db, dirs, count, arrived);
    og_value_set_free(&work.values);
    og_version_unref(arrived);
    return status;
}
