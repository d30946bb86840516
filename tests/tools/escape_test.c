#include "tests/support/random.h"
#include "tests/support/test.h"
#include "tools/escape.h"
#include "tools/slice.h"

#include <stdio.h>

#define MAX_BYTES 200

/* Encodes with only `room_bytes` of room at a time. The text is valid until the next call. */
static const char *encode_in_steps(og_slice bytes, size_t room_bytes) {
    static char text[2 * MAX_BYTES * ESCAPE_MAX_BYTES];
    size_t size = 0;
    for (size_t position = 0; position < bytes.size;) {
        const size_t step = escape_encode(bytes, &position, text + size, room_bytes);
        assert_in_range(step, 1, room_bytes);
        size += step;
    }
    text[size] = '\0';
    return text;
}

static const char *encode(const char *bytes) {
    return encode_in_steps(slice_of_string(bytes), MAX_BYTES);
}

static void assert_holds(const og_buffer *buffer, og_slice expected) {
    assert_int_equal(buffer->size, expected.size);
    assert_memory_equal(buffer->data, expected.data, expected.size);
}

/* Mostly the bytes on which escaping turns, since uniform ones seldom form UTF-8 or an escape. */
static og_slice random_bytes(test_random *random, char room[MAX_BYTES]) {
    static const char *const parts[] = {"\\",   "\\\\", "x",      "4",         "t",
                                        "\t",   "\r\n", UTF8_BOM, "\xC3\xA9",  "\xF0\x9F\x99\x82",
                                        "\xE2", "\x80", "\x7F",   "plain text"};
    const size_t count = sizeof parts / sizeof *parts;
    size_t size = 0;
    for (size_t left = test_random_below(random, 20); left > 0; left--) {
        const size_t choice = test_random_below(random, count + 2);
        if (choice < count)
            size = (size_t)(stpcpy(room + size, parts[choice]) - room);
        else
            test_random_fill(random, room + size++, 1);
    }
    return og_slice_of(room, size);
}

static void every_byte_is_found_at_every_place_in_a_word(void **state) {
    (void)state;
    for (int byte = 0; byte < 256; byte++) {
        const char *named = byte == '\t'   ? "\\t"
                            : byte == '\n' ? "\\n"
                            : byte == '\r' ? "\\r"
                            : byte == '\\' ? "\\\\"
                                           : NULL;
        char spelt[8];
        (void)snprintf(spelt, sizeof spelt, byte < 32 || byte > 126 ? "\\x%02x" : "%c", byte);
        for (int place = 0; place < 19; place++) {
            static const char filler[] = "aaaaaaaaaaaaaaaaaaa";
            char bytes[sizeof filler], expected[32];
            memcpy(bytes, filler, sizeof filler);
            bytes[place] = (char)byte;
            (void)snprintf(expected, sizeof expected, "%.*s%s%s", place, filler,
                           named ? named : spelt, filler + place + 1);
            const og_slice slice = og_slice_of(bytes, sizeof bytes - 1);
            assert_string_equal(encode_in_steps(slice, MAX_BYTES), expected);
            const bool plain = byte >= 32 && byte != 127 && byte != '\\';
            assert_int_equal(escape_plain_bytes(slice), plain ? (int)slice.size : place);
        }
    }
}

static void valid_utf8_stays_as_it_is(void **state) {
    (void)state;
    static const char edges[] = "\xC2\x80 \xDF\xBF \xE0\xA0\x80 \xED\x9F\xBF \xEE\x80\x80 "
                                "\xEF\xBF\xBF \xF0\x90\x80\x80 \xF4\x8F\xBF\xBF";
    assert_string_equal(encode(edges), edges);
}

static void invalid_utf8_is_escaped(void **state) {
    (void)state;
    assert_string_equal(encode("\xC1\xBF"), "\\xc1\\xbf");
    assert_string_equal(encode("\xE0\x9F\xBF"), "\\xe0\\x9f\\xbf");
    assert_string_equal(encode("\xED\xA0\x80"), "\\xed\\xa0\\x80");
    assert_string_equal(encode("\xF0\x8F\xBF\xBF"), "\\xf0\\x8f\\xbf\\xbf");
    assert_string_equal(encode("\xF4\x90\x80\x80"), "\\xf4\\x90\\x80\\x80");
    assert_string_equal(encode("\xE2\x82"), "\\xe2\\x82");
    assert_string_equal(encode("\xE2\xC3\xA9"), "\\xe2\xC3\xA9");
}

