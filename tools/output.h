/* Standard output, gathered into blocks. All that the command prints there goes through here.
 *
 * Once a write has failed, output is dropped and every later flush gives the same failure. A caller
 * that prints little may therefore leave the checking to the last flush. */
#ifndef OG_TOOLS_OUTPUT_H
#define OG_TOOLS_OUTPUT_H

#include "failure.h"
#include "hex.h"

cli_status output_byte(char byte);
cli_status output_bytes(og_slice bytes);
cli_status output_escaped(og_slice bytes);
cli_status output_hex(og_slice bytes, hex_case letters);

/* For help and summaries; too slow for rows. */
cli_status output_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

cli_status output_flush(void);

/* True if output goes to a file, and so neither to the terminal nor to a program that may use it.
 */
bool output_is_file(void);

#endif
