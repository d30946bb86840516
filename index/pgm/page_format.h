/* An index page: separators in stretches, each coded as suits it. See docs/index.md.
 *
 *     | header: 12 | directory | slots: 4 each | stretches |
 *
 * The directory is a fence list of the stretches' heads, their first separators. Stretch 0 has the
 * empty key for its head, so a page of one stretch, as is usual for integers, has an empty list.
 *
 * A root is mostly empty and its last child seldom full, so where both fit they share a page: the
 * child, as the guest, follows in the same format, with offsets that count from its own start. */
#ifndef OG_INDEX_PGM_PAGE_FORMAT_H
#define OG_INDEX_PGM_PAGE_FORMAT_H

#include "index/pgm/bit_field.h"
#include "pager/bytes.h"
#include "pager/page.h"

enum {
    OG_PGM_FIRST_CHILD_AT = 0,  /* u32 */
    OG_PGM_SLOTS_OFFSET_AT = 4, /* u16 */
    OG_PGM_IS_LEAF_AT = 6,      /* u8 */
    OG_PGM_GUEST_OFFSET_AT = 8, /* u16, zero if there is none */
    OG_PGM_GUEST_RANK_AT = 10,  /* u16 */
    OG_PGM_DIRECTORY_AT = 12,
    OG_PGM_SLOT_BYTES = 4,
    OG_PGM_MAX_SEPARATORS = 32767
};

typedef struct og_pgm_slot {
    uint16_t offset; /* of the stretch in the page */
    uint16_t rank;   /* the separators up to and including its head */
    bool is_model;
} og_pgm_slot;

_Static_assert(OG_PAGE_BYTES == 1 << 12, "an offset in a page takes twelve bits");

static inline og_pgm_slot og_pgm_slot_load(const uint8_t *from) {
    const uint32_t word = og_load_u32(from);
    return (og_pgm_slot){.offset = (uint16_t)og_bit_field(word, 0, 12),
                         .is_model = og_bit_field(word, 12, 1),
                         .rank = (uint16_t)og_bit_field(word, 16, 16)};
}

static inline void og_pgm_slot_store(uint8_t *to, og_pgm_slot slot) {
    og_store_u32(to, slot.offset | (uint32_t)slot.is_model << 12 | (uint32_t)slot.rank << 16);
}

#endif
