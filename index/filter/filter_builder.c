#include "index/filter/filter_page.h"
#include "index/key.h"
#include "index/pgm/pgm.h"

struct og_filter_builder {
    og_region self, hashes, scratch;
    og_budget *budget;
    og_pgm_builder *directory;
    og_page_list pages;
    unsigned bits;
    size_t backup_count, capacity;
    size_t last_key_size;
    uint8_t last_key[OG_MAX_KEY_BYTES];
};

og_status og_filter_builder_new(og_budget *budget, unsigned fingerprint_bits,
                                og_filter_builder **builder) {
    *builder = NULL;
    if (fingerprint_bits < OG_FILTER_MIN_FINGERPRINT_BITS ||
        fingerprint_bits > OG_FILTER_MAX_FINGERPRINT_BITS)
        return og_fail(OG_INVALID, "a filter takes %d to %d fingerprint bits, not %u",
                       OG_FILTER_MIN_FINGERPRINT_BITS, OG_FILTER_MAX_FINGERPRINT_BITS,
                       fingerprint_bits);
    og_region self;
    OG_TRY(og_region_new(&self, budget, sizeof **builder));
    og_filter_builder *made = self.data;
    made->self = self;
    made->budget = budget;
    made->bits = fingerprint_bits;
    made->capacity = og_ribbon_capacity(OG_FILTER_ROOM_BYTES, fingerprint_bits);
    const og_status status = og_pgm_builder_new(budget, &made->directory);
    if (status == OG_OK)
        *builder = made;
    else
        og_filter_builder_free(made);
    return status;
}

void og_filter_builder_free(og_filter_builder *builder) {
    if (!builder)
        return;
    og_pgm_builder_free(builder->directory);
    og_page_list_free(&builder->pages);
    og_region_free(&builder->hashes);
    og_region_free(&builder->scratch);
    og_region self = builder->self;
    og_region_free(&self);
}

size_t og_filter_builder_bytes(const og_filter_builder *builder) {
    return builder->self.size + builder->hashes.size + builder->scratch.size +
           builder->pages.region.size + og_pgm_builder_bytes(builder->directory);
}

static og_status write_page(og_filter_builder *builder) {
    og_ribbon ribbon = og_ribbon_plan(builder->backup_count, OG_FILTER_ROOM_BYTES, builder->bits);
    OG_TRY(og_region_grow(&builder->scratch, builder->budget, og_ribbon_scratch_bytes(ribbon)));
    uint8_t *page;
    OG_TRY(og_page_list_add(&builder->pages, builder->budget, &page));
    if (builder->backup_count > 0) {
        og_ribbon_build(&ribbon, builder->hashes.data, builder->backup_count, builder->scratch.data,
                        page + og_filter_columns_at(ribbon));
        og_filter_page_set_ribbon(page, ribbon);
    }
    builder->backup_count = 0;
    return OG_OK;
}

og_status og_filter_builder_add(og_filter_builder *builder, og_slice key) {
    if (builder->backup_count == builder->capacity) {
        OG_TRY(write_page(builder));
        OG_TRY(og_pgm_builder_add(builder->directory,
                                  og_slice_of(builder->last_key, builder->last_key_size), key));
    }
    OG_TRY(og_region_grow(&builder->hashes, builder->budget, (builder->backup_count + 1) * 8));
    ((uint64_t *)builder->hashes.data)[builder->backup_count++] = og_key_hash(key);
    if (builder->backup_count == builder->capacity) {
        og_copy(builder->last_key, key.data, key.size);
        builder->last_key_size = key.size;
    }
    return OG_OK;
}

og_status og_filter_builder_finish(og_filter_builder *builder, og_page_list *pages,
                                   og_page_list *directory) {
    *pages = *directory = (og_page_list){0};
    OG_TRY(write_page(builder));
    OG_TRY(og_pgm_builder_finish(builder->directory, directory));
    *pages = builder->pages;
    builder->pages = (og_page_list){0};
    return OG_OK;
}
