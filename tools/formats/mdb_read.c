#include "formats/mdb.h"

#include "digits.h"
#include "formats/dump_lines.h"
#include "formats/lmdb_file.h"
#include "hex.h"

typedef struct section {
    char name[OG_MAX_SPACE_NAME_BYTES + 1];
    bool is_print, integer_keys, has_duplicates;
    bool is_from_mdb_dump; /* and so has that program's faults, which other writers do not */
} section;

typedef struct mdb_reader {
    dump_lines lines;
    row_sink sink;
    section header;
    bool seen_double_backslash;
    og_buffer key, value;
} mdb_reader;

bool mdb_claims_line(og_slice line) {
    uint64_t version;
    return slice_take(&line, "VERSION=") &&
           decimal_parse(slice_without_last_spaces(line), &version);
}

/* Takes the escape that starts `*text` off it. mdb_dump 0.9.24 prints a backslash as itself, which
 * shows where what follows is no escape, or one that mdb_dump has no need of. */
static cli_status decode_escape(mdb_reader *reader, og_slice *text, uint8_t *byte) {
    *byte = '\\';
    if (slice_take(text, "\\\\")) {
        reader->seen_double_backslash |= reader->header.is_from_mdb_dump;
        return CLI_OK;
    }
    const int spelt = hex_decode_pair(*text, 1);
    const bool needless = spelt >= ' ' && spelt <= '~';
    if (spelt < 0 || (needless && reader->header.is_from_mdb_dump))
        return cli_fail(CLI_USAGE,
                        "a backslash that is not escaped, at %s. Some versions of `mdb_dump -p` "
                        "write it so, which is ambiguous; dump without -p",
                        escape_quote(*text).text);
    *byte = (uint8_t)spelt;
    *text = slice_from(*text, 3);
    return CLI_OK;
}

static cli_status decode_print(void *context, og_slice *text, bool is_last, og_buffer *bytes) {
    uint8_t *decoded = bytes->data;
    for (;;) {
        const size_t plain = slice_find(*text, '\\');
        memcpy(decoded + bytes->size, text->data, plain);
        bytes->size += plain;
        *text = slice_from(*text, plain);
        if (text->size == 0 || (!is_last && text->size < strlen("\\00")))
            return CLI_OK;
        CLI_TRY(decode_escape(context, text, decoded + bytes->size));
        bytes->size++;
    }
}

static cli_status take_name(section *header, og_slice name) {
    if (name.size > OG_MAX_SPACE_NAME_BYTES || slice_contains(name, '\0'))
        return cli_fail(CLI_USAGE, "%s cannot name a space: at most %d bytes, and no NUL",
                        escape_quote(name).text, OG_MAX_SPACE_NAME_BYTES);
    memcpy(header->name, name.data, name.size);
    header->name[name.size] = '\0';
    return CLI_OK;
}

/* Settings not named here concern only how LMDB lays out its file. */
static cli_status take_setting(section *header, og_slice line) {
    og_slice value = line;
    if (slice_take(&value, "database="))
        return take_name(header, value);
    if (slice_take(&value, "format=")) {
        header->is_print = slice_is(value, "print");
        if (!header->is_print && !slice_is(value, "bytevalue"))
            return cli_fail(CLI_USAGE, "the format is %s, not bytevalue or print",
                            escape_quote(value).text);
    } else if (slice_take(&value, "type=") && !slice_is(value, "btree")) {
        return cli_fail(CLI_USAGE, "the type is %s, not btree", escape_quote(value).text);
    } else if (!slice_contains(line, '=') || slice_at(line, 0) == ' ' ||
               slice_is(line, "DATA=END")) {
        return cli_fail(CLI_USAGE, "%s comes before HEADER=END but is not a setting",
                        escape_quote(line).text);
    }
    header->has_duplicates |= slice_is(line, "dupsort=1") || slice_is(line, "duplicates=1");
    header->integer_keys |= slice_is(line, "integerkey=1");
    header->is_from_mdb_dump |= slice_take(&line, "maxreaders=");
    return CLI_OK;
}

