/* Nearly any bytes parse as tsv, so a compressed or UTF-16 file would load as nonsense. This stops
 * it, saying what the file is and what to do. It converts nothing, and refuses nothing that `dump`
 * writes. */
#ifndef OG_TOOLS_FORMATS_TEXT_CHECK_H
#define OG_TOOLS_FORMATS_TEXT_CHECK_H

#include "input.h"

/* With `raw`, a NUL byte alone is no reason to refuse. */
cli_status text_check_first_line(const char *file_name, line_piece line, bool raw);

/* True if the bytes start with the mark of a compressor or of a wide encoding. */
bool text_check_knows_start(og_slice start);

#endif
