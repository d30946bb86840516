/* A node is what one level keeps in a page: the whole of it, unless the root has a guest. */
#include "index/pgm/fences.h"
#include "index/pgm/model.h"
#include "index/pgm/page_format.h"
#include "index/pgm/pgm.h"

static bool stretch_is_valid(const uint8_t *node, size_t room, og_pgm_slot slot) {
    if (slot.offset > room)
        return false;
    return slot.is_model ? og_model_is_valid(node + slot.offset, room - slot.offset)
                         : og_fences_are_valid(node + slot.offset, room - slot.offset);
}

static bool node_is_valid(const uint8_t *page, size_t offset) {
    if (offset + OG_PGM_DIRECTORY_AT > OG_PAGE_PAYLOAD_BYTES)
        return false;
    const uint8_t *node = page + offset, *directory = node + OG_PGM_DIRECTORY_AT;
    const size_t room = OG_PAGE_PAYLOAD_BYTES - offset;
    if (!og_fences_are_valid(directory, room - OG_PGM_DIRECTORY_AT))
        return false;
    const size_t stretches = og_fences_header_load(directory).count + 1;
    const size_t slots = og_load_u16(node + OG_PGM_SLOTS_OFFSET_AT);
    if (slots + stretches * OG_PGM_SLOT_BYTES > room)
        return false;
    for (size_t i = 0; i < stretches; i++)
        if (!stretch_is_valid(node, room, og_pgm_slot_load(node + slots + i * OG_PGM_SLOT_BYTES)))
            return false;
    return true;
}

bool og_pgm_page_is_valid(const uint8_t *page) {
    const size_t guest = og_load_u16(page + OG_PGM_GUEST_OFFSET_AT);
    return node_is_valid(page, 0) && (guest == 0 || node_is_valid(page, guest));
}

/* How many of the node's separators are at most `key`. */
static inline size_t node_rank(const uint8_t *node, og_slice key) {
    const uint8_t *slots = node + og_load_u16(node + OG_PGM_SLOTS_OFFSET_AT);
    /* Each line of a directory or a stretch is found only through the one before it. */
    __builtin_prefetch(node + OG_CACHE_LINE_BYTES);
    __builtin_prefetch(node + 2 * OG_CACHE_LINE_BYTES);
    __builtin_prefetch(slots);
    size_t matched = 0;
    const size_t stretch = og_fences_rank(node + OG_PGM_DIRECTORY_AT, key, &matched);
    const og_pgm_slot slot = og_pgm_slot_load(slots + stretch * OG_PGM_SLOT_BYTES);
    const uint8_t *body = node + slot.offset;
    __builtin_prefetch(body + OG_CACHE_LINE_BYTES);
    __builtin_prefetch(body + 2 * OG_CACHE_LINE_BYTES);
    __builtin_prefetch(body + 3 * OG_CACHE_LINE_BYTES);
    return slot.rank + (slot.is_model ? og_model_rank(body, key, matched)
                                      : og_fences_rank(body, key, &matched));
}

og_pgm_step og_pgm_page_find(const uint8_t *page, og_slice key) {
    const uint8_t *node = page;
    for (size_t guest = og_load_u16(page + OG_PGM_GUEST_OFFSET_AT);; guest = 0) {
        const size_t rank = node_rank(node, key);
        if (guest == 0 || rank != og_load_u16(page + OG_PGM_GUEST_RANK_AT))
            return (og_pgm_step){.number =
                                     og_load_u32(node + OG_PGM_FIRST_CHILD_AT) + (uint32_t)rank,
                                 .is_target = node[OG_PGM_IS_LEAF_AT] != 0};
        node += guest;
    }
}
