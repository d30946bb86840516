#include "formats/ldb.h"

#include "output.h"
#include "slice.h"

#include <inttypes.h>

cli_status ldb_write(spelling style, og_slice key, og_slice value) {
    (void)style;
    CLI_TRY(output_bytes(slice_of_string("0x")));
    CLI_TRY(output_hex(key, HEX_UPPER));
    CLI_TRY(output_bytes(slice_of_string(LDB_ARROW "0x")));
    CLI_TRY(output_hex(value, HEX_UPPER));
    return output_byte('\n');
}

cli_status ldb_write_end(uint64_t rows) {
    return output_format(LDB_COUNT_LABEL "%" PRIu64 "\n", rows);
}
