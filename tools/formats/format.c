#include "formats/format.h"

#include "formats/tsv.h"

#include <string.h>

static const row_format formats[] = {
    {"tsv", tsv_read, tsv_write},
};

cli_status format_find(const char *name, row_format *format) {
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        if (!name || strcmp(name, formats[i].name) == 0) {
            *format = formats[i];
            return CLI_OK;
        }
    }
    return cli_fail(CLI_USAGE, "--format takes tsv, not \"%s\"", name);
}
