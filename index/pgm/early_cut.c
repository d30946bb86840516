#include "index/pgm/early_cut.h"

#include "index/pgm/bit_field.h"

#define RECENT_BOUNDARIES 32

/* About one boundary in seven between random integers is this much finer than the mean. */
#define NARROW_GAP_BITS 2

/* Longer keys leave more room unused, so they must save more: a byte for each this many. */
#define KEY_BYTES_PER_SAVED_BYTE 32

static size_t shared_bits(const og_boundary *boundary) {
    const uint64_t difference =
        boundary->last_word ^ og_key_word(boundary->next, boundary->shared_bytes);
    return 8 * (size_t)boundary->shared_bytes + 64 - og_bit_width(difference);
}

void og_early_cut_observe(og_early_cut *policy, const og_boundary *boundary) {
    const size_t bits = shared_bits(boundary);
    if (policy->recent_bits == 0)
        policy->recent_bits = bits * RECENT_BOUNDARIES;
    policy->recent_bits += bits - policy->recent_bits / RECENT_BOUNDARIES;
}

bool og_early_cut_pays(const og_early_cut *policy, og_slice before_last, og_slice last,
                       og_slice next) {
    const og_boundary early = og_boundary_between(before_last, last);
    const og_boundary late = og_boundary_between(last, next);
    const bool is_modelled = policy->coding == OG_PGM_UNDECIDED ? last.size == 8 && next.size == 8
                                                                : policy->coding == OG_PGM_MODEL;
    if (!is_modelled)
        return early.shared_bytes + last.size / KEY_BYTES_PER_SAVED_BYTE < late.shared_bytes;
    /* The narrowest gap sets a whole segment's grid, so only an unusual one is worth avoiding. */
    const size_t bits = shared_bits(&late);
    return policy->recent_bits > 0 && shared_bits(&early) < bits &&
           bits * RECENT_BOUNDARIES >= policy->recent_bits + NARROW_GAP_BITS * RECENT_BOUNDARIES;
}
