/* Bytes as two hexadecimal digits each, and back. Whole dumps pass through here. */
#ifndef OG_TOOLS_HEX_H
#define OG_TOOLS_HEX_H

#include <ogive/types.h>

typedef enum hex_case {
    HEX_LOWER,
    HEX_UPPER
} hex_case;

/* `text` has room for twice the size of `bytes`. */
void hex_encode(og_slice bytes, hex_case letters, char *text);

/* Takes either case, and stops at the first pair that is not two digits. Returns how much of the
 * text it used. `bytes` has room for half the size of `text`. */
size_t hex_decode(og_slice text, uint8_t *bytes);

/* The byte that the two digits at `offset` spell, or -1. */
int hex_decode_pair(og_slice text, size_t offset);

/* Takes "0x" or "0X" off the start of `*text`, if it is there. */
bool hex_take_prefix(og_slice *text);

#endif
