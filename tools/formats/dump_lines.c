#include "formats/dump_lines.h"

#include "formats/text_check.h"
#include "hex.h"
#include "slice.h"
#include "spelling.h"

#include <inttypes.h>

static cli_status read_piece(dump_lines *lines) {
    CLI_TRY(input_read_line(lines->in, &lines->piece));
    const og_slice text = slice_without_return(lines->piece.text);
    lines->cut_bytes = lines->piece.text.size - text.size;
    lines->piece.text = text;
    return CLI_OK;
}

cli_status dump_lines_next(dump_lines *lines) {
    CLI_TRY(read_piece(lines));
    if (lines->number == 0) {
        CLI_TRY(text_check_first_line(lines->in->name, lines->piece, true));
        (void)slice_take(&lines->piece.text, UTF8_BOM);
    }
    lines->number++;
    return CLI_OK;
}

cli_status dump_lines_check_short(const dump_lines *lines) {
    if (lines->piece.end != LINE_GOES_ON)
        return CLI_OK;
    return cli_fail(CLI_USAGE, "%s is longer than any line but a key or value can be",
                    escape_quote(lines->piece.text).text);
}

cli_status dump_lines_check_whole(const dump_lines *lines) {
    if (lines->piece.end != LINE_FILE_END)
        return CLI_OK;
    return cli_fail(CLI_USAGE, "the input ends with no newline, so it is truncated");
}

cli_status dump_decode_hex(void *context, og_slice *text, bool is_last, og_buffer *bytes) {
    (void)context;
    const size_t used = hex_decode(*text, (uint8_t *)bytes->data + bytes->size);
    bytes->size += used / 2;
    *text = slice_from(*text, used);
    if (text->size > 1)
        return cli_fail(CLI_USAGE, "%s is not two hex digits",
                        escape_quote(slice_to(*text, 2)).text);
    if (text->size == 1 && is_last)
        return cli_fail(CLI_USAGE, "%s is left over; each byte takes two hex digits",
                        escape_quote(*text).text);
    return CLI_OK;
}

cli_status dump_lines_decode(dump_lines *lines, og_slice text, dump_decoder decode, void *context,
                             og_buffer *bytes) {
    bytes->size = 0;
    for (;;) {
        CLI_TRY(dump_lines_check_whole(lines));
        const bool is_last = lines->piece.end != LINE_GOES_ON;
        CLI_TRY(from_library(og_buffer_reserve(bytes, bytes->size + text.size + 1)));
        CLI_TRY(decode(context, &text, is_last, bytes));
        if (bytes->size > OG_MAX_VALUE_BYTES)
            return spelling_refuse_long_value();
        if (is_last)
            return CLI_OK;
        input_put_back(lines->in, text.size + lines->cut_bytes);
        CLI_TRY(read_piece(lines));
        text = lines->piece.text;
    }
}

cli_status dump_lines_place(const dump_lines *lines, cli_status status) {
    if (status != CLI_USAGE || lines->number == 0)
        return status;
    return cli_fail(status, "%s: line %" PRIu64 ": %s", lines->in->name, lines->number,
                    failure_message());
}
