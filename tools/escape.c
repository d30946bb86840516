#include "escape.h"

#include "hex.h"
#include "slice.h"

#include <stdio.h>

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* Nonzero if some byte of the word is below `limit`, which is at most 128. */
static inline uint64_t any_below(uint64_t word, uint64_t limit) {
    return (word - EACH_BYTE(limit)) & ~word & EACH_BYTE(0x80);
}

static inline bool is_special(uint8_t byte, bool ascii_only) {
    return byte < ' ' || byte == '\\' || byte == 0x7F || (ascii_only && byte > 0x7F);
}

/* is_special() for eight bytes at once. */
static inline bool any_special(const uint8_t *bytes, bool ascii_only) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return any_below(word, ' ') | any_below(word ^ EACH_BYTE('\\'), 1) |
           any_below(word ^ EACH_BYTE(0x7F), 1) | (ascii_only ? word & EACH_BYTE(0x80) : 0);
}

/* How many bytes come before the first special one. */
static inline size_t plain_bytes(const uint8_t *bytes, size_t size, bool ascii_only) {
    size_t count = 0;
    while (size - count >= 8 && !any_special(bytes + count, ascii_only))
        count += 8;
    /* A last word that overlaps the one before spares most fields the loop over single bytes. */
    if (size >= 8 && size - count < 8 && !any_special(bytes + size - 8, ascii_only))
        return size;
    while (count < size && !is_special(bytes[count], ascii_only))
        count++;
    return count;
}

/* The size of the well-formed UTF-8 character of several bytes that starts `bytes`, or else 0. */
static size_t character_bytes(og_slice bytes) {
    const uint8_t lead = slice_at(bytes, 0);
    const size_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (lead < 0xC2 || lead > 0xF4 || size > bytes.size)
        return 0;
    uint32_t code = lead & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((slice_at(bytes, i) & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (slice_at(bytes, i) & 0x3FU);
    }
    const bool overlong = (size == 3 && code < 0x800) || (size == 4 && code < 0x10000);
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return overlong || surrogate || code > 0x10FFFF ? 0 : size;
}

/* The bytes that have an escape of one letter, and those letters. */
static const og_slice named_bytes = SLICE_LITERAL("\t\n\r\\");
static const og_slice byte_names = SLICE_LITERAL("tnr\\");

static size_t encode_byte(uint8_t byte, char text[ESCAPE_MAX_BYTES]) {
    const size_t name = slice_find(named_bytes, byte);
    text[0] = '\\';
    if (name < byte_names.size) {
        text[1] = (char)slice_at(byte_names, name);
        return 2;
    }
    text[1] = 'x';
    hex_encode(og_slice_of(&byte, 1), HEX_LOWER, text + 2);
    return 4;
}

size_t escape_encode(og_slice bytes, size_t *position, char *text, size_t room_bytes) {
    size_t done = *position;
    size_t size = 0;
    while (done < bytes.size && room_bytes - size >= ESCAPE_MAX_BYTES) {
        const og_slice rest = slice_from(bytes, done);
        const size_t room = room_bytes - size;
        size_t kept = plain_bytes(rest.data, rest.size < room ? rest.size : room, true);
        /* Once a BOM's first byte is escaped, the other two are invalid UTF-8 and follow it. */
        if (kept == 0 && !(done == 0 && slice_starts_with_bom(rest)))
            kept = character_bytes(rest);
        if (kept > 0) {
            memcpy(text + size, rest.data, kept);
            size += kept;
            done += kept;
        } else {
            size += encode_byte(slice_at(rest, 0), text + size);
            done++;
        }
    }
    *position = done;
    return size;
}

quotation escape_quote(og_slice bytes) {
    quotation quoted;
    char start[sizeof quoted.text - sizeof "\"...\""];
    size_t position = 0;
    start[escape_encode(bytes, &position, start, sizeof start - 1)] = '\0';
    (void)snprintf(quoted.text, sizeof quoted.text, "\"%s%s\"", start,
                   position < bytes.size ? "..." : "");
    return quoted;
}

size_t escape_plain_bytes(og_slice text) {
    return plain_bytes(text.data, text.size, false);
}

static cli_status refuse_escape(og_slice after_backslash) {
    static const char advice[] = "write \\\\ for a backslash, or use --raw to take the text as it "
                                 "stands";
    if (after_backslash.size == 0)
        return cli_fail(CLI_USAGE, "a backslash with nothing after it; %s", advice);
    const uint8_t letter = slice_at(after_backslash, 0);
    if (letter == 'x')
        return cli_fail(CLI_USAGE, "the escape \\x needs two hex digits; %s", advice);
    if (is_special(letter, true))
        return cli_fail(CLI_USAGE, "unknown escape, a backslash before byte 0x%02x; %s", letter,
                        advice);
    return cli_fail(CLI_USAGE, "unknown escape \\%c; %s", letter, advice);
}

/* Takes the escape that starts `*text` off it. */
static cli_status decode_escape(og_slice *text, uint8_t *byte) {
    const og_slice after = slice_from(*text, 1);
    const uint8_t letter = after.size ? slice_at(after, 0) : 0;
    if (letter == 'x') {
        const int spelt = hex_decode_pair(after, 1);
        if (spelt < 0)
            return refuse_escape(after);
        *byte = (uint8_t)spelt;
        *text = slice_from(after, 3);
        return CLI_OK;
    }
    const size_t name = slice_find(byte_names, letter);
    if (name == byte_names.size)
        return refuse_escape(after);
    *byte = slice_at(named_bytes, name);
    *text = slice_from(after, 1);
    return CLI_OK;
}

cli_status escape_decode(og_slice text, og_buffer *bytes) {
    CLI_TRY(from_library(og_buffer_reserve(bytes, bytes->size + text.size)));
    uint8_t *decoded = bytes->data;
    while (text.size > 0) {
        if (slice_at(text, 0) == '\\') {
            CLI_TRY(decode_escape(&text, decoded + bytes->size));
            bytes->size++;
        } else {
            const size_t kept = slice_find(text, '\\');
            memcpy(decoded + bytes->size, text.data, kept);
            bytes->size += kept;
            text = slice_from(text, kept);
        }
    }
    return CLI_OK;
}

size_t escape_whole_bytes(og_slice piece) {
    for (size_t end = piece.size; end > 0 && piece.size - end < ESCAPE_MAX_BYTES - 1; end--) {
        size_t backslashes = 0;
        while (backslashes < end && slice_at(piece, end - 1 - backslashes) == '\\')
            backslashes++;
        /* Backslashes pair up from the left, so the last of an odd number opens an escape. */
        if (backslashes > 0)
            return backslashes % 2 ? end - 1 : piece.size;
    }
    return piece.size;
}
