/* A salvage takes stock of the old store, turns its logs into runs, and merges each space's runs
 * into the new store. It opens no handle, so nothing that og_open() refuses stands in its way. */
#include "engine/salvage/salvage.h"

#include "engine/new_store.h"
#include "engine/options.h"
#include "engine/salvage/log_rescue.h"
#include "engine/salvage/space_rescue.h"
#include "engine/store_folder.h"

#include <inttypes.h>

/* It only streams, so more would not make it faster. */
#define DEFAULT_MEMORY_BYTES (64 * OG_MIB)
#define MAX_MEMORY_BYTES (256 * OG_MIB)

typedef struct salvage {
    og_pager pager; /* of the old store */
    og_store_lock lock;
    og_inventory inventory;
    og_losses losses;
} salvage;

static og_status copy_spaces(salvage *work, og_workshop *workshop, og_version *draft) {
    const og_version *version = work->inventory.version;
    og_losses *losses = &work->losses;
    losses->total_bytes = og_version_bytes(version);
    for (uint32_t i = 0; i < version->tree_count; i++) {
        const og_tree *tree = version->trees[i];
        const uint64_t end_bytes = losses->done_bytes + tree->bytes;
        og_run *run = NULL;
        OG_TRY(og_space_rescue(tree, workshop, losses, &run));
        const og_status status = og_version_add(draft, tree->space, run);
        og_run_unref(run);
        OG_TRY(status);
        og_losses_advance(losses, end_bytes - og_min(losses->done_bytes, end_bytes));
    }
    return OG_OK;
}

static og_status fill(void *context, og_workshop *workshop, og_version *draft) {
    salvage *work = context;
    og_status status = og_inventory_add_strays(&work->inventory, &work->pager, &work->losses);
    if (status == OG_OK)
        status = og_logs_rescue(&work->inventory, &work->pager, workshop, &work->losses);
    if (status == OG_OK)
        status = copy_spaces(work, workshop, draft);
    /* The logs' runs lie in the workshop's folder. */
    og_version_unref(work->inventory.version);
    work->inventory.version = NULL;
    return status;
}

static og_status carry_out(salvage *work, const char *dest) {
    og_folder *folder = &work->pager.folder;
    const og_status found = og_store_identify(folder);
    if (found != OG_OK && found != OG_CORRUPT && found != OG_IO)
        return found;
    OG_TRY(og_store_lock_against_writers(&work->lock, folder));
    OG_TRY(og_inventory_take(&work->inventory, &work->pager));
    const og_status status =
        og_new_store_write(folder->ops, dest, work->pager.budget.limit_bytes, fill, work);
    if (status != OG_OK)
        return status == OG_CORRUPT ? OG_IO : status; /* OG_CORRUPT promises a new store */
    if (work->losses.count == 0)
        return OG_OK;
    return og_fail(OG_CORRUPT, "%s: all that could be read is now in %s, with %" PRIu64 " loss%s",
                   folder->path, dest, work->losses.count, work->losses.count == 1 ? "" : "es");
}

og_status og_salvage_with(const og_file_ops *ops, const char *dir, const char *dest,
                          const og_options *options, const og_salvage_observer *observer) {
    if (!dir || !*dir || !dest || !*dest)
        return og_fail(OG_INVALID, "og_salvage() needs the paths of two folders");
    og_options known;
    OG_TRY(og_options_copy(&known, sizeof known, options));
    const size_t memory_bytes = known.memory_bytes > 0 ? known.memory_bytes : DEFAULT_MEMORY_BYTES;
    if (memory_bytes < OG_MIN_MEMORY_BYTES)
        return og_fail(OG_INVALID, "og_salvage() needs a memory budget of at least 2 MiB");

    salvage work = {.losses.observer = observer ? *observer : (og_salvage_observer){0}};
    /* Each of the two stores gets half. */
    OG_TRY(og_pager_open(&work.pager, ops, dir, false, og_min(memory_bytes, MAX_MEMORY_BYTES) / 2));
    const og_status status = carry_out(&work, dest);
    og_inventory_free(&work.inventory);
    og_store_lock_close(&work.lock);
    og_pager_close(&work.pager);
    return status;
}

og_status og_salvage(const char *dir, const char *dest, const og_options *options,
                     const og_salvage_observer *observer) {
    return og_salvage_with(&og_system_file_ops, dir, dest, options, observer);
}
