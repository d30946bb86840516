/* A file or standard input, read once from start to end through one block of memory. Reading
 * advances the progress bar. */
#ifndef OG_TOOLS_INPUT_H
#define OG_TOOLS_INPUT_H

#include "failure.h"

#define INPUT_BLOCK_BYTES 262144

typedef struct input {
    const char *name; /* for messages */
    const char *path; /* NULL if no path leads to what the descriptor reads */
    int descriptor;
    bool is_folder;
    uint64_t read_bytes;
    uint64_t total_bytes; /* 0 if unknown, as for a pipe */
    bool ended;
    /* | taken | start: read, not yet taken | end: free | */
    char *block;
    size_t start, end;
} input;

/* "-" is standard input. Close the input even if this fails. */
cli_status input_open(input *in, const char *path);
cli_status input_open_file_or_folder(input *in, const char *path);
void input_close(input *in);

/* For readers that need the size or random access: copies input of unknown size to a temporary file
 * and reads that instead. It stops copying once past `max_bytes`. Nothing may have been taken. */
cli_status input_make_file(input *in, uint64_t max_bytes);

/* The next bytes, without taking them: at least `size`, which is at most a block, unless the input
 * ends first. They are valid until the next read. */
cli_status input_peek(input *in, size_t size, og_slice *bytes);

/* Takes bytes that were peeked at. */
static inline void input_skip(input *in, size_t size) {
    in->start += size;
}

/* What ends a piece of a line. */
typedef enum line_end {
    LINE_NEWLINE,
    LINE_FILE_END,
    LINE_GOES_ON /* the piece fills the block, and the next call gives more of the same line */
} line_end;

typedef struct line_piece {
    og_slice text; /* without the newline; valid until the next read */
    line_end end;
} line_piece;

cli_status input_read_line(input *in, line_piece *piece);

/* Puts back the last bytes taken, as of a piece whose line goes on, to start the next read. */
void input_put_back(input *in, size_t size);

/* The next bytes, valid until the next read; none at the end of the input. */
cli_status input_read_block(input *in, og_slice *bytes);

#endif
