#include "formats/mdb.h"

#include "output.h"

#include <inttypes.h>

/* Never format=print, whose backslashes LMDB's versions disagree on. */
cli_status mdb_write_header(const char *name, uint64_t map_bytes) {
    CLI_TRY(output_format("VERSION=3\nformat=bytevalue\n"));
    if (*name)
        CLI_TRY(output_format("database=%s\n", name));
    return output_format("type=btree\nmapsize=%" PRIu64 "\nHEADER=END\n", map_bytes);
}

static cli_status write_field(og_slice bytes) {
    CLI_TRY(output_byte(' '));
    CLI_TRY(output_hex(bytes, HEX_LOWER));
    return output_byte('\n');
}

cli_status mdb_write(spelling style, og_slice key, og_slice value) {
    (void)style;
    CLI_TRY(write_field(key));
    return write_field(value);
}

cli_status mdb_write_footer(void) {
    return output_format("DATA=END\n");
}
