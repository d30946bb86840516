#include "engine/run/run_check.h"

#include "engine/run/data_page.h"
#include "engine/run/value_file.h"
#include "index/filter/filter.h"
#include "pager/packed_pages.h"
#include "pager/page_reader.h"

typedef struct checker {
    og_run_file *file;
    og_region buffer;
    og_check_hooks hooks;
    uint64_t rows, tombstones;
    og_large_values large;
    og_key_copy key, previous;
} checker;

typedef og_status (*page_check)(checker *check, uint32_t number, const uint8_t *page);

static og_status check_section(checker *check, og_paged_file *file, og_section section,
                               const og_page_type *type, page_check inspect) {
    uint8_t *pages = check->buffer.data;
    for (uint32_t done = 0; done < section.count;) {
        const uint32_t count =
            (uint32_t)og_min(section.count - done, check->buffer.size / OG_PAGE_BYTES);
        OG_TRY(og_any_pages_read(file, type, section.first + done, count, pages));
        for (uint32_t i = 0; inspect && i < count; i++)
            OG_TRY(inspect(check, section.first + done + i, pages + i * OG_PAGE_BYTES));
        const uint64_t stored =
            section.first < file->page_count ? section.count : file->packing.stored.count;
        check->hooks.report(check->hooks.context, count * OG_PAGE_BYTES * stored / section.count);
        done += count;
    }
    return OG_OK;
}

static og_status check_header(checker *check, uint32_t number, const uint8_t *page) {
    uint8_t expected[OG_PAGE_PAYLOAD_BYTES];
    og_run_file_header(&check->file->info, expected);
    if (memcmp(page, expected, sizeof expected) != 0)
        return og_fail_page(&check->file->pages, number, "disagrees with the manifest");
    return OG_OK;
}

static og_status check_guides_find(og_run_file *file, og_slice key, uint64_t hash,
                                   uint32_t number) {
    const og_run_file_info *info = &file->info;
    uint32_t found = 0;
    OG_TRY(og_run_file_search(file, info->index, info->data, key, &found));
    if (found != number)
        return og_fail_page(&file->pages, number, "has a key that the index does not find");

    const uint8_t *filter = NULL;
    OG_TRY(og_run_file_search(file, info->directory, info->filter, key, &found));
    OG_TRY(og_paged_file_pin(&file->pages, &og_filter_page_type, found, &filter));
    const bool passes = og_filter_page_may_contain(filter, key, hash);
    og_page_cache_unpin(&file->pages.pager->cache, filter);
    return passes ? OG_OK : og_fail_page(&file->pages, number, "has a key that the filter denies");
}

static og_status check_rows(checker *check, uint32_t number, const uint8_t *bytes) {
    og_run_file *file = check->file;
    const og_data_page page = og_data_page_of(bytes);
    for (uint32_t slot = 0; slot < page.count; slot++) {
        og_row row;
        og_data_page_read(&page, slot, check->key.bytes, &row);
        const bool in_order = check->rows == 0
                                  ? og_key_equal(row.key, file->info.first_key)
                                  : og_key_compare(og_key_copy_get(&check->previous), row.key) < 0;
        if (!in_order)
            return og_fail_page(&file->pages, number, "has keys out of order");
        const uint64_t hash = og_key_hash(row.key);
        if (og_data_page_hint(&page, slot) != og_hint_of(hash))
            return og_fail_page(&file->pages, number, "has a key with the wrong hint");
        OG_TRY(check_guides_find(file, row.key, hash, number));
        if (row.kind == OG_ROW_LARGE) {
            OG_TRY(check->hooks.check_value(check->hooks.context, &row));
            og_large_values_add(&check->large, og_extent_of(&row));
            check->hooks.report(check->hooks.context, og_row_value_bytes(&row));
        }
        og_key_copy_set(&check->previous, row.key);
        check->rows++;
        check->tombstones += row.kind == OG_ROW_DELETED;
    }
    return OG_OK;
}

static bool are_same(const og_large_values *a, const og_large_values *b) {
    return a->bytes == b->bytes && a->listed_count == b->listed_count &&
           memcmp(a->listed_ids, b->listed_ids, sizeof a->listed_ids) == 0 &&
           memcmp(a->listed_bytes, b->listed_bytes, sizeof a->listed_bytes) == 0;
}

static og_status check_file(checker *check) {
    og_run_file *file = check->file;
    const og_run_file_info *info = &file->info;
    og_paged_file *pages = &file->pages;
    OG_TRY(og_paged_file_check_size(pages));
    OG_TRY(check_section(check, pages, (og_section){0, 1}, &og_any_page_type, check_header));
    OG_TRY(check_section(check, pages, info->index, &og_index_page_type, NULL));
    OG_TRY(check_section(check, pages, info->filter, &og_filter_page_type, NULL));
    OG_TRY(check_section(check, pages, info->directory, &og_directory_page_type, NULL));
    OG_TRY(check_section(check, pages, info->packing.map, &og_map_page_type, NULL));
    OG_TRY(check_section(check, pages, info->data, &og_data_page_type, check_rows));

    if (check->rows != info->rows || check->tombstones != info->tombstones ||
        !are_same(&check->large, &info->large) ||
        !og_key_equal(og_key_copy_get(&check->previous), info->last_key))
        return og_fail_damage(&pages->pager->folder, pages->name,
                              "its rows disagree with the manifest");
    return OG_OK;
}

og_status og_run_file_check(og_run_file *file, size_t buffer_bytes, og_check_hooks hooks) {
    if (og_run_file_has_values(file))
        return og_value_file_check(file);
    checker check = {.file = file, .hooks = hooks};
    OG_TRY(og_region_new(&check.buffer, &file->pages.pager->budget,
                         og_round_up(buffer_bytes, OG_PAGE_BYTES)));
    const og_status status = check_file(&check);
    og_region_free(&check.buffer);
    return status;
}
