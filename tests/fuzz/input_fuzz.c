/* Any text or file is read as rows or refused as wrong input. Rows that were read come back the
 * same from each format's writer, with the format detected. A line reads the same when zeros
 * stretch it across the end of a block. Any bytes come back the same from their escapes.
 *
 *     | format: u8 | key spelling, and flags: u8 | the file | */
#include "formats/lmdb_file.h"
#include "formats/mdb.h"
#include "output.h"
#include "slice.h"
#include "tests/fuzz/target.h"

#include <fcntl.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    KEYS_MASK = 3,
    RAW = 4,
    PIPED = 8
};

/* Stretching is slow, so only one input in this many gets it. */
#define STRETCH_RARITY 32

/* NULL is for detection. The first three have writers. */
static const char *const names[] = {"tsv", "mdb", "ldb", "ldb-scan", "sosd", NULL};
#define WRITTEN_FORMATS 3
#define CHOICES (sizeof names / sizeof *names)

typedef struct reading {
    const char *format_name;
    spelling style;
    bool is_piped;
} reading;

static cli_status keep_row(void *rows, og_slice key, og_slice value) {
    require(key.size <= OG_MAX_KEY_BYTES);
    og_encode_string(rows, key);
    og_encode_string(rows, value);
    return CLI_OK;
}

static cli_status check_database(void *rows, database source) {
    (void)rows;
    require(strlen(source.name) <= OG_MAX_SPACE_NAME_BYTES);
    return CLI_OK;
}

/* False if the file is refused. Notes the format that was detected. */
static bool read_file(const char *path, reading *how, og_encoder *rows) {
    input in;
    row_format format;
    rows->bytes.size = 0;
    require(input_open(&in, path) == CLI_OK);
    in.total_bytes = how->is_piped ? 0 : in.total_bytes;
    require((how->format_name ? format_find(how->format_name, &format)
                              : format_detect(&in, how->style.raw, &format)) == CLI_OK);
    how->format_name = format.name;
    const cli_status status =
        format.read(&in, how->style, (row_sink){rows, keep_row, check_database});
    input_close(&in);
    assert_ok(rows->status);
    require(status == CLI_OK || (status == CLI_USAGE && strstr(failure_message(), path)));
    return status == CLI_OK;
}

static void dump_rows(const char *format_name, spelling style, og_slice rows) {
    row_format format;
    require(ftruncate(STDOUT_FILENO, 0) == 0 && format_find(format_name, &format) == CLI_OK);
    require(!format.has_databases || mdb_write_header("", 1 << 20) == CLI_OK);
    uint64_t count = 0;
    for (og_decoder in = og_decoder_of(rows); in.left > 0; count++) {
        const og_slice key = og_decode_string(&in, SIZE_MAX);
        require(format.write(style, key, og_decode_string(&in, SIZE_MAX)) == CLI_OK);
    }
    require(!format.has_databases || mdb_write_footer() == CLI_OK);
    require(!format.write_end || format.write_end(count) == CLI_OK);
    require(output_flush() == CLI_OK);
}

