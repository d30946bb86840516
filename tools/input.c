#include "input.h"

#include "progress.h"
#include "slice.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

cli_status input_open_file_or_folder(input *in, const char *path) {
    const bool standard = strcmp(path, "-") == 0;
    *in = (input){.name = standard ? "standard input" : path,
                  .path = standard ? NULL : path,
                  .descriptor = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY)};
    struct stat info;
    if (in->descriptor < 0 || fstat(in->descriptor, &info) != 0)
        return cli_fail(CLI_USAGE, "cannot open %s: %s", in->name, strerror(errno));
    in->is_folder = S_ISDIR(info.st_mode);
    /* Standard input may be a file that another program has read a part of. */
    if (S_ISREG(info.st_mode) && lseek(in->descriptor, 0, SEEK_CUR) == 0)
        in->total_bytes = (uint64_t)info.st_size;
    in->block = malloc(INPUT_BLOCK_BYTES);
    return in->block ? CLI_OK : cli_fail_memory();
}

cli_status input_open(input *in, const char *path) {
    CLI_TRY(input_open_file_or_folder(in, path));
    return in->is_folder ? cli_fail(CLI_USAGE, "%s is a folder, not a file", in->name) : CLI_OK;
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

cli_status input_peek(input *in, size_t size, og_slice *bytes) {
    while (in->end - in->start < size && !in->ended)
        CLI_TRY(read_more(in));
    *bytes = untaken(in);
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

static cli_status refuse_copy(const input *in, const char *folder) {
    return cli_fail(CLI_FAILED, "cannot copy %s to %s: %s; set TMPDIR, or load from a file",
                    in->name, folder, strerror(errno));
}

static cli_status copy_to(input *in, input *copy, const char *folder, uint64_t max_bytes) {
    for (og_slice block; copy->total_bytes <= max_bytes;) {
        CLI_TRY(input_read_block(in, &block));
        if (block.size == 0)
            break;
        while (block.size > 0) {
            const ssize_t written =
                pwrite(copy->descriptor, block.data, block.size, (off_t)copy->total_bytes);
            if (written < 0)
                return refuse_copy(in, folder);
            copy->total_bytes += (size_t)written;
            block = slice_from(block, (size_t)written);
        }
    }
    return CLI_OK;
}

cli_status input_make_file(input *in, uint64_t max_bytes) {
    if (in->total_bytes > 0)
        return CLI_OK;
    const char *folder = getenv("TMPDIR");
    if (!folder || !*folder)
        folder = P_tmpdir;
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/ogive-XXXXXX", folder);
    input copy = {.name = in->name, .descriptor = mkstemp(path), .block = in->block};
    if (copy.descriptor < 0)
        return refuse_copy(in, folder);
    (void)unlink(path);
    const cli_status status = copy_to(in, &copy, folder, max_bytes);
    (void)close(in->descriptor);
    *in = copy;
    return status;
}