static void only_a_leading_bom_is_escaped(void **state) {
    (void)state;
    assert_string_equal(encode(UTF8_BOM "x" UTF8_BOM), "\\xef\\xbb\\xbfx" UTF8_BOM);
}

static void decoding_takes_each_escape_and_either_case_of_hex(void **state) {
    (void)state;
    og_buffer bytes = {0};
    assert_int_equal(escape_decode(slice_of_string("\\t\\n\\r\\\\n\\x00\\xaB\\xFf0"), &bytes), 0);
    assert_holds(&bytes, og_slice_of("\t\n\r\\n\0\xAB\xFF\x30", 9));
    og_buffer_free(&bytes);
}

static void a_bad_escape_is_refused_with_the_way_out(void **state) {
    (void)state;
    static const char *const texts[] = {"\\",   "a\\\\\\", "\\q",   "\\0",   "\\x",
                                        "\\x4", "\\x4g",   "\\xg4", "\\X41", "\\\xC3\xA9"};
    og_buffer bytes = {0};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        failure_set("none");
        assert_int_equal(escape_decode(slice_of_string(texts[i]), &bytes), CLI_USAGE);
        assert_non_null(strstr(failure_message(), "--raw"));
    }
    og_buffer_free(&bytes);
}

static void any_bytes_come_back_wherever_the_text_is_cut(void **state) {
    (void)state;
    test_random random = test_random_new(1);
    og_buffer decoded = {0};
    for (int round = 0; round < 20000; round++) {
        char room[MAX_BYTES];
        const og_slice bytes = random_bytes(&random, room);
        const og_slice text = slice_of_string(encode_in_steps(bytes, MAX_BYTES));
        assert_null(strpbrk(text.data, "\t\n\r"));

        const size_t cut = test_random_below(&random, text.size + 1);
        const size_t whole = escape_whole_bytes(og_slice_of(text.data, cut));
        assert_in_range(cut - whole, 0, ESCAPE_MAX_BYTES - 1);
        decoded.size = 0;
        assert_int_equal(escape_decode(og_slice_of(text.data, whole), &decoded), CLI_OK);
        assert_int_equal(escape_decode(slice_from(text, whole), &decoded), CLI_OK);
        assert_holds(&decoded, bytes);
    }
    og_buffer_free(&decoded);
}

static void the_text_does_not_depend_on_the_room(void **state) {
    (void)state;
    test_random random = test_random_new(2);
    for (int round = 0; round < 5000; round++) {
        char room[MAX_BYTES];
        const og_slice bytes = random_bytes(&random, room);
        char *at_once = strdup(encode_in_steps(bytes, MAX_BYTES * ESCAPE_MAX_BYTES));
        const size_t little = ESCAPE_MAX_BYTES + test_random_below(&random, 12);
        assert_string_equal(encode_in_steps(bytes, little), at_once);
        free(at_once);
    }
}

static void a_quotation_is_escaped_and_cut_short(void **state) {
    (void)state;
    const quotation brief = escape_quote(slice_of_string("a\n"));
    assert_string_equal(brief.text, "\"a\\n\"");
    static const char zeros[MAX_BYTES];
    const quotation cut = escape_quote(og_slice_of(zeros, sizeof zeros));
    assert_string_equal(cut.text + strlen(cut.text) - 8, "\\x00...\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_byte_is_found_at_every_place_in_a_word),
        cmocka_unit_test(valid_utf8_stays_as_it_is),
        cmocka_unit_test(invalid_utf8_is_escaped),
        cmocka_unit_test(only_a_leading_bom_is_escaped),
        cmocka_unit_test(decoding_takes_each_escape_and_either_case_of_hex),
        cmocka_unit_test(a_bad_escape_is_refused_with_the_way_out),
        cmocka_unit_test(any_bytes_come_back_wherever_the_text_is_cut),
        cmocka_unit_test(the_text_does_not_depend_on_the_room),
        cmocka_unit_test(a_quotation_is_escaped_and_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