static bool are_same(og_slice a, og_slice b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static void dump_and_load(const char *format_name, og_key_format keys, og_slice rows) {
    reading how = {.style.keys = keys};
    og_encoder loaded = {0};
    dump_rows(format_name, how.style, rows);
    if (!read_file("dump", &how, &loaded))
        fail_msg("%s", failure_message());
    require(are_same(og_buffer_slice(&loaded.bytes), rows));
    og_buffer_free(&loaded.bytes);
}

/* Of the fields, less the bytes that zeros in the text can stand for. */
static uint64_t digest_without_zeros(const og_encoder *rows) {
    uint64_t digest = 0;
    for (og_decoder in = og_decoder_of(og_buffer_slice(&rows->bytes)); in.left > 0;) {
        const og_slice field = og_decode_string(&in, SIZE_MAX);
        digest = digest * 257 + 256;
        for (size_t i = 0; i < field.size; i++)
            if (slice_at(field, i) != 0 && slice_at(field, i) != '0')
                digest = digest * 257 + slice_at(field, i);
    }
    return digest;
}

static bool read_stretched(og_slice text, size_t at, size_t zeros, reading how, uint64_t *digest) {
    uint8_t *bytes = fuzz_copy(slice_to(text, at), text.size + zeros);
    memset(bytes + at, '0', zeros);
    memcpy(bytes + at + zeros, slice_from(text, at).data, text.size - at);
    fuzz_write_file("stretched", og_slice_of(bytes, text.size + zeros));
    free(bytes);
    og_encoder rows = {0};
    const bool is_read = read_file("stretched", &how, &rows);
    *digest = digest_without_zeros(&rows);
    og_buffer_free(&rows.bytes);
    return is_read;
}

/* Makes a line's first block end just before, or a few bytes after, some place in it. */
static void stretch(og_slice text, reading how, test_random *random) {
    const size_t at = test_random_below(random, text.size);
    const uint8_t *newline = memrchr(text.data, '\n', at);
    if (!newline) /* what kind of file it is, is judged by the first block of the first line */
        return;
    const size_t column = (size_t)((const uint8_t *)text.data + at - newline - 1);
    const size_t zeros =
        INPUT_BLOCK_BYTES - column % INPUT_BLOCK_BYTES - test_random_below(random, 8);
    uint64_t few = 0, many = 0;
    const bool reads_few = read_stretched(text, at, 8 + zeros % 2, how, &few);
    if (read_stretched(text, at, zeros, how, &many))
        require(reads_few && few == many);
    else if (reads_few && !strstr(failure_message(), "longer than"))
        fail_msg("%s", failure_message());
}

static void escape_and_unescape(og_slice bytes, size_t room_bytes) {
    char *text = (char *)fuzz_copy(og_slice_of(NULL, 0), room_bytes);
    og_buffer decoded = {0};
    for (size_t position = 0; position < bytes.size;) {
        const og_slice piece = og_slice_of(text, escape_encode(bytes, &position, text, room_bytes));
        require(!slice_contains(piece, '\n') && !slice_contains(piece, '\t'));
        require(piece.size > 0);
        require(escape_decode(piece, &decoded) == CLI_OK);
    }
    require(are_same(og_buffer_slice(&decoded), bytes));
    og_buffer_free(&decoded);
    free(text);
}

static void seed_file(uint8_t choice, uint8_t flags, og_slice file) {
    fuzz_seed(og_slice_of((uint8_t[]){choice, flags}, 2), file);
    fuzz_seed(og_slice_of((uint8_t[]){CHOICES - 1, flags | PIPED}, 2), file);
}

static void seed_dumps(og_key_format keys, test_random *random) {
    og_encoder rows = {0};
    for (size_t row = 0; row < 3; row++) {
        uint8_t noise[8];
        test_random_fill(random, noise, sizeof noise);
        (void)keep_row(&rows, keys == OG_KEYS_TEXT ? slice_of_string("key") : og_slice_of(noise, 8),
                       slice_from(slice_of_string("a\\\t\r\xC3\xA9\xF0\x9F\x98\x80"), row * 5));
    }
    for (uint8_t choice = 0; choice < WRITTEN_FORMATS; choice++) {
        og_buffer file = {0};
        dump_rows(names[choice], (spelling){.keys = keys}, og_buffer_slice(&rows.bytes));
        fuzz_read_file("dump", &file);
        seed_file(choice, (uint8_t)keys, og_buffer_slice(&file));
        og_buffer_free(&file);
    }
    og_buffer_free(&rows.bytes);
}

void fuzz_prepare(test_random *random) {
    const int dump = open("dump", O_WRONLY | O_CREAT | O_APPEND, 0600);
    require(dump >= 0 && dup2(dump, STDOUT_FILENO) >= 0 && close(dump) == 0);
    for (og_key_format keys = OG_KEYS_TEXT; keys <= OG_KEYS_HEX; keys++)
        seed_dumps(keys, random);
    /* The forms that we read but do not write. */
    seed_file(1, 0,
              slice_of_string("VERSION=3\r\nformat=print\r\ndatabase=d\r\nmaxreaders=126\r\n"
                              "integerkey=1\r\nHEADER=END\r\n k\\00\r\n v\\\\\r\nDATA=END\r\n"));
    seed_file(3, 0, slice_of_string("0x6B : 0x76\n"));
    for (size_t width = 4; width <= 8; width += 4) {
        uint8_t file[8 + 3 * 8] = {3};
        for (size_t i = 0; i < 3; i++)
            file[8 + i * width] = (uint8_t)(i + 1);
        seed_file(4, 0, og_slice_of(file, 8 + 3 * width));
    }
}

void fuzz_try(og_slice bytes) {
    og_decoder in = og_decoder_of(bytes);
    test_random random = {XXH3_64bits(bytes.data, bytes.size)};
    reading how = {.format_name = names[fuzz_take_number(&in, 1) % CHOICES]};
    const uint64_t flags = fuzz_take_number(&in, 1);
    how.style = (spelling){(og_key_format)(flags & KEYS_MASK), flags & RAW};
    how.is_piped = flags & PIPED;
    const og_slice file = fuzz_take(&in, SIZE_MAX);
    escape_and_unescape(file, ESCAPE_MAX_BYTES + test_random_below(&random, 60));
    if (lmdb_file_claims(file)) /* LMDB's own code reads those */
        return;

    og_encoder rows = {0};
    fuzz_write_file("file", file);
    if (read_file("file", &how, &rows)) {
        const bool is_tsv = strcmp(how.format_name, "tsv") == 0;
        for (size_t i = 0; i < WRITTEN_FORMATS; i++)
            dump_and_load(names[i], is_tsv ? how.style.keys : OG_KEYS_TEXT,
                          og_buffer_slice(&rows.bytes));
    }
    og_buffer_free(&rows.bytes);
    if (file.size > 0 && strcmp(how.format_name, "sosd") != 0 &&
        test_random_below(&random, STRETCH_RARITY) == 0)
        stretch(file, how, &random);
}
