/* Builds the index a level at a time. Boundaries wait in a short queue, so that the page writer can
 * look ahead. The one that falls between two index pages moves up to the next level. */
#include "index/pgm/page_writer.h"
#include "index/pgm/pgm.h"

#define MAX_WAITING ((size_t)2 * OG_PGM_LOOKAHEAD)
#define SMALL_ROOT_SEPARATORS 32
#define MAX_WAITING_KEY_BYTES (14 * OG_KIB)

struct og_pgm_builder {
    og_region self;
    og_budget *budget;
    og_page_list pages;
    og_boundary_queue waiting, promoted;
    uint32_t first_child;               /* of the page being filled */
    size_t last_size, second_last_size; /* of the finished pages */
    bool is_leaf_level;
    og_early_cut early_cut;
    og_pgm_writer writer;
};

og_status og_pgm_builder_new(og_budget *budget, og_pgm_builder **builder) {
    *builder = NULL;
    og_region self;
    OG_TRY(og_region_new(&self, budget, sizeof **builder));
    *builder = self.data;
    (*builder)->self = self;
    (*builder)->budget = budget;
    (*builder)->is_leaf_level = true;
    return OG_OK;
}

void og_pgm_builder_free(og_pgm_builder *builder) {
    if (!builder)
        return;
    og_page_list_free(&builder->pages);
    og_boundary_queue_free(&builder->waiting);
    og_boundary_queue_free(&builder->promoted);
    og_region self = builder->self;
    og_region_free(&self);
}

size_t og_pgm_builder_bytes(const og_pgm_builder *builder) {
    return builder->self.size + builder->pages.region.size +
           og_boundary_queue_bytes(&builder->waiting) + og_boundary_queue_bytes(&builder->promoted);
}

bool og_pgm_builder_prefers_early_cut(const og_pgm_builder *builder, og_slice before_last,
                                      og_slice last, og_slice next) {
    return og_early_cut_pays(&builder->early_cut, before_last, last, next);
}

static og_status end_page(og_pgm_builder *builder) {
    uint8_t *page;
    OG_TRY(og_page_list_add(&builder->pages, builder->budget, &page));
    const uint32_t first_child = builder->first_child;
    builder->first_child += (uint32_t)builder->writer.separators + 1;
    builder->second_last_size = builder->last_size;
    return og_pgm_writer_finish(&builder->writer, first_child, builder->is_leaf_level, page,
                                &builder->last_size);
}

/* Moves the root into the page of its last child, in front of it, if there is room. */
static void share_root_page(og_pgm_builder *builder) {
    og_page_list *pages = &builder->pages;
    if (pages->count == 1 || builder->last_size + builder->second_last_size > OG_PAGE_PAYLOAD_BYTES)
        return;
    const uint32_t child = pages->count - 2;
    uint8_t *page = og_page_list_at(pages, child), *root = og_page_list_at(pages, child + 1);
    memmove(page + builder->last_size, page, builder->second_last_size);
    memcpy(page, root, builder->last_size);
    og_store_u16(page + OG_PGM_GUEST_OFFSET_AT, (uint16_t)builder->last_size);
    og_store_u16(page + OG_PGM_GUEST_RANK_AT,
                 (uint16_t)(child - og_load_u32(root + OG_PGM_FIRST_CHILD_AT)));
    memset(root, 0, builder->last_size); /* a page list's spare room is zero */
    pages->count--;
}

/* Moves boundaries from `queue` into pages until at most `keep` are left. */
static og_status drain(og_pgm_builder *builder, og_boundary_queue *queue, size_t keep) {
    size_t done = 0;
    while (queue->count - done > keep) {
        const og_boundary *front = og_boundary_queue_items(queue) + done;
        const size_t taken =
            og_pgm_writer_take(&builder->writer, front, queue->count - done, keep == 0);
        if (builder->writer.coding != OG_PGM_UNDECIDED)
            builder->early_cut.coding = builder->writer.coding;
        if (taken == 0) {
            OG_TRY(end_page(builder));
            OG_TRY(og_boundary_queue_push(&builder->promoted, builder->budget, *front));
        }
        done += og_max(taken, 1);
    }
    og_boundary_queue_drop(queue, done);
    return OG_OK;
}

og_status og_pgm_builder_add(og_pgm_builder *builder, og_slice last, og_slice next) {
    if (last.size > OG_MAX_KEY_BYTES || next.size > OG_MAX_KEY_BYTES ||
        og_key_compare(last, next) >= 0)
        return og_fail(OG_INVALID, "an index takes increasing keys of at most %d bytes",
                       OG_MAX_KEY_BYTES);
    og_boundary_queue *waiting = &builder->waiting;
    const og_boundary boundary = og_boundary_between(last, next);
    OG_TRY(og_boundary_queue_push(waiting, builder->budget, boundary));
    og_early_cut_observe(&builder->early_cut, &boundary);
    if (waiting->count < MAX_WAITING && waiting->key_bytes < MAX_WAITING_KEY_BYTES)
        return OG_OK;
    return drain(builder, waiting, waiting->count / 2);
}

og_status og_pgm_builder_finish(og_pgm_builder *builder, og_page_list *pages) {
    *pages = (og_page_list){0};
    for (uint32_t level_start = 0;; level_start = builder->pages.count) {
        /* A root that is the whole index has no child to leave room for. */
        const size_t small_root = builder->is_leaf_level ? OG_PGM_LOOKAHEAD : SMALL_ROOT_SEPARATORS;
        builder->writer.is_small_root = builder->pages.count == level_start &&
                                        builder->writer.separators == 0 &&
                                        builder->waiting.count <= small_root;
        OG_TRY(drain(builder, &builder->waiting, 0));
        OG_TRY(end_page(builder));
        if (builder->promoted.count == 0)
            break;
        og_boundary_queue_free(&builder->waiting);
        builder->waiting = builder->promoted;
        builder->promoted = (og_boundary_queue){0};
        builder->first_child = level_start;
        builder->is_leaf_level = false;
    }
    share_root_page(builder);
    *pages = builder->pages;
    builder->pages = (og_page_list){0};
    return OG_OK;
}
