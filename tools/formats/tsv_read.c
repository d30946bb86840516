#include "formats/tsv.h"

#include "formats/text_check.h"
#include "slice.h"

#include <ctype.h>
#include <inttypes.h>

_Static_assert(INPUT_BLOCK_BYTES > 2 * SPELLING_MAX_KEY_TEXT_BYTES,
               "a line's first piece holds all of any key that is within the limit");

typedef struct tsv_reader {
    input *in;
    spelling style;
    row_sink sink;
    uint64_t line_number;
    bool seen_row;
    line_piece piece;
    og_buffer key_storage, value_storage;
} tsv_reader;

/* Either byte, unescaped, more likely means a file of another shape than a part of the data. */
static cli_status check_field(const tsv_reader *reader, og_slice text) {
    if (reader->style.raw)
        return CLI_OK;
    if (slice_contains(text, '\r'))
        return cli_fail(CLI_USAGE,
                        "a carriage return inside the line; end lines with LF or CRLF, and "
                        "write \\r for a CR in the data or use --raw");
    if (slice_contains(text, '\t'))
        return cli_fail(CLI_USAGE,
                        "a second tab, but a row is one key and one value; write \\t for a "
                        "tab in the value, or use --raw to take all after the first tab");
    return CLI_OK;
}

static bool looks_like_header(const tsv_reader *reader, og_slice key_text) {
    if (reader->seen_row || key_text.size == 0 || spelling_is_text(reader->style))
        return false;
    const uint8_t first = slice_at(key_text, 0);
    return isalpha(first) || first == '#' || first == '_' || first == '"' || first > 0x7F;
}

/* Reads the key that starts the line, and gives the text after its tab. */
static cli_status parse_key(tsv_reader *reader, og_slice line, og_slice *key, og_slice *rest) {
    spelling style = reader->style;
    og_slice text = og_slice_of(line.data, escape_plain_bytes(line));
    /* On most lines that one pass has both found the key's end and shown that it has no escape. */
    if (text.size == line.size || slice_at(line, text.size) == '\t') {
        style.raw = true;
    } else {
        text.size = slice_find(line, '\t');
        CLI_TRY(check_field(reader, text));
    }
    *rest = slice_from(line, text.size < line.size ? text.size + 1 : text.size);
    const cli_status status = spelling_parse_key(style, text, &reader->key_storage, key);
    if (status == CLI_USAGE && looks_like_header(reader, text))
        return cli_fail(status, "%s; if this line is a header, drop it with `tail -n +%" PRIu64 "`",
                        failure_message(), reader->line_number + 1);
    return status;
}

/* Decodes a value whose line is longer than the block, piece by piece (T3). */
static cli_status gather_value(tsv_reader *reader, og_slice text, og_slice *value) {
    og_buffer *storage = &reader->value_storage;
    storage->size = 0;
    for (;;) {
        const bool goes_on = reader->piece.end == LINE_GOES_ON;
        /* Where the line goes on, a last CR may yet turn out to be half of a CRLF. */
        og_slice whole = slice_without_return(text);
        if (goes_on && !reader->style.raw)
            whole.size = escape_whole_bytes(whole);
        CLI_TRY(check_field(reader, whole));
        CLI_TRY(reader->style.raw ? buffer_append(storage, whole) : escape_decode(whole, storage));
        if (storage->size > OG_MAX_VALUE_BYTES)
            return spelling_refuse_long_value();
        if (!goes_on)
            break;
        input_put_back(reader->in, text.size - whole.size);
        CLI_TRY(input_read_line(reader->in, &reader->piece));
        text = reader->piece.text;
    }
    *value = slice_of_buffer(storage);
    return CLI_OK;
}

static cli_status parse_long_line(tsv_reader *reader, og_slice *key, og_slice *value) {
    const og_slice line = reader->piece.text;
    if (!slice_contains(line, '\t'))
        return spelling_refuse_long_key(line);
    og_slice text;
    CLI_TRY(parse_key(reader, line, key, &text));
    /* The next piece overwrites the block. */
    if (key->data == line.data) {
        reader->key_storage.size = 0;
        CLI_TRY(buffer_append(&reader->key_storage, *key));
        *key = slice_of_buffer(&reader->key_storage);
    }
    return gather_value(reader, text, value);
}

static cli_status parse_line(tsv_reader *reader, og_slice line, og_slice *key, og_slice *value) {
    og_slice text;
    CLI_TRY(parse_key(reader, line, key, &text));
    *value = text;
    if (escape_plain_bytes(text) == text.size)
        return CLI_OK;
    CLI_TRY(check_field(reader, text));
    return spelling_parse_value(reader->style, text, &reader->value_storage, value);
}

static cli_status take_line(tsv_reader *reader) {
    const og_slice line = slice_without_return(reader->piece.text);
    const bool goes_on = reader->piece.end == LINE_GOES_ON;
    if (!goes_on && slice_is_blank(line))
        return CLI_OK;
    og_slice key = {0}, value = {0};
    const cli_status status =
        goes_on ? parse_long_line(reader, &key, &value) : parse_line(reader, line, &key, &value);
    if (status != CLI_OK)
        return cli_fail(status, "%s: line %" PRIu64 ": %s", reader->in->name, reader->line_number,
                        failure_message());
    reader->seen_row = true;
    return reader->sink.put(reader->sink.context, key, value);
}

static cli_status read_lines(tsv_reader *reader) {
    CLI_TRY(input_read_line(reader->in, &reader->piece));
    CLI_TRY(text_check_first_line(reader->in->name, reader->piece, reader->style.raw));
    (void)slice_take(&reader->piece.text, UTF8_BOM);
    for (reader->line_number = 1;; reader->line_number++) {
        CLI_TRY(take_line(reader));
        if (reader->piece.end == LINE_FILE_END)
            return CLI_OK;
        CLI_TRY(input_read_line(reader->in, &reader->piece));
    }
}

cli_status tsv_read(input *in, spelling style, row_sink sink) {
    tsv_reader reader = {.in = in, .style = style, .sink = sink};
    const cli_status status = read_lines(&reader);
    og_buffer_free(&reader.key_storage);
    og_buffer_free(&reader.value_storage);
    return status;
}
