#include "formats/tsv.h"

#include "output.h"
#include "slice.h"

/* A list of keys prints as that list, but not where a line would be blank, or would make a file
 * that starts with it pass for another format (T1). */
static bool needs_tab(spelling style, og_slice key) {
    return spelling_is_text(style) ? slice_is_blank(key) || format_could_claim_key(key)
                                   : key.size == 0;
}

cli_status tsv_write(spelling style, og_slice key, og_slice value) {
    CLI_TRY(spelling_print_key(style, key));
    if (value.size > 0 || needs_tab(style, key)) {
        CLI_TRY(output_byte('\t'));
        CLI_TRY(spelling_print_value(style, value));
    }
    return output_byte('\n');
}
