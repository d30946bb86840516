/* The lines of mdb_dump and ldb, which spell bytes as text that may be far longer than a block.
 * A BOM and CRLF change nothing. */
#ifndef OG_TOOLS_FORMATS_DUMP_LINES_H
#define OG_TOOLS_FORMATS_DUMP_LINES_H

#include "input.h"

/* Start with only `in` set. */
typedef struct dump_lines {
    input *in;
    uint64_t number;
    line_piece piece; /* without a last CR */
    size_t cut_bytes; /* 1 if there was such a CR */
} dump_lines;

/* Moves to the next line's first piece. Refuses a file that is no plain text. */
cli_status dump_lines_next(dump_lines *lines);

static inline bool dump_lines_ended(const dump_lines *lines) {
    return lines->piece.end == LINE_FILE_END && lines->piece.text.size == 0;
}

/* For a line that is read as one piece: its rest must not pass for the next line. */
cli_status dump_lines_check_short(const dump_lines *lines);

/* Refuses a line that the input ends in, since half of a value in hex is still hex. */
cli_status dump_lines_check_whole(const dump_lines *lines);

/* Appends the bytes that `*text` spells, for which there is room, and takes what it used off the
 * text. Unless `is_last`, it may leave the start of a byte's spelling. */
typedef cli_status (*dump_decoder)(void *context, og_slice *text, bool is_last, og_buffer *bytes);

cli_status dump_decode_hex(void *context, og_slice *text, bool is_last, og_buffer *bytes);

/* Fills `bytes` from `text`, which ends the current piece, and from the rest of its line. */
cli_status dump_lines_decode(dump_lines *lines, og_slice text, dump_decoder decode, void *context,
                             og_buffer *bytes);

/* Adds the file and the line to a refusal's message. Other results pass unchanged. */
cli_status dump_lines_place(const dump_lines *lines, cli_status status);

#endif
