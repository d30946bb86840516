/* When to end a page a row early for a cheaper separator. A zeroed policy is ready for use. */
#ifndef OG_INDEX_PGM_EARLY_CUT_H
#define OG_INDEX_PGM_EARLY_CUT_H

#include "index/pgm/boundary.h"

typedef enum og_pgm_coding {
    OG_PGM_UNDECIDED,
    OG_PGM_FENCES,
    OG_PGM_MODEL
} og_pgm_coding;

typedef struct og_early_cut {
    og_pgm_coding coding; /* of the latest stretch, and so probably of the next */
    size_t recent_bits;   /* a decaying sum of the bits that the boundaries' keys shared */
} og_early_cut;

void og_early_cut_observe(og_early_cut *policy, const og_boundary *boundary);
bool og_early_cut_pays(const og_early_cut *policy, og_slice before_last, og_slice last,
                       og_slice next);

#endif
