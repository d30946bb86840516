#include "key_list.h"

#include "slice.h"

#include <stdlib.h>

static cli_status parse_and_act(store *opened, void *context) {
    const key_list_action *action = context;
    char *const *texts = opened->args->operands + 1;
    const size_t count = opened->args->operand_count - 1;
    og_slice *keys = calloc(count, sizeof *keys);
    og_buffer *storage = calloc(count, sizeof *storage);
    cli_status status = keys && storage ? CLI_OK : cli_fail_memory();
    size_t parsed = 0;
    for (; status == CLI_OK && parsed < count; parsed++)
        status = spelling_parse_key(opened->style, slice_of_string(texts[parsed]), &storage[parsed],
                                    &keys[parsed]);
    if (status == CLI_OK)
        status = (*action)(opened, keys, count);
    while (parsed > 0)
        og_buffer_free(&storage[--parsed]);
    free(storage);
    free(keys);
    return status;
}

cli_status key_list_run(const arguments *args, store_access access, key_list_action action) {
    return store_run(args, access, parse_and_act, &action);
}
