#include "engine/salvage/inventory.h"

#include "engine/log/log.h"
#include "engine/run/value_file.h"
#include "engine/version/manifest.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct listing {
    og_inventory *inventory;
    og_status status;
} listing;

static bool list_file(void *context, const char *name) {
    listing *work = context;
    uint64_t number = 0;
    const og_file_kind kind = og_file_name_parse(name, &number);
    og_buffer *numbers = kind == OG_KIND_MANIFEST_COPY ? &work->inventory->copies
                         : kind == OG_KIND_RUN         ? &work->inventory->runs
                         : kind == OG_KIND_VALUES      ? &work->inventory->values
                         : kind == OG_KIND_LOG         ? &work->inventory->logs
                                                       : NULL;
    if (numbers)
        work->status = og_buffer_append(numbers, og_slice_of(&number, sizeof number));
    return work->status == OG_OK;
}

static int compare_numbers(const void *a, const void *b) {
    const uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

static void sort(og_buffer *numbers) {
    if (numbers->size > 0)
        qsort(numbers->data, og_numbers_count(numbers), sizeof(uint64_t), compare_numbers);
}

static uint64_t highest(const og_buffer *numbers) {
    return numbers->size > 0 ? og_numbers_at(numbers, og_numbers_count(numbers) - 1) : 0;
}

static bool has_number(const og_buffer *numbers, uint64_t number) {
    return numbers->size > 0 && bsearch(&number, numbers->data, og_numbers_count(numbers),
                                        sizeof number, compare_numbers);
}

/* One that cannot be read is NULL. */
static og_status try_manifest(og_pager *pager, const char *name, const og_version *known,
                              og_version **version) {
    const og_status status = og_manifest_read(pager, name, known, version);
    return og_is_unreadable(status) ? OG_OK : status;
}

static og_status read_highest_copy(const og_inventory *inventory, og_pager *pager,
                                   og_version **copy) {
    for (size_t i = og_numbers_count(&inventory->copies); !*copy && i-- > 0;) {
        const uint64_t number = og_numbers_at(&inventory->copies, i);
        OG_TRY(try_manifest(pager, og_manifest_copy_name(number).text, inventory->version, copy));
        if (*copy && (*copy)->number != number) {
            og_version_unref(*copy);
            *copy = NULL;
        }
    }
    return OG_OK;
}

/* The logs' salts tell this store's manifests from another's, and from those long replaced. */
static bool names_a_log_here(og_folder *folder, const og_version *version) {
    bool is_found = false;
    for (size_t i = 0; version && i < 2; i++) {
        og_log log;
        is_found |= og_log_open(&log, folder, version->log.number + i, version->log.salts[i],
                                OG_FILE_READ) == OG_OK;
        og_log_close(&log);
    }
    return is_found;
}

static bool was_replaced(const og_inventory *inventory, uint64_t later) {
    const uint64_t number = inventory->version->number;
    return og_manifest_was_replaced(number, has_number(&inventory->copies, number), later);
}

static bool prefers_copy(const og_inventory *inventory, og_folder *folder, const og_version *copy) {
    const og_version *manifest = inventory->version;
    if (!manifest || !copy)
        return !manifest;
    const bool copy_belongs = names_a_log_here(folder, copy);
    if (copy_belongs != names_a_log_here(folder, manifest))
        return copy_belongs;
    return was_replaced(inventory, copy->number);
}

static bool may_be_outdated(const og_inventory *inventory, bool is_copy) {
    const og_version *version = inventory->version;
    if (is_copy)
        return highest(&inventory->copies) > version->number;
    return was_replaced(inventory, highest(&inventory->copies)) ||
           (!has_number(&inventory->copies, version->number) &&
            highest(&inventory->runs) >= version->next_file_number);
}

og_status og_inventory_take(og_inventory *inventory, og_pager *pager) {
    listing work = {.inventory = inventory};
    OG_TRY(og_folder_list(&pager->folder, list_file, &work));
    OG_TRY(work.status);
    sort(&inventory->copies);
    sort(&inventory->runs);
    sort(&inventory->values);
    sort(&inventory->logs);

    og_version *copy = NULL;
    OG_TRY(try_manifest(pager, OG_MANIFEST_NAME, NULL, &inventory->version));
    OG_TRY(read_highest_copy(inventory, pager, &copy));
    const bool is_copy = prefers_copy(inventory, &pager->folder, copy);
    og_version_unref(is_copy ? inventory->version : copy);
    if (is_copy)
        inventory->version = copy;
    inventory->may_be_outdated = !inventory->version || may_be_outdated(inventory, is_copy);
    inventory->is_doubtful =
        inventory->may_be_outdated || !names_a_log_here(&pager->folder, inventory->version);
    if (inventory->version) {
        inventory->known_spaces = inventory->version->next_space_id;
        return OG_OK;
    }
    OG_TRY(og_version_new(NULL, &inventory->version));
    return og_version_add(inventory->version, (og_space_info){.name = ""}, NULL);
}

/* The header holds the id that seeds its own checksum. */
static og_status read_header(og_folder *folder, og_run_file_info *info) {
    og_file file;
    uint8_t page[OG_PAGE_BYTES];
    OG_TRY(
        og_file_open(&file, folder, og_file_name_of(OG_KIND_RUN, info->number).text, OG_FILE_READ));
    const og_status status = og_file_read(&file, page, sizeof page, 0);
    og_file_close(&file);
    OG_TRY(status);
    og_decoder decoder = og_decoder_of(
        og_slice_of(page + OG_SIGNATURE_BYTES, OG_PAGE_PAYLOAD_BYTES - OG_SIGNATURE_BYTES));
    og_run_file_info_decode(info, &decoder);
    if (!og_signature_has_magic(page, OG_KIND_RUN) || !og_page_is_intact(page, info->id, 0))
        return og_fail_damage(folder, file.name, "page 0 fails its checksum");
    OG_TRY(og_format_version_check(folder, page));
    return decoder.failed ? og_fail_damage(folder, file.name, "page 0 is malformed") : OG_OK;
}

/* Any of them may hold a stray's large values. One that cannot be read shows in the rows that name
 * it. */
static og_status list_value_files(const og_inventory *inventory, og_pager *pager,
                                  og_value_set *values) {
    for (size_t i = 0; i < og_numbers_count(&inventory->values); i++) {
        og_run_file_info info = {.number = og_numbers_at(&inventory->values, i)};
        og_run_file *file = NULL;
        og_status status = og_value_file_describe(&pager->folder, &info);
        if (og_is_unreadable(status))
            continue;
        OG_TRY(status);
        OG_TRY(og_run_file_new(pager, &info, &file));
        file->keep = true;
        status = og_value_set_add(values, file, 0);
        og_run_file_unref(file);
        OG_TRY(status);
    }
    return OG_OK;
}

static og_status add_stray(og_version *version, og_pager *pager, uint64_t number,
                           const og_value_set *values) {
    uint8_t greatest_key[OG_MAX_KEY_BYTES];
    memset(greatest_key, UINT8_MAX, sizeof greatest_key);
    og_run_file_info info = {.number = number, .last_key = {greatest_key, sizeof greatest_key}};
    og_run_file *file = NULL;
    OG_TRY(read_header(&pager->folder, &info));
    OG_TRY(og_run_file_new(pager, &info, &file));
    file->keep = true;

    char name[sizeof OG_LOST_AND_FOUND + OG_FILE_NAME_BYTES];
    (void)snprintf(name, sizeof name, OG_LOST_AND_FOUND "%06" PRIu64, number);
    const og_space_info space = {.name = name,
                                 .compression = og_run_file_is_packed(file) ? OG_COMPRESSION_LZ4
                                                                            : OG_COMPRESSION_NONE};
    og_run *run = NULL;
    og_status status =
        og_run_new(&(og_run_parts){.files = &file, .file_count = 1, .values = values}, &run);
    if (status == OG_OK)
        status = og_version_add(version, space, run);
    og_run_unref(run);
    og_run_file_unref(file);
    return status;
}

og_status og_inventory_add_strays(og_inventory *inventory, og_pager *pager, og_losses *losses) {
    if (!inventory->is_doubtful)
        return OG_OK;
    const uint32_t space_count = inventory->version->tree_count;
    og_file_list named = {0};
    og_value_set values = {0};
    og_status status = og_version_list_files(inventory->version, &named);
    if (status == OG_OK)
        status = list_value_files(inventory, pager, &values);
    for (size_t i = 0; status == OG_OK && i < og_numbers_count(&inventory->runs); i++) {
        const uint64_t number = og_numbers_at(&inventory->runs, i);
        if (!og_sorted_files_find(&named, number))
            status = add_stray(inventory->version, pager, number, &values);
        if (og_is_unreadable(status)) {
            og_failure cause = {0};
            og_cause_keep(&cause, status);
            og_losses_add_unbounded(losses, "%s; its rows are lost", cause.message);
            status = OG_OK;
        }
    }
    og_file_list_free(&named);
    og_value_set_free(&values);
    OG_TRY(status);
    if (!inventory->may_be_outdated && inventory->version->tree_count == space_count)
        return OG_OK; /* only the logs are at fault */
    og_losses_add_unbounded(
        losses,
        "%s/" OG_MANIFEST_NAME ": %s; rows of files that nothing accounts for, old and "
        "deleted ones too, go to spaces named " OG_LOST_AND_FOUND "...",
        pager->folder.path,
        inventory->version->number == 0 ? "neither the file nor its copy can be read"
                                        : "the newest version that can be read may be outdated");
    return OG_OK;
}

void og_inventory_free(og_inventory *inventory) {
    og_version_unref(inventory->version);
    og_buffer_free(&inventory->copies);
    og_buffer_free(&inventory->runs);
    og_buffer_free(&inventory->values);
    og_buffer_free(&inventory->logs);
}
