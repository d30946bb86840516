#include "index/pgm/page_writer.h"

#include "index/pgm/pgm.h"
#include "index/pgm/stretch_plan.h"

/* A model may ride out a poor segment on this much of its savings, since leaving it costs as much.
 */
#define MAX_CREDIT_BYTES 64

static og_slice open_head(const og_pgm_writer *writer) {
    return og_slice_of(writer->head, writer->head_size);
}

/* The page's size without the open stretch's body, unless that is finished. */
static size_t used_bytes(const og_pgm_writer *writer) {
    return OG_PGM_DIRECTORY_AT + og_fences_bytes(writer->heads, writer->head_count) +
           (writer->head_count + 1) * OG_PGM_SLOT_BYTES + writer->bodies_size;
}

static og_slice separator_before(const og_pgm_writer *writer, const og_boundary *boundaries,
                                 size_t position) {
    return position == 0 ? open_head(writer) : og_boundary_fence(&boundaries[position - 1]);
}

static size_t rank_in_fences(const og_pgm_writer *writer, const uint8_t *list, og_slice key) {
    size_t matched = og_key_shared_bytes(open_head(writer), key);
    return og_fences_rank(list, key, &matched);
}

static const uint8_t *write_fences(og_pgm_writer *writer, const og_fence *fences, size_t count) {
    uint8_t *list = writer->bodies + writer->bodies_size;
    writer->bodies_size += og_fences_write(fences, count, list);
    writer->coding = OG_PGM_FENCES;
    return list;
}

/* Gives the open stretch a body of fences, which may be empty. There is always room for that. */
static size_t take_fences(og_pgm_writer *writer, const og_boundary *boundaries, size_t count,
                          bool is_last) {
    og_fence fences[OG_STRETCH_CUT_HORIZON];
    count = og_min(count, OG_STRETCH_CUT_HORIZON);
    for (size_t i = 0; i < count; i++)
        fences[i] = og_fence_after(separator_before(writer, boundaries, i),
                                   og_boundary_fence(&boundaries[i]));
    count = og_stretch_cut(fences, count, is_last || count == OG_STRETCH_CUT_HORIZON);
    const size_t room = OG_PAGE_PAYLOAD_BYTES - used_bytes(writer);
    while (og_fences_bytes(fences, count) > room)
        count--;

    const uint8_t *list = write_fences(writer, fences, count);
    for (size_t i = 0; i < count; i++) {
        uint8_t buffer[OG_MAX_KEY_BYTES];
        /* Cut short as it is, `last` may have fallen below the separator before it. */
        const og_slice last = og_boundary_last(&boundaries[i], buffer);
        const og_slice before = separator_before(writer, boundaries, i);
        const og_slice below = og_key_compare(last, before) > 0 ? last : before;
        writer->has_misread |= rank_in_fences(writer, list, below) != i ||
                               rank_in_fences(writer, list, boundaries[i].next) != i + 1;
    }
    return count;
}

/* Starts or extends the open stretch's model, if a segment fits and is smaller than fences. */
static size_t take_segment(og_pgm_writer *writer, const og_boundary *boundaries, size_t count) {
    og_model_draft *model = &writer->model;
    if (model->count == 0)
        model->prefix_bytes = og_stretch_prefix(open_head(writer), boundaries, count);
    og_gap gaps[OG_PGM_LOOKAHEAD];
    const size_t gap_count =
        og_stretch_gaps(og_slice_of(writer->head, model->prefix_bytes), boundaries, count, gaps);
    if (gap_count == 0 || model->count == OG_MODEL_MAX_SEGMENTS)
        return 0;
    /* A page that is all one model is the quickest to search, which is worth a few bytes. */
    if (model->count == 0)
        writer->credit_bytes = writer->head_count == 0 && gap_count == count ? MAX_CREDIT_BYTES : 0;

    const size_t room = OG_PAGE_PAYLOAD_BYTES - used_bytes(writer);
    const bool heads_only = writer->is_small_root && gap_count == count;
    og_segment segment = og_segment_choose(gaps, heads_only ? 1 : gap_count);
    while (og_model_draft_bytes_with(model, segment, gaps) > room) {
        if (segment.count == 1)
            return 0;
        segment = og_segment_choose(gaps, segment.count / 2);
    }
    /* Wider heads are charged to the model as a whole, not to the segment that brings them. */
    const size_t cost = model->count == 0
                            ? og_model_draft_bytes_with(model, segment, gaps)
                            : OG_SEGMENT_TYPICAL_BYTES + og_segment_correction_bytes(segment);
    const size_t allowed =
        writer->credit_bytes + og_stretch_bytes_as_fences(boundaries, segment.count);
    if (cost > allowed && !heads_only)
        return 0;
    writer->credit_bytes = og_min(og_max(allowed, cost) - cost, MAX_CREDIT_BYTES);
    writer->coding = OG_PGM_MODEL;
    og_model_draft_add(model, segment, gaps);
    return segment.count;
}

