#include "formats/format.h"

#include "formats/ldb.h"
#include "formats/lmdb_file.h"
#include "formats/mdb.h"
#include "formats/sosd.h"
#include "formats/text_check.h"
#include "formats/tsv.h"
#include "slice.h"

/* More than any binary format's mark. */
#define DETECTION_BYTES 32

static cli_status read_lmdb_or_its_dump(input *in, spelling style, row_sink sink) {
    og_slice start = {0};
    if (!in->is_folder)
        CLI_TRY(input_peek(in, DETECTION_BYTES, &start));
    return in->is_folder || lmdb_file_claims(start) ? lmdb_file_read(in, sink)
                                                    : mdb_read(in, style, sink);
}

enum {
    TSV,
    MDB,
    LDB,
    LDB_SCAN,
    SOSD,
    FORMAT_COUNT
};

static const row_format formats[FORMAT_COUNT] = {
    [TSV] = {.name = "tsv", .read = tsv_read, .write = tsv_write, .spells_keys = true},
    [MDB] = {.name = "mdb",
             .read = read_lmdb_or_its_dump,
             .write = mdb_write,
             .has_databases = true},
    [LDB] = {.name = "ldb", .read = ldb_read, .write = ldb_write, .write_end = ldb_write_end},
    [LDB_SCAN] = {.name = "ldb-scan", .read = ldb_read_scan},
    [SOSD] = {.name = "sosd", .read = sosd_read, .implied_keys = OG_KEYS_U64},
};

cli_status format_find(const char *name, row_format *format) {
    for (size_t i = 0; i < FORMAT_COUNT; i++) {
        if (!name || strcmp(name, formats[i].name) == 0) {
            *format = formats[i];
            return CLI_OK;
        }
    }
    return cli_fail(CLI_USAGE, "--format takes tsv, mdb, ldb, ldb-scan or sosd, not \"%s\"", name);
}

static int format_of_line(og_slice line) {
    if (slice_contains(line, '\t'))
        return TSV;
    return mdb_claims_line(line) ? MDB : ldb_claims_line(line) ? LDB : TSV;
}

bool format_could_claim_key(og_slice key) {
    return mdb_claims_line(key) || ldb_claims_line(key);
}

static int format_of_start(og_slice start, uint64_t total_bytes, bool raw) {
    if (lmdb_file_claims(start))
        return MDB;
    if (sosd_fits_size(start, total_bytes) ||
        (!raw && sosd_could_start(start) && !text_check_knows_start(start)))
        return SOSD;
    (void)slice_take(&start, UTF8_BOM);
    for (;;) {
        const size_t end = slice_find(start, '\n');
        const og_slice line = slice_without_return(slice_to(start, end));
        if (end == start.size || !slice_is_blank(line))
            return format_of_line(line);
        start = slice_from(start, end + 1);
    }
}

cli_status format_detect(input *in, bool raw, row_format *format) {
    *format = formats[MDB];
    if (in->is_folder)
        return CLI_OK;
    /* A whole block, so that the answer does not depend on how a pipe delivers its bytes. */
    og_slice start;
    CLI_TRY(input_peek(in, INPUT_BLOCK_BYTES, &start));
    *format = formats[format_of_start(start, in->total_bytes, raw)];
    return CLI_OK;
}
