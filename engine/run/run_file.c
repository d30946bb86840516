#include "engine/run/run_file.h"

#include "engine/format.h"
#include "index/filter/filter.h"
#include "pager/epoch.h"
#include "pager/packed_pages.h"

#include <stdlib.h>

#define MAX_SECTION_PAGES ((uint32_t)1 << 28)
#define MAX_LARGE_BYTES ((uint64_t)1 << 56)

const og_page_type og_any_page_type = {OG_RANK_DATA, NULL};
const og_page_type og_index_page_type = {OG_RANK_INDEX, og_pgm_page_is_valid};
const og_page_type og_directory_page_type = {OG_RANK_FILTER, og_pgm_page_is_valid};
const og_page_type og_filter_page_type = {OG_RANK_FILTER, og_filter_page_is_valid};

void og_large_values_add(og_large_values *large, og_extent extent) {
    uint32_t position = 0;
    while (position < large->listed_count && large->listed_ids[position] != extent.file_id)
        position++;
    if (position == OG_MAX_LISTED_VALUE_FILES || !og_large_values_are_listed(large)) {
        *large = (og_large_values){.bytes = large->bytes};
    } else {
        large->listed_count += position == large->listed_count;
        large->listed_ids[position] = extent.file_id;
        large->listed_bytes[position] += extent.size;
    }
    large->bytes += extent.size;
}

bool og_run_file_info_lay_out(og_run_file_info *info) {
    if (info->value_bytes > 0) {
        info->page_count = (uint32_t)og_divide_up(
            OG_HEADER_BYTES + info->value_bytes + OG_VALUE_ID_BYTES, OG_PAGE_BYTES);
        return info->value_bytes <= UINT32_MAX - OG_HEADER_BYTES;
    }
    og_packing *packing = &info->packing;
    const bool is_packed = packing->stored.count > 0;
    og_section *const sections[] = {is_packed ? &packing->stored : &info->data, &info->index,
                                    &info->filter, &info->directory};
    uint32_t next = 1;
    for (size_t i = 0; i < sizeof sections / sizeof(og_section *); i++) {
        if (sections[i]->count == 0 || sections[i]->count > MAX_SECTION_PAGES)
            return false;
        sections[i]->first = next;
        next += sections[i]->count;
    }
    if (is_packed) {
        packing->page_count = info->data.count;
        packing->map =
            (og_section){next, (uint32_t)og_divide_up(info->data.count, OG_MAPPED_PAGES)};
        info->data.first = next += packing->map.count;
    }
    info->page_count = next;
    return info->data.count >= packing->stored.count && info->data.count <= MAX_SECTION_PAGES;
}

void og_run_file_info_encode(const og_run_file_info *info, og_encoder *encoder) {
    og_encode_number(encoder, info->id);
    og_encode_number(encoder, info->data.count);
    og_encode_number(encoder, info->packing.stored.count);
    og_encode_number(encoder, info->index.count);
    og_encode_number(encoder, info->filter.count);
    og_encode_number(encoder, info->directory.count);
    og_encode_number(encoder, info->large.bytes);
    og_encode_number(encoder, info->large.listed_count);
    for (uint32_t i = 0; i < info->large.listed_count; i++) {
        og_encode_number(encoder, info->large.listed_ids[i]);
        og_encode_number(encoder, info->large.listed_bytes[i]);
    }
    og_encode_number(encoder, info->rows);
    og_encode_number(encoder, info->tombstones);
}

void og_run_file_info_decode(og_run_file_info *info, og_decoder *decoder) {
    info->id = og_decode_number(decoder, UINT64_MAX);
    info->data.count = (uint32_t)og_decode_number(decoder, UINT32_MAX);
    info->packing.stored.count = (uint32_t)og_decode_number(decoder, UINT32_MAX);
    info->index.count = (uint32_t)og_decode_number(decoder, UINT32_MAX);
    info->filter.count = (uint32_t)og_decode_number(decoder, UINT32_MAX);
    info->directory.count = (uint32_t)og_decode_number(decoder, UINT32_MAX);
    info->large.bytes = og_decode_number(decoder, MAX_LARGE_BYTES);
    info->large.listed_count = (uint32_t)og_decode_number(decoder, OG_MAX_LISTED_VALUE_FILES);
    for (uint32_t i = 0; i < info->large.listed_count; i++) {
        info->large.listed_ids[i] = og_decode_number(decoder, UINT64_MAX);
        info->large.listed_bytes[i] = (uint32_t)og_decode_number(decoder, UINT32_MAX);
    }
    info->rows = og_decode_number(decoder, info->data.count * OG_PAGE_BYTES);
    info->tombstones = og_decode_number(decoder, info->rows);
    decoder->failed |= !og_run_file_info_lay_out(info) || info->rows < info->data.count;
}