/* True if what room is left would not repay a second stretch, which slows every search. */
static bool model_fills_page(const og_pgm_writer *writer) {
    return writer->coding == OG_PGM_MODEL &&
           used_bytes(writer) + og_model_draft_bytes(&writer->model) + MAX_CREDIT_BYTES >
               OG_PAGE_PAYLOAD_BYTES;
}

static void close_stretch(og_pgm_writer *writer) {
    if (writer->coding == OG_PGM_UNDECIDED)
        write_fences(writer, NULL, 0);
    if (writer->model.count == 0)
        return;
    uint8_t *body = writer->bodies + writer->bodies_size;
    writer->bodies_size += og_model_draft_bytes(&writer->model);
    writer->slots[writer->head_count].is_model = true;
    writer->has_misread |= !og_model_draft_finish(&writer->model, body);
}

/* Opens a stretch with this boundary for its head, if there is room for that and an empty body. */
static size_t take_head(og_pgm_writer *writer, const og_boundary *boundary) {
    if (writer->head_count == OG_FENCES_MAX_COUNT)
        return 0;
    const og_slice head = og_boundary_fence(boundary);
    og_fence *fence = &writer->heads[writer->head_count++];
    *fence = og_fence_after(open_head(writer), head);
    if (used_bytes(writer) + OG_FENCES_HEADER_BYTES > OG_PAGE_PAYLOAD_BYTES) {
        writer->head_count--;
        return 0;
    }
    const size_t suffix_size = (size_t)fence->tail_size + 1;
    fence->suffix = memcpy(writer->suffixes + writer->suffixes_size, fence->suffix, suffix_size);
    writer->suffixes_size += suffix_size;
    memcpy(writer->head, head.data, head.size);
    writer->head_size = head.size;
    writer->slots[writer->head_count] = (og_pgm_slot){.offset = (uint16_t)writer->bodies_size,
                                                      .rank = (uint16_t)(writer->separators + 1)};
    writer->coding = OG_PGM_UNDECIDED;
    return 1;
}

size_t og_pgm_writer_take(og_pgm_writer *writer, const og_boundary *boundaries, size_t count,
                          bool is_last) {
    count = og_min(og_min(count, OG_PGM_LOOKAHEAD), OG_PGM_MAX_SEPARATORS - writer->separators);
    if (count == 0)
        return 0;
    size_t taken = 0;
    if (writer->coding != OG_PGM_FENCES) {
        taken = take_segment(writer, boundaries, count);
        if (taken == 0 && model_fills_page(writer))
            return 0;
    }
    if (writer->coding == OG_PGM_UNDECIDED)
        taken = take_fences(writer, boundaries, count, is_last);
    if (taken == 0) {
        close_stretch(writer);
        taken = take_head(writer, boundaries);
    }
    writer->separators += taken;
    return taken;
}

/* Rebuilds each head in turn, over the last one, and searches the finished page for it. */
static bool heads_are_found(og_pgm_writer *writer, uint32_t first_child, const uint8_t *page) {
    for (size_t i = 0; i < writer->head_count; i++) {
        const og_fence *fence = &writer->heads[i];
        memcpy(writer->head + fence->depth, fence->suffix, (size_t)fence->tail_size + 1);
        writer->head_size = (size_t)fence->depth + fence->tail_size + 1;
        if (og_pgm_page_find(page, open_head(writer)).number !=
            first_child + writer->slots[i + 1].rank)
            return false;
    }
    return true;
}

og_status og_pgm_writer_finish(og_pgm_writer *writer, uint32_t first_child, bool is_leaf,
                               uint8_t *page, size_t *size) {
    close_stretch(writer);
    const size_t slots = OG_PGM_DIRECTORY_AT + og_fences_write(writer->heads, writer->head_count,
                                                               page + OG_PGM_DIRECTORY_AT);
    const size_t bodies = slots + (writer->head_count + 1) * OG_PGM_SLOT_BYTES;
    og_store_u32(page + OG_PGM_FIRST_CHILD_AT, first_child);
    og_store_u16(page + OG_PGM_SLOTS_OFFSET_AT, (uint16_t)slots);
    page[OG_PGM_IS_LEAF_AT] = is_leaf;
    for (size_t i = 0; i <= writer->head_count; i++) {
        og_pgm_slot slot = writer->slots[i];
        slot.offset = (uint16_t)(slot.offset + bodies);
        og_pgm_slot_store(page + slots + i * OG_PGM_SLOT_BYTES, slot);
    }
    memcpy(page + bodies, writer->bodies, writer->bodies_size);
    *size = bodies + writer->bodies_size;

    const bool reads_back = !writer->has_misread && og_pgm_page_is_valid(page) &&
                            heads_are_found(writer, first_child, page);
    memset(writer, 0, sizeof *writer);
    if (!reads_back)
        return og_fail(OG_CORRUPT, "a new index page does not read back as built; report this bug");
    return OG_OK;
}
