/* How keys and values are spelt as text, in arguments, files and output alike. */
#ifndef OG_TOOLS_SPELLING_H
#define OG_TOOLS_SPELLING_H

#include "escape.h"

#include <ogive/ogive.h>

/* No key within the limit takes more text than this, in any spelling. */
#define SPELLING_MAX_KEY_TEXT_BYTES ((size_t)OG_MAX_KEY_BYTES * ESCAPE_MAX_BYTES)

typedef struct spelling {
    og_key_format keys; /* OG_KEYS_UNSET is spelt as text */
    bool raw;           /* text stands for itself, with no escapes */
} spelling;

static inline bool spelling_is_text(spelling style) {
    return style.keys != OG_KEYS_U64 && style.keys != OG_KEYS_HEX;
}

/* The names that --keys takes. */
const char *spelling_name(og_key_format keys);
cli_status spelling_find(const char *name, og_key_format *keys);

/* Each reads `text`, and points its result either into the text or into `storage`. */
cli_status spelling_parse_key(spelling style, og_slice text, og_buffer *storage, og_slice *key);
cli_status spelling_parse_value(spelling style, og_slice text, og_buffer *storage, og_slice *value);

/* Each writes to standard output. */
cli_status spelling_print_key(spelling style, og_slice key);
cli_status spelling_print_value(spelling style, og_slice value);

/* Refuses a key that this spelling has no text for. */
cli_status spelling_check_key(og_key_format keys, og_slice key);

/* The refusals of what is past the limits, for readers that stop before they have seen it all. */
cli_status spelling_refuse_long_key(og_slice text);
cli_status spelling_refuse_long_value(void);

#endif
