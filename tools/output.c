#include "output.h"

#include "escape.h"
#include "slice.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The size of a pipe, so that its reader works on one block while we fill the next. */
#define PIPE_BLOCK_BYTES ((size_t)64 << 10)
#define FILE_BLOCK_BYTES ((size_t)512 << 10)
#define WRITE_BEHIND_BYTES ((size_t)2 << 20)

static char block[FILE_BLOCK_BYTES];
static size_t used_bytes, block_bytes = PIPE_BLOCK_BYTES;
static int write_error;

/* A long output to a file goes in larger blocks. It is sent on to the disk and leaves the OS cache
 * once there, so that its pages serve again instead of pushing other files out. */
static void write_behind(size_t written_bytes) {
    static size_t pending_bytes;
    static off_t start = -1; /* what lies before is not ours to drop */
    pending_bytes += written_bytes;
    if (pending_bytes < WRITE_BEHIND_BYTES)
        return;
    if (output_is_file()) {
        block_bytes = FILE_BLOCK_BYTES;
        start = start < 0 ? lseek(STDOUT_FILENO, 0, SEEK_CUR) - (off_t)pending_bytes : start;
        (void)posix_fadvise(STDOUT_FILENO, start, 0, POSIX_FADV_DONTNEED);
    }
    pending_bytes = 0;
}

cli_status output_flush(void) {
    for (size_t done = 0; done < used_bytes && !write_error;) {
        const ssize_t written = write(STDOUT_FILENO, block + done, used_bytes - done);
        if (written < 0)
            write_error = errno;
        else
            done += (size_t)written;
    }
    write_behind(used_bytes);
    used_bytes = 0;
    if (write_error == EPIPE)
        return CLI_PIPE_CLOSED;
    if (write_error)
        return cli_fail(CLI_FAILED, "cannot write to standard output: %s", strerror(write_error));
    return CLI_OK;
}

cli_status output_byte(char byte) {
    if (used_bytes == block_bytes)
        CLI_TRY(output_flush());
    block[used_bytes++] = byte;
    return CLI_OK;
}

cli_status output_bytes(og_slice bytes) {
    while (bytes.size > 0) {
        if (used_bytes == block_bytes)
            CLI_TRY(output_flush());
        const size_t room = block_bytes - used_bytes;
        const size_t taken = bytes.size < room ? bytes.size : room;
        memcpy(block + used_bytes, bytes.data, taken);
        used_bytes += taken;
        bytes = slice_from(bytes, taken);
    }
    return CLI_OK;
}

cli_status output_escaped(og_slice bytes) {
    for (size_t position = 0;;) {
        used_bytes += escape_encode(bytes, &position, block + used_bytes, block_bytes - used_bytes);
        if (position == bytes.size)
            return CLI_OK;
        CLI_TRY(output_flush());
    }
}

cli_status output_hex(og_slice bytes, hex_case letters) {
    while (bytes.size > 0) {
        if (block_bytes - used_bytes < 2)
            CLI_TRY(output_flush());
        const size_t room = (block_bytes - used_bytes) / 2;
        const size_t taken = bytes.size < room ? bytes.size : room;
        hex_encode(slice_to(bytes, taken), letters, block + used_bytes);
        used_bytes += 2 * taken;
        bytes = slice_from(bytes, taken);
    }
    return CLI_OK;
}

cli_status output_format(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (size < 0)
        return cli_fail_memory();
    const cli_status status = output_bytes(og_slice_of(text, (size_t)size));
    free(text);
    return status;
}

bool output_is_file(void) {
    struct stat info;
    return fstat(STDOUT_FILENO, &info) == 0 && S_ISREG(info.st_mode);
}
