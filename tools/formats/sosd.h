/* The key files of the SOSD benchmark, all little-endian:
 *
 *     | count: 8 bytes | that many keys, sorted, with repeats: 4 or 8 bytes each |
 *
 * Only the file's size tells the width. Either becomes a u64 key with an empty value. */
#ifndef OG_TOOLS_FORMATS_SOSD_H
#define OG_TOOLS_FORMATS_SOSD_H

#include "formats/format.h"

/* True if the count at the start accounts for exactly this size. */
bool sosd_fits_size(og_slice start, uint64_t total_bytes);

/* Weaker evidence, for a pipe or a truncated file: the count is below 2^32. */
bool sosd_could_start(og_slice start);

cli_status sosd_read(input *in, spelling style, row_sink sink);

#endif
