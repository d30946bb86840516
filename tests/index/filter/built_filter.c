#include "tests/index/filter/built_filter.h"

#include "index/filter/model.h"
#include "index/key.h"
#include "index/pgm/pgm.h"
#include "pager/buffer.h"
#include "tests/support/test.h"

#include <inttypes.h>
#include <stdio.h>

void built_filter_new(built_filter *filter, const og_slice *keys, size_t count, unsigned bits) {
    *filter = (built_filter){.budget = {.limit_bytes = SIZE_MAX}, .count = count, .bits = bits};
    og_filter_builder *builder;
    assert_ok(og_filter_builder_new(&filter->budget, bits, &builder));
    for (size_t i = 0; i < count; i++)
        assert_ok(og_filter_builder_add(builder, keys[i], og_key_hash(keys[i])));
    assert_ok(og_filter_builder_finish(builder, &filter->pages, &filter->directory));
    og_filter_builder_free(builder);

    require(filter->pages.count > 0 && filter->directory.count > 0);
    for (uint32_t i = 0; i < filter->pages.count; i++)
        require(og_filter_page_is_valid(og_page_list_at(&filter->pages, i)));
    /* Sealing puts noise in the bytes that probes read past the payload's end. */
    for (uint32_t i = 0; i < filter->pages.count; i++)
        og_page_seal(og_page_list_at(&filter->pages, i), 1, i);
    for (size_t i = 0; i < count; i++)
        if (!built_filter_passes(filter, keys[i]))
            fail_msg("key %zu of %zu is ruled out, with %u bits", i, count, bits);
}

void built_filter_free(built_filter *filter) {
    og_page_list_free(&filter->pages);
    og_page_list_free(&filter->directory);
    assert_int_equal(filter->budget.used_bytes, 0);
}

bool built_filter_passes(const built_filter *filter, og_slice key) {
    og_pgm_step step = {.number = filter->directory.count - 1};
    while (!step.is_target)
        step = og_pgm_page_find(og_page_list_at(&filter->directory, step.number), key);
    require(step.number < filter->pages.count);
    const uint8_t *page = og_page_list_at(&filter->pages, step.number);
    const uint64_t hash = og_key_hash(key);
    const bool passes = og_filter_page_may_contain(page, key, hash);
    require(passes == og_filter_page_may_contain_portably(page, key, hash));
    return passes;
}

static void probe(const uint8_t *page, uint64_t id, test_random *random) {
    uint8_t bytes[8];
    og_store_be64(bytes, id);
    const og_slice key = og_slice_of(bytes, sizeof bytes);
    const uint64_t hash = test_random_next(random);
    require(og_filter_page_may_contain(page, key, hash) ==
            og_filter_page_may_contain_portably(page, key, hash));
}

void filter_page_probe_everywhere(const uint8_t *page, test_random *random) {
    const og_filter_model model = og_filter_model_read(page);
    for (int i = 0; i < 60; i++) {
        uint64_t id = test_random_next(random);
        if (model.segments > 0) {
            const size_t chosen = test_random_below(random, model.segments);
            const og_filter_model_entry entry = og_filter_model_entry_read(page, model, chosen);
            const uint64_t unit = og_filter_segment_read(page + entry.body_at, entry.code).unit;
            id = og_load_u64(page + OG_FILTER_MODEL_BASE_AT) +
                 og_load_narrow(page + og_filter_model_start_at(model, chosen), model.start_bytes) +
                 unit * (id >> (47 + test_random_below(random, 17)));
        }
        probe(page, id, random);
    }
}

double built_filter_bits_per_key(const built_filter *filter) {
    const size_t pages = (size_t)filter->pages.count + filter->directory.count;
    return (double)(pages * OG_PAGE_BYTES * 8) / (double)filter->count;
}

void built_filter_check_rate(const built_filter *filter, size_t passed, size_t asked) {
    const size_t expected = asked >> filter->bits;
    if (passed > expected + expected / 4 + 30)
        fail_msg("%zu of %zu absent keys pass, with %u bits", passed, asked, filter->bits);
}

size_t built_filter_holding_out(built_filter *filter, const og_slice *keys, size_t count,
                                unsigned bits, size_t percent, test_random *random) {
    og_slice *parted = calloc(count + 1, sizeof *parted);
    require(parted);
    size_t kept = 0, first_held = count;
    for (size_t i = 0; i < count; i++)
        parted[test_random_below(random, 100) < percent ? --first_held : kept++] = keys[i];
    built_filter_new(filter, parted, kept, bits);
    size_t passed = 0;
    for (size_t i = first_held; i < count; i++)
        passed += built_filter_passes(filter, parted[i]);
    free(parted);
    built_filter_check_rate(filter, passed, count - first_held);
    return passed;
}

static uint64_t draw_gap(gap_shape shape, test_random *random) {
    uint64_t gap = 1;
    if (shape.uniform_limit > 0)
        gap += test_random_below(random, shape.uniform_limit);
    else
        while (test_random_below(random, shape.mean) != 0)
            gap++;
    if (shape.jump_every > 0 && test_random_below(random, shape.jump_every) == 0)
        gap += test_random_next(random) >> 24;
    return gap * shape.unit;
}

void id_list_extend(id_list *ids, size_t count, gap_shape shape, test_random *random) {
    for (size_t i = 0; i < count; i++, ids->count++) {
        ids->last += draw_gap(shape, random);
        char number[24];
        size_t size = sizeof ids->last;
        if (ids->digits > 0)
            size = (size_t)snprintf(number, sizeof number, "%0*" PRIu64, ids->digits, ids->last);
        else
            og_store_be64(number, ids->last);
        if (ids->prefix)
            assert_ok(og_buffer_append(&ids->bytes, og_slice_of(ids->prefix, strlen(ids->prefix))));
        assert_ok(og_buffer_append(&ids->bytes, og_slice_of(number, size)));
    }
}

void id_list_extend_mixed(id_list *ids, size_t count, test_random *random) {
    static const uint64_t units[] = {1, 1, 1, 1, 2, 256, 1000, 86400000};
    while (count > 0) {
        const size_t longest = (size_t)2 << test_random_below(random, 13);
        const size_t length = og_min(count, 1 + test_random_below(random, longest));
        gap_shape shape = {.unit = units[test_random_below(random, sizeof units / sizeof *units)]};
        const size_t kind = test_random_below(random, 6);
        if (kind == 0)
            shape = (gap_shape){.unit = 1, .uniform_limit = (size_t)1 << 40};
        else if (kind == 1)
            shape.mean = 1 + test_random_below(random, 100);
        else
            shape.uniform_limit = (size_t)1 << test_random_below(random, 10);
        if (shape.unit == 1 && test_random_below(random, 3) == 0)
            shape.jump_every = (size_t)4 << test_random_below(random, 8);
        id_list_extend(ids, length, shape, random);
        count -= length;
    }
}

og_slice *id_list_keys(id_list *ids) {
    assert_ok(og_buffer_reserve(&ids->slices, ids->count * sizeof(og_slice)));
    og_slice *keys = ids->slices.data;
    for (size_t i = 0; i < ids->count; i++) {
        const size_t size = ids->bytes.size / ids->count;
        keys[i] = og_slice_of((const uint8_t *)ids->bytes.data + i * size, size);
    }
    return keys;
}

void id_list_free(id_list *ids) {
    og_buffer_free(&ids->bytes);
    og_buffer_free(&ids->slices);
}
