/* Any bytes as one line of UTF-8 text, and back: \t, \n, \r, \\ and \xHH.
 *
 * Encoding escapes only backslashes, control bytes, invalid UTF-8 and a leading BOM. */
#ifndef OG_TOOLS_ESCAPE_H
#define OG_TOOLS_ESCAPE_H

#include "failure.h"

/* The longest escape, and also the longest UTF-8 character. */
#define ESCAPE_MAX_BYTES 4

/* Encodes `bytes` from `*position` on, as far as fits in `room_bytes`, and advances the position.
 * Returns the size of the text. Any room of at least ESCAPE_MAX_BYTES makes progress. */
size_t escape_encode(og_slice bytes, size_t *position, char *text, size_t room_bytes);

/* The start of some bytes, encoded and in quotes, for a message: escape_quote(key).text. */
typedef struct quotation {
    char text[72];
} quotation;

quotation escape_quote(og_slice bytes);

/* How much of `text` comes before any backslash or control byte, and so stands for itself. */
size_t escape_plain_bytes(og_slice text);

/* Appends what `text` stands for to `bytes`. */
cli_status escape_decode(og_slice text, og_buffer *bytes);

/* For text that comes in pieces: how much of `piece` can be decoded without cutting an escape. */
size_t escape_whole_bytes(og_slice piece);

#endif