/* Moves to the next line, and tells whether it is `marker`, which must come before the end. */
static cli_status next_line_until(mdb_reader *reader, const char *marker, bool *found) {
    CLI_TRY(dump_lines_next(&reader->lines));
    *found = slice_is(reader->lines.piece.text, marker);
    if (!*found && reader->lines.piece.end == LINE_FILE_END)
        return cli_fail(CLI_USAGE, "the input ends before %s, so it is truncated", marker);
    return CLI_OK;
}

static cli_status read_header(mdb_reader *reader) {
    const og_slice first = reader->lines.piece.text;
    if (!slice_is(first, "VERSION=3"))
        return cli_fail(CLI_USAGE,
                        "a section of mdb_dump text starts with VERSION=3, not %s; if this is "
                        "tsv, give --format tsv",
                        escape_quote(first).text);
    section *header = &reader->header;
    *header = (section){0};
    for (bool ended;;) {
        CLI_TRY(next_line_until(reader, "HEADER=END", &ended));
        if (ended)
            break;
        CLI_TRY(dump_lines_check_short(&reader->lines));
        CLI_TRY(take_setting(header, reader->lines.piece.text));
    }
    if (header->has_duplicates)
        return lmdb_file_refuse_duplicates(header->name);
    return reader->sink.begin_database(reader->sink.context,
                                       (database){header->name, header->integer_keys});
}

static cli_status take_field(mdb_reader *reader, og_buffer *bytes) {
    og_slice text = reader->lines.piece.text;
    if (!slice_take(&text, " "))
        return cli_fail(CLI_USAGE,
                        "%s is not DATA=END, nor a key or value, which starts with a space even "
                        "if it is empty",
                        escape_quote(text).text);
    return dump_lines_decode(&reader->lines, text,
                             reader->header.is_print ? decode_print : dump_decode_hex, reader,
                             bytes);
}

static cli_status put_row(const mdb_reader *reader) {
    const og_slice key = slice_of_buffer(&reader->key), value = slice_of_buffer(&reader->value);
    if (reader->header.is_from_mdb_dump && !*reader->header.name &&
        lmdb_file_seems_to_name_database(key, value))
        return cli_fail(CLI_USAGE,
                        "%s is a named database, whose rows this dump leaves out; load the LMDB "
                        "folder itself, or use `mdb_dump -a`",
                        escape_quote(key).text);
    return reader->sink.put(reader->sink.context, key, value);
}

static cli_status read_rows(mdb_reader *reader) {
    for (bool ended;;) {
        CLI_TRY(next_line_until(reader, "DATA=END", &ended));
        if (ended)
            return CLI_OK;
        if (reader->lines.piece.end == LINE_GOES_ON) /* a block holds any key's spelling */
            return spelling_refuse_long_key(reader->lines.piece.text);
        CLI_TRY(take_field(reader, &reader->key));
        if (reader->key.size > OG_MAX_KEY_BYTES)
            return spelling_refuse_long_key(slice_of_buffer(&reader->key));
        CLI_TRY(next_line_until(reader, "DATA=END", &ended));
        if (ended)
            return cli_fail(CLI_USAGE, "the last key has no value");
        CLI_TRY(take_field(reader, &reader->value));
        CLI_TRY(put_row(reader));
    }
}

static cli_status read_sections(mdb_reader *reader) {
    for (bool seen_section = false;;) {
        CLI_TRY(dump_lines_next(&reader->lines));
        if (dump_lines_ended(&reader->lines))
            return seen_section ? CLI_OK
                                : cli_fail(CLI_USAGE, "the input ends before VERSION=3, so it is "
                                                      "empty or truncated");
        CLI_TRY(dump_lines_check_short(&reader->lines));
        if (slice_is_blank(reader->lines.piece.text))
            continue;
        CLI_TRY(read_header(reader));
        CLI_TRY(read_rows(reader));
        seen_section = true;
    }
}

cli_status mdb_read(input *in, spelling style, row_sink sink) {
    (void)style;
    mdb_reader reader = {.lines = {.in = in}, .sink = sink};
    const cli_status status = read_sections(&reader);
    og_buffer_free(&reader.key);
    og_buffer_free(&reader.value);
    if (status == CLI_OK && reader.seen_double_backslash)
        cli_warn("%s: \\\\ was read as one backslash, but from `mdb_dump -p` 0.9.24 it means two; "
                 "a dump without -p is exact",
                 in->name);
    return dump_lines_place(&reader.lines, status);
}
