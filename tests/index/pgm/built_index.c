#include "tests/index/pgm/built_index.h"

#include "tests/support/test.h"

void built_index_init(built_index *index, const key_set *set, size_t rows_per_target) {
    *index = (built_index){.budget = {.limit_bytes = SIZE_MAX}, .targets = 1};
    index->starts = calloc(set->count + 2, sizeof *index->starts);
    require(index->starts);
    og_pgm_builder *builder;
    assert_ok(og_pgm_builder_new(&index->budget, &builder));
    const og_slice *keys = set->keys;
    for (size_t row = rows_per_target; row < set->count; row += rows_per_target) {
        if (rows_per_target > 1 &&
            og_pgm_builder_prefers_early_cut(builder, keys[row - 2], keys[row - 1], keys[row])) {
            row--;
            index->early_cuts++;
        }
        assert_ok(og_pgm_builder_add(builder, keys[row - 1], keys[row]));
        index->starts[index->targets++] = row;
        require(og_pgm_builder_bytes(builder) == index->budget.used_bytes);
        index->peak_bytes = og_max(index->peak_bytes, og_pgm_builder_bytes(builder));
    }
    index->starts[index->targets] = set->count;
    assert_ok(og_pgm_builder_finish(builder, &index->pages));
    og_pgm_builder_free(builder);
    require(index->pages.count > 0);
    for (uint32_t i = 0; i < index->pages.count; i++)
        require(og_pgm_page_is_valid(og_page_list_at(&index->pages, i)));
}

void built_index_free(built_index *index) {
    og_page_list_free(&index->pages);
    free(index->starts);
    assert_int_equal(index->budget.used_bytes, 0);
}

size_t built_index_find(const built_index *index, og_slice key, size_t *levels) {
    uint32_t page = index->pages.count - 1;
    for (size_t level = 1;; level++) {
        const og_pgm_step step = og_pgm_page_find(og_page_list_at(&index->pages, page), key);
        require(step.number < (step.is_target ? index->targets : page));
        if (levels)
            *levels = level;
        if (step.is_target)
            return step.number;
        page = step.number;
    }
}