void og_run_file_header(const og_run_file_info *info, uint8_t header[OG_PAGE_PAYLOAD_BYTES]) {
    memset(header, 0, OG_PAGE_PAYLOAD_BYTES);
    og_signature_write(header, OG_KIND_RUN);
    /* A page is far more room than the fields take, so the buffer is never asked to grow. */
    og_encoder encoder = {.bytes = {header, OG_SIGNATURE_BYTES, OG_PAGE_PAYLOAD_BYTES}};
    og_run_file_info_encode(info, &encoder);
}

static size_t memory_bytes(const og_run_file_info *info) {
    return sizeof(og_run_file) + info->first_key.size + info->last_key.size;
}

og_status og_run_file_new(og_pager *pager, const og_run_file_info *info, og_run_file **file) {
    og_run_file *made = *file = calloc(1, memory_bytes(info));
    if (!made)
        return og_fail_memory();
    og_budget_charge(&pager->budget, memory_bytes(info));
    made->refs = 1;
    made->info = *info;
    made->info.first_key.data = made->keys;
    made->info.last_key.data = made->keys + info->first_key.size;
    og_copy(made->keys, info->first_key.data, info->first_key.size);
    og_copy(made->keys + info->first_key.size, info->last_key.data, info->last_key.size);
    const og_file_kind kind = og_run_file_has_values(made) ? OG_KIND_VALUES : OG_KIND_RUN;
    og_paged_file_init_packed(&made->pages, pager, og_file_name_of(kind, info->number).text,
                              info->id, info->page_count, info->packing);
    return OG_OK;
}

og_run_file *og_run_file_ref(og_run_file *file) {
    if (file)
        og_refs_take(&file->refs);
    return file;
}

void og_run_file_remove(og_folder *folder, uint64_t number) {
    og_folder_discard_file(folder, og_file_name_of(OG_KIND_RUN, number).text);
    og_folder_discard_file(folder, og_file_name_of(OG_KIND_VALUES, number).text);
}

void og_run_file_unref(og_run_file *file) {
    if (!file || !og_refs_drop(&file->refs))
        return;
    og_pager *pager = file->pages.pager;
    og_paged_file_destroy(&file->pages);
    if (!file->keep)
        og_folder_discard_file(&pager->folder, file->pages.name);
    og_budget_release(&pager->budget, memory_bytes(&file->info));
    free(file);
}

og_status og_run_file_search(og_run_file *file, og_section index, og_section targets, og_slice key,
                             uint32_t *number) {
    const og_page_type *type =
        index.first == file->info.index.first ? &og_index_page_type : &og_directory_page_type;
    const uint8_t *pinned = NULL;
    bool is_target = false, in_range = true;
    *number = og_section_root(index);
    for (;;) {
        og_epoch_reader *reader = og_epoch_enter();
        const uint8_t *page = NULL;
        while (in_range && !is_target && (page = og_paged_file_find(&file->pages, *number)))
            in_range = og_index_follow(page, key, index, targets, number, &is_target);
        og_epoch_leave(reader);
        og_page_cache_unpin(&file->pages.pager->cache, pinned);
        if (!in_range)
            return og_fail_index_page(file, *number);
        if (is_target)
            return OG_OK;
        OG_TRY(og_paged_file_pin(&file->pages, type, *number, &pinned));
    }
}

og_status og_file_list_add(og_file_list *list, og_run_file *file) {
    if (list->count == list->capacity) {
        const size_t capacity = og_max(8, 2 * list->capacity);
        og_run_file **files = realloc(list->files, capacity * sizeof(og_run_file *));
        if (!files)
            return og_fail_memory();
        list->files = files;
        list->capacity = capacity;
    }
    list->files[list->count++] = og_run_file_ref(file);
    return OG_OK;
}

void og_file_list_free(og_file_list *list) {
    for (size_t i = 0; i < list->count; i++)
        og_run_file_unref(list->files[i]);
    free(list->files);
    *list = (og_file_list){0};
}
