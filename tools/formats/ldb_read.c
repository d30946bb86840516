#include "formats/ldb.h"

#include "digits.h"
#include "formats/dump_lines.h"
#include "hex.h"

#include <inttypes.h>

#define OLD_SCAN_SEPARATOR " : "

typedef struct ldb_reader {
    dump_lines lines;
    row_sink sink;
    uint64_t uncounted_rows; /* since the last count, as dumps may be joined end to end */
    bool could_be_dump;      /* the last row has the separator of `ldb dump` */
    bool seen_count;
    og_buffer key, value;
} ldb_reader;

bool ldb_claims_line(og_slice line) {
    if (slice_take(&line, LDB_COUNT_LABEL) || slice_contains_text(line, LDB_ARROW))
        return true;
    return hex_take_prefix(&line) && slice_contains_text(line, OLD_SCAN_SEPARATOR "0x");
}

static cli_status check_count(ldb_reader *reader, og_slice text) {
    CLI_TRY(dump_lines_check_short(&reader->lines));
    uint64_t count;
    if (!decimal_parse(text, &count))
        return cli_fail(CLI_USAGE, "%s is not a count of keys", escape_quote(text).text);
    if (count != reader->uncounted_rows)
        return cli_fail(CLI_USAGE,
                        "the dump counts %" PRIu64 " keys but holds %" PRIu64
                        ", so it is truncated or edited",
                        count, reader->uncounted_rows);
    reader->uncounted_rows = 0;
    reader->seen_count = true;
    return CLI_OK;
}

static cli_status refuse_row(og_slice line) {
    return cli_fail(CLI_USAGE,
                    "%s is not a row of the form 0xKEY ==> 0xVALUE; run ldb with --hex, or if "
                    "this is tsv, give --format tsv",
                    escape_quote(line).text);
}

static cli_status take_row(ldb_reader *reader, og_slice line) {
    CLI_TRY(dump_lines_check_whole(&reader->lines));
    og_slice key_text = slice_to(line, slice_find(line, ' '));
    og_slice rest = slice_from(line, key_text.size);
    if (!hex_take_prefix(&key_text))
        return refuse_row(line);
    if (key_text.size > 2 * (size_t)OG_MAX_KEY_BYTES)
        return spelling_refuse_long_key(line);
    reader->could_be_dump = slice_take(&rest, LDB_ARROW);
    if (!(reader->could_be_dump || slice_take(&rest, OLD_SCAN_SEPARATOR)) ||
        !hex_take_prefix(&rest))
        return refuse_row(line);

    reader->key.size = 0;
    CLI_TRY(dump_decode_hex(NULL, &key_text, true, &reader->key));
    CLI_TRY(dump_lines_decode(&reader->lines, rest, dump_decode_hex, NULL, &reader->value));
    reader->uncounted_rows++;
    return reader->sink.put(reader->sink.context, slice_of_buffer(&reader->key),
                            slice_of_buffer(&reader->value));
}

static cli_status read_lines(ldb_reader *reader, bool is_scan) {
    CLI_TRY(from_library(og_buffer_reserve(&reader->key, OG_MAX_KEY_BYTES)));
    for (;;) {
        CLI_TRY(dump_lines_next(&reader->lines));
        if (dump_lines_ended(&reader->lines))
            break;
        og_slice line = reader->lines.piece.text;
        if (slice_take(&line, LDB_COUNT_LABEL))
            CLI_TRY(check_count(reader, line));
        else
            CLI_TRY(slice_is_blank(line) ? dump_lines_check_short(&reader->lines)
                                         : take_row(reader, line));
    }
    if (reader->uncounted_rows == 0 || !reader->could_be_dump)
        return CLI_OK;
    if (reader->seen_count)
        return cli_fail(CLI_USAGE, "the last dump has no count of keys, so it is truncated");
    /* A newer `ldb scan` and a dump that was cut between two lines are the same text. */
    if (is_scan)
        return CLI_OK;
    return cli_fail(CLI_USAGE,
                    "it does not end with \"" LDB_COUNT_LABEL "N\", so as an `ldb dump` it is "
                    "truncated; if it came from `ldb scan`, give --format ldb-scan");
}

static cli_status read_input(input *in, row_sink sink, bool is_scan) {
    ldb_reader reader = {.lines = {.in = in}, .sink = sink};
    const cli_status status = read_lines(&reader, is_scan);
    og_buffer_free(&reader.key);
    og_buffer_free(&reader.value);
    return dump_lines_place(&reader.lines, status);
}

cli_status ldb_read(input *in, spelling style, row_sink sink) {
    (void)style;
    return read_input(in, sink, false);
}

cli_status ldb_read_scan(input *in, spelling style, row_sink sink) {
    (void)style;
    return read_input(in, sink, true);
}
