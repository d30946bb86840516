#include "spelling.h"

#include "digits.h"
#include "output.h"

#include <endian.h>
#include <inttypes.h>

static const char *const names[] = {[OG_KEYS_UNSET] = "unset",
                                    [OG_KEYS_TEXT] = "text",
                                    [OG_KEYS_U64] = "u64",
                                    [OG_KEYS_HEX] = "hex"};

#define NAME_COUNT (sizeof names / sizeof *names)

const char *spelling_name(og_key_format keys) {
    return (size_t)keys < NAME_COUNT ? names[keys] : "unknown";
}

cli_status spelling_find(const char *name, og_key_format *keys) {
    for (size_t i = OG_KEYS_TEXT; i < NAME_COUNT; i++) {
        if (strcmp(name, names[i]) == 0) {
            *keys = (og_key_format)i;
            return CLI_OK;
        }
    }
    return cli_fail(CLI_USAGE, "--keys takes text, u64 or hex, not \"%s\"", name);
}

cli_status spelling_refuse_long_key(og_slice text) {
    return cli_fail(CLI_USAGE, "key %s is longer than the limit of %d bytes",
                    escape_quote(text).text, OG_MAX_KEY_BYTES);
}

cli_status spelling_refuse_long_value(void) {
    return cli_fail(CLI_USAGE, "the value is longer than the limit of %d GiB",
                    OG_MAX_VALUE_BYTES >> 30);
}

cli_status spelling_check_key(og_key_format keys, og_slice key) {
    if (keys != OG_KEYS_U64 || key.size == sizeof(uint64_t))
        return CLI_OK;
    return cli_fail(CLI_USAGE, "the key %s is not the 8 bytes of a u64; use --keys text or hex",
                    escape_quote(key).text);
}

static cli_status parse_u64(og_slice text, og_buffer *storage) {
    uint64_t number;
    if (!decimal_parse(text, &number))
        return cli_fail(CLI_USAGE, "key %s is not a u64: decimal digits only, from 0 to %" PRIu64,
                        escape_quote(text).text, UINT64_MAX);
    number = htobe64(number);
    return buffer_append(storage, og_slice_of(&number, sizeof number));
}

static cli_status parse_hex(og_slice text, og_buffer *storage) {
    og_slice digits = text;
    (void)hex_take_prefix(&digits);
    CLI_TRY(from_library(og_buffer_reserve(storage, text.size)));
    if (hex_decode(digits, storage->data) < digits.size)
        return cli_fail(CLI_USAGE, "key %s is not hex: two digits for each byte",
                        escape_quote(text).text);
    storage->size = digits.size / 2;
    return CLI_OK;
}

cli_status spelling_parse_key(spelling style, og_slice text, og_buffer *storage, og_slice *key) {
    if (text.size > SPELLING_MAX_KEY_TEXT_BYTES)
        return spelling_refuse_long_key(text);
    if (!spelling_is_text(style)) {
        storage->size = 0;
        CLI_TRY(style.keys == OG_KEYS_U64 ? parse_u64(text, storage) : parse_hex(text, storage));
        *key = slice_of_buffer(storage);
    } else {
        CLI_TRY(spelling_parse_value(style, text, storage, key));
    }
    return key->size > OG_MAX_KEY_BYTES ? spelling_refuse_long_key(text) : CLI_OK;
}

cli_status spelling_parse_value(spelling style, og_slice text, og_buffer *storage,
                                og_slice *value) {
    *value = text;
    if (style.raw || !slice_contains(text, '\\'))
        return CLI_OK;
    storage->size = 0;
    CLI_TRY(escape_decode(text, storage));
    *value = slice_of_buffer(storage);
    return CLI_OK;
}

static cli_status print_u64(og_slice key) {
    CLI_TRY(spelling_check_key(OG_KEYS_U64, key));
    uint64_t number;
    memcpy(&number, key.data, sizeof number);
    char digits[DECIMAL_MAX_BYTES];
    return output_bytes(decimal_format(be64toh(number), digits));
}

cli_status spelling_print_key(spelling style, og_slice key) {
    if (style.keys == OG_KEYS_U64)
        return print_u64(key);
    return style.keys == OG_KEYS_HEX ? output_hex(key, HEX_LOWER)
                                     : spelling_print_value(style, key);
}

cli_status spelling_print_value(spelling style, og_slice value) {
    return style.raw ? output_bytes(value) : output_escaped(value);
}
