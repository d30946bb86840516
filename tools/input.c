#include "input.h"

#include "progress.h"
#include "slice.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

cli_status input_open(input *in, const char *path) {
    const bool standard = strcmp(path, "-") == 0;
    *in = (input){.name = standard ? "standard input" : path,
                  .descriptor = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY)};
    struct stat info;
    if (in->descriptor < 0 || fstat(in->descriptor, &info) != 0)
        return cli_fail(CLI_USAGE, "cannot open %s: %s", in->name, strerror(errno));
    if (S_ISDIR(info.st_mode))
        return cli_fail(CLI_USAGE, "%s is a folder, not a file", in->name);
    in->total_bytes = S_ISREG(info.st_mode) ? (uint64_t)info.st_size : 0;
    in->block = malloc(INPUT_BLOCK_BYTES);
    return in->block ? CLI_OK : cli_fail_memory();
}

void input_close(input *in) {
    if (in->descriptor >= 0)
        (void)close(in->descriptor);
    free(in->block);
}

static og_slice untaken(const input *in) {
    return og_slice_of(in->block + in->start, in->end - in->start);
}

/* Moves the untaken bytes to the front of the block, and reads once into the room behind them. */
static cli_status read_more(input *in) {
    memmove(in->block, in->block + in->start, in->end - in->start);
    in->end -= in->start;
    in->start = 0;
    const ssize_t size = read(in->descriptor, in->block + in->end, INPUT_BLOCK_BYTES - in->end);
    if (size < 0)
        return cli_fail(CLI_FAILED, "cannot read %s: %s", in->name, strerror(errno));
    in->ended = size == 0;
    in->end += (size_t)size;
    in->read_bytes += (size_t)size;
    progress_update(NULL, in->read_bytes, in->total_bytes);
    return CLI_OK;
}

cli_status input_read_line(input *in, line_piece *piece) {
    for (size_t size = 0;;) {
        const og_slice bytes = untaken(in);
        size += slice_find(slice_from(bytes, size), '\n');
        piece->text = og_slice_of(bytes.data, size);
        if (size < bytes.size) {
            piece->end = LINE_NEWLINE;
            in->start += size + 1;
            return CLI_OK;
        }
        if (in->ended || size == INPUT_BLOCK_BYTES) {
            piece->end = in->ended ? LINE_FILE_END : LINE_GOES_ON;
            in->start += size;
            return CLI_OK;
        }
        CLI_TRY(read_more(in));
    }
}

void input_put_back(input *in, size_t size) {
    in->start -= size;
}

cli_status input_read_block(input *in, og_slice *bytes) {
    if (in->start == in->end && !in->ended)
        CLI_TRY(read_more(in));
    *bytes = untaken(in);
    in->start = in->end;
    return CLI_OK;
}
