#include "index/pgm/fences.h"
#include "index/pgm/model.h"
#include "index/pgm/page_format.h"
#include "index/pgm/pgm.h"

static bool stretch_is_valid(const uint8_t *page, og_pgm_slot slot) {
    if (slot.offset > OG_PAGE_PAYLOAD_BYTES)
        return false;
    const size_t room = OG_PAGE_PAYLOAD_BYTES - slot.offset;
    return slot.is_model ? og_model_is_valid(page + slot.offset, room)
                         : og_fences_are_valid(page + slot.offset, room);
}

bool og_pgm_page_is_valid(const uint8_t *page) {
    const uint8_t *directory = page + OG_PGM_DIRECTORY_AT;
    if (!og_fences_are_valid(directory, OG_PAGE_PAYLOAD_BYTES - OG_PGM_DIRECTORY_AT))
        return false;
    const size_t stretches = og_fences_header_load(directory).count + 1;
    const size_t slots = og_load_u16(page + OG_PGM_SLOTS_OFFSET_AT);
    if (slots + stretches * OG_PGM_SLOT_BYTES > OG_PAGE_PAYLOAD_BYTES)
        return false;
    for (size_t i = 0; i < stretches; i++)
        if (!stretch_is_valid(page, og_pgm_slot_load(page + slots + i * OG_PGM_SLOT_BYTES)))
            return false;
    return true;
}

og_pgm_step og_pgm_page_find(const uint8_t *page, og_slice key) {
    const uint8_t *slots = page + og_load_u16(page + OG_PGM_SLOTS_OFFSET_AT);
    size_t matched = 0;
    const size_t stretch = og_fences_rank(page + OG_PGM_DIRECTORY_AT, key, &matched);
    const og_pgm_slot slot = og_pgm_slot_load(slots + stretch * OG_PGM_SLOT_BYTES);
    const size_t rank = slot.is_model ? og_model_rank(page + slot.offset, key, matched)
                                      : og_fences_rank(page + slot.offset, key, &matched);
    return (og_pgm_step){.number =
                             og_load_u32(page + OG_PGM_FIRST_CHILD_AT) + slot.rank + (uint32_t)rank,
                         .is_target = page[OG_PGM_IS_LEAF_AT] != 0};
}
