#include "formats/sosd.h"

#include "slice.h"

#include <endian.h>
#include <inttypes.h>

#define COUNT_BYTES 8

/* Keeps the sizes that a count implies from overflowing. */
#define MAX_COUNT (UINT64_MAX / 16)

static uint64_t number_at(og_slice bytes, size_t width) {
    uint64_t number = 0;
    memcpy(&number, bytes.data, width);
    return le64toh(number);
}

static uint64_t file_bytes(uint64_t count, size_t width) {
    return COUNT_BYTES + count * width;
}

/* 0 if neither width fits. */
static size_t key_width(uint64_t count, uint64_t total_bytes) {
    if (count > MAX_COUNT)
        return 0;
    return total_bytes == file_bytes(count, 8) ? 8 : total_bytes == file_bytes(count, 4) ? 4 : 0;
}

bool sosd_fits_size(og_slice start, uint64_t total_bytes) {
    return start.size >= COUNT_BYTES && key_width(number_at(start, COUNT_BYTES), total_bytes) > 0;
}

bool sosd_could_start(og_slice start) {
    return start.size >= COUNT_BYTES && number_at(start, COUNT_BYTES) <= UINT32_MAX;
}

static cli_status read_number(input *in, size_t width, uint64_t *number) {
    og_slice bytes;
    CLI_TRY(input_peek(in, width, &bytes));
    if (bytes.size < width)
        return cli_fail(CLI_USAGE, "%s ends at byte %" PRIu64 ", so it is truncated", in->name,
                        in->read_bytes);
    *number = number_at(bytes, width);
    input_skip(in, width);
    return CLI_OK;
}

static cli_status find_shape(input *in, uint64_t *count, size_t *width) {
    CLI_TRY(read_number(in, COUNT_BYTES, count));
    if (*count > MAX_COUNT)
        return cli_fail(CLI_USAGE, "%s is not SOSD: its first 8 bytes are no count of keys",
                        in->name);
    input_put_back(in, COUNT_BYTES);
    CLI_TRY(input_make_file(in, file_bytes(*count, 8)));
    *width = key_width(*count, in->total_bytes);
    if (*width > 0)
        return read_number(in, COUNT_BYTES, count);
    const bool longer = in->total_bytes > file_bytes(*count, 8);
    return cli_fail(CLI_USAGE,
                    "%s starts as SOSD with %" PRIu64 " keys, which take %" PRIu64 " or %" PRIu64
                    " bytes, but %s byte %" PRIu64 ", so it is %s or of another format",
                    in->name, *count, file_bytes(*count, 4), file_bytes(*count, 8),
                    longer ? "goes on past" : "ends at",
                    longer ? file_bytes(*count, 8) : in->total_bytes,
                    longer ? "damaged" : "truncated");
}

cli_status sosd_read(input *in, spelling style, row_sink sink) {
    (void)style;
    uint64_t count, previous = 0;
    size_t width;
    CLI_TRY(find_shape(in, &count, &width));
    for (uint64_t i = 0; i < count; i++) {
        uint64_t number;
        CLI_TRY(read_number(in, width, &number));
        /* Half of a file of wide keys has the size of a whole one of narrow keys. */
        if (number < previous)
            return cli_fail(CLI_USAGE,
                            "%s: byte %" PRIu64 ": key %" PRIu64 " follows %" PRIu64
                            ", but SOSD keys are sorted, so the file is truncated or damaged",
                            in->name, file_bytes(i, width), number, previous);
        previous = number;
        const uint64_t key = htobe64(number);
        CLI_TRY(sink.put(sink.context, og_slice_of(&key, sizeof key), og_slice_of(NULL, 0)));
    }
    return CLI_OK;
}
