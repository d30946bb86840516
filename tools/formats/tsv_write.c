#include "formats/tsv.h"

#include "output.h"

cli_status tsv_write(spelling style, og_slice key, og_slice value) {
    CLI_TRY(spelling_print_key(style, key));
    /* A list of keys prints as that list, but a key that would leave a blank line keeps its tab. */
    if (value.size > 0 || (spelling_is_text(style) ? tsv_is_blank(key) : key.size == 0)) {
        CLI_TRY(output_byte('\t'));
        CLI_TRY(spelling_print_value(style, value));
    }
    return output_byte('\n');
}
