#include "index/pgm/stretch_plan.h"

/* A search scans half a stretch on average. */
#define MAX_STRETCH_FENCES 31

/* About what a stretch costs beyond its separators: a slot, a header and a wider entry. */
#define STRETCH_OVERHEAD_BYTES 10

/* A head is coded against the head before it, and so repeats any bytes that the fences between them
 * added. This is a shortest path over the cuts, with those bytes and the overhead as their cost. */
size_t og_stretch_cut(const og_fence *fences, size_t count, bool may_take_all) {
    size_t cost_from[OG_STRETCH_CUT_HORIZON + 1], cut = count;
    for (size_t start = count + 1; start-- > 0;) {
        const bool can_end = count - start <= (may_take_all ? MAX_STRETCH_FENCES : 0);
        const size_t limit = og_min(count, start + MAX_STRETCH_FENCES + 1);
        size_t best = can_end ? 0 : SIZE_MAX, min_depth = SIZE_MAX;
        cut = count;
        for (size_t head = start; head < limit && !can_end; head++) {
            min_depth = og_min(min_depth, fences[head].depth);
            const size_t cost =
                STRETCH_OVERHEAD_BYTES + fences[head].depth - min_depth + cost_from[head + 1];
            cut = cost <= best ? head : cut;
            best = og_min(best, cost);
        }
        cost_from[start] = best;
    }
    return cut;
}

size_t og_stretch_prefix(og_slice head, const og_boundary *boundaries, size_t count) {
    size_t prefix_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t needed = og_max(prefix_bytes + 7, boundaries[i].shared_bytes) - 7;
        if (needed > og_key_shared_bytes(head, boundaries[i].next))
            break;
        prefix_bytes = needed;
    }
    return prefix_bytes;
}

size_t og_stretch_gaps(og_slice prefix, const og_boundary *boundaries, size_t count, og_gap *gaps) {
    for (size_t i = 0; i < count; i++) {
        const og_boundary *boundary = &boundaries[i];
        if (og_key_shared_bytes(prefix, boundary->next) < prefix.size ||
            boundary->shared_bytes >= prefix.size + 8)
            return i;
        const size_t shared_bits = 8 * (boundary->shared_bytes - prefix.size);
        gaps[i].high = og_key_word(boundary->next, prefix.size);
        gaps[i].low =
            (gaps[i].high & ~(UINT64_MAX >> shared_bits)) | boundary->last_word >> shared_bits;
        if (gaps[i].low == gaps[i].high)
            return i;
    }
    return count;
}

size_t og_stretch_bytes_as_fences(const og_boundary *boundaries, size_t count) {
    size_t size = 2 * count + count / 2;
    for (size_t i = 1; i < count; i++)
        size +=
            og_fence_after(og_boundary_fence(&boundaries[i - 1]), og_boundary_fence(&boundaries[i]))
                .tail_size;
    return size;
}
