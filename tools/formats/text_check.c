#include "formats/text_check.h"

#include "slice.h"

typedef struct signature {
    og_slice magic;
    const char *kind;
    const char *converter; /* a command that writes the file as text */
    bool printable;        /* a key could start so too, and only a NUL in the line settles it */
} signature;

static const signature signatures[] = {
    {SLICE_LITERAL("\x1F\x8B"), "compressed with gzip", "zcat", false},
    {SLICE_LITERAL("\xFD\x37zXZ"), "compressed with xz", "xzcat", false},
    {SLICE_LITERAL("\x28\xB5\x2F\xFD"), "compressed with zstd", "zstdcat", false},
    {SLICE_LITERAL("\x04\x22\x4D\x18"), "compressed with lz4", "lz4cat", false},
    {SLICE_LITERAL("BZh"), "compressed with bzip2", "bzcat", true},
    {SLICE_LITERAL("\xFF\xFE\0\0"), "UTF-32", "iconv -f UTF-32 -t UTF-8", false},
    {SLICE_LITERAL("\0\0\xFE\xFF"), "UTF-32", "iconv -f UTF-32 -t UTF-8", false},
    {SLICE_LITERAL("\xFF\xFE"), "UTF-16", "iconv -f UTF-16 -t UTF-8", false},
    {SLICE_LITERAL("\xFE\xFF"), "UTF-16", "iconv -f UTF-16 -t UTF-8", false},
};

static cli_status refuse(const char *file_name, const char *kind, const char *converter) {
    return cli_fail(CLI_USAGE, "%s is %s; pipe it through `%s` and give - as the file", file_name,
                    kind, converter);
}

/* Without a BOM, UTF-16 shows by the NUL beside each of its first two letters. */
static bool starts_with_wide_letters(og_slice text, size_t nul) {
    return text.size >= 4 && slice_at(text, nul) == 0 && slice_at(text, nul + 2) == 0 &&
           slice_at(text, 1 - nul) >= '\t' && slice_at(text, 3 - nul) >= '\t';
}

static const signature *find_signature(og_slice text) {
    for (size_t i = 0; i < sizeof signatures / sizeof *signatures; i++) {
        const signature *known = &signatures[i];
        if (slice_starts_with(text, known->magic) &&
            (!known->printable || slice_contains(text, '\0')))
            return known;
    }
    return NULL;
}

bool text_check_knows_start(og_slice start) {
    return find_signature(start) != NULL;
}

cli_status text_check_first_line(const char *file_name, line_piece line, bool raw) {
    const og_slice text = line.text;
    const signature *known = find_signature(text);
    if (known)
        return refuse(file_name, known->kind, known->converter);
    if (slice_starts_with(text, (og_slice)SLICE_LITERAL("PK\3\4")))
        return cli_fail(CLI_USAGE, "%s is a zip archive or a spreadsheet; unpack or save it as tsv",
                        file_name);
    if (starts_with_wide_letters(text, 1))
        return refuse(file_name, "UTF-16", "iconv -f UTF-16LE -t UTF-8");
    if (starts_with_wide_letters(text, 0))
        return refuse(file_name, "UTF-16", "iconv -f UTF-16BE -t UTF-8");
    if (slice_contains(text, '\0') && !raw)
        return cli_fail(
            CLI_USAGE,
            "%s: line 1: a NUL byte, so this is not tsv text; if it belongs to the data, "
            "write \\x00 or use --raw",
            file_name);
    if (line.end != LINE_NEWLINE && slice_find(text, '\r') + 1 < text.size)
        return refuse(file_name, "text whose lines end in a carriage return (CR) alone",
                      "tr '\\r' '\\n'");
    return CLI_OK;
}
