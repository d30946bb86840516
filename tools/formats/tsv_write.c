#include "formats/tsv.h"

#include "output.h"

cli_status tsv_write(spelling style, og_slice key, og_slice value) {
    CLI_TRY(spelling_print_key(style, key));
    /* A list of keys prints as that list. The empty key keeps its tab: a blank line is no row. */
    if (value.size > 0 || key.size == 0) {
        CLI_TRY(output_byte('\t'));
        CLI_TRY(spelling_print_value(style, value));
    }
    return output_byte('\n');
}
