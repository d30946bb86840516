/* Where a stretch could end, and what it would cost, under each coding. */
#ifndef OG_INDEX_PGM_STRETCH_PLAN_H
#define OG_INDEX_PGM_STRETCH_PLAN_H

#include "index/pgm/boundary.h"
#include "index/pgm/fences.h"
#include "index/pgm/segment.h"

#define OG_STRETCH_CUT_HORIZON 64

/* How many of these fences, at most the horizon, to keep in a stretch. The next becomes a head,
 * and unless `may_take_all` it is one of these, since a head that is not yet in sight may be dear.
 */
size_t og_stretch_cut(const og_fence *fences, size_t count, bool may_take_all);

/* The shortest prefix of the head under which the most boundaries differ within eight bytes. */
size_t og_stretch_prefix(og_slice head, const og_boundary *boundaries, size_t count);

/* Turns boundaries into gaps between words, up to one that leaves the prefix or whose words tie.
 * Returns how many. */
size_t og_stretch_gaps(og_slice prefix, const og_boundary *boundaries, size_t count, og_gap *gaps);

/* A low estimate: small entries, a share of a stretch's overhead, and no tail for the first. */
size_t og_stretch_bytes_as_fences(const og_boundary *boundaries, size_t count);

#endif
