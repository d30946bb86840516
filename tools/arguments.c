#include "arguments.h"

#include "digits.h"
#include "output.h"
#include "spelling.h"

#include <ctype.h>
#include <getopt.h>
#include <stdio.h>
#include <strings.h>

static const struct {
    const char *name;
    const char *value; /* what the help calls it; NULL for a flag */
    const char *help;
} known[OPTION_COUNT] = {
    [OPTION_FORMAT] = {"format", "NAME", "tsv, mdb or ldb; for load also ldb-scan or sosd"},
    [OPTION_VALUE_FILE] = {"value-file", "FILE", "the value is this file's exact bytes"},
    [OPTION_FROM] = {"from", "KEY", "only this key and those above it"},
    [OPTION_TO] = {"to", "KEY", "only keys below this one"},
    [OPTION_PREFIX] = {"prefix", "TEXT", "only keys that start with this"},
    [OPTION_REVERSE] = {"reverse", NULL, "the same rows, from the greatest key down"},
    [OPTION_LIMIT] = {"limit", "N", "stop after N rows"},
    [OPTION_JSON] = {"json", NULL, "print one JSON object"},
    [OPTION_LINK] = {"link", NULL, "hard-link the run files in place of copying them"},
    [OPTION_COMPRESS] = {"compress", "NAME", "lz4 or none; the space remembers it"},
    [OPTION_KEYS] = {"keys", "SPELLING", "text, u64 or hex (default: the space's own, or text)"},
    [OPTION_RAW] = {"raw", NULL, "take text as it stands: no \\t \\n \\r \\\\ \\xHH escapes"},
    [OPTION_SPACE] = {"space", "NAME", "use this named space ('' is the main one)"},
    [OPTION_MEMORY] = {"memory", "SIZE", "the store's memory budget, as in 32M or 4G"},
    [OPTION_HELP] = {"help", NULL, "print this help"},
};

/* getopt_long() returns OPERAND or a letter, or else FIRST_OPTION plus an option_id. */
enum {
    OPERAND = 1,
    FIRST_OPTION = 256
};

static bool is_taken(option_set taken, int id) {
    return (taken | TAKES(MEMORY) | TAKES(HELP)) >> id & 1;
}

/* Reads "", "B", or a letter with an optional "B" or "iB". All are powers of 1,024. */
static bool parse_unit(const char *text, unsigned *shift) {
    static const og_slice letters = SLICE_LITERAL("KMGT");
    const size_t letter = slice_find(letters, toupper((unsigned char)*text));
    *shift = 0;
    if (letter < letters.size) {
        *shift = 10 * (unsigned)(letter + 1);
        if (strcasecmp(++text, "iB") == 0)
            return true;
    }
    return *text == '\0' || strcasecmp(text, "B") == 0;
}

static cli_status parse_memory(const char *text, size_t *memory_bytes) {
    const size_t digits = strspn(text, "0123456789");
    uint64_t number;
    unsigned shift;
    if (!decimal_parse(og_slice_of(text, digits), &number) || !parse_unit(text + digits, &shift) ||
        __builtin_mul_overflow(number, UINT64_C(1) << shift, memory_bytes))
        return cli_fail(CLI_USAGE,
                        "--memory takes a whole number and K, M, G or T, as in 32M, not %s",
                        escape_quote(slice_of_string(text)).text);
    if (*memory_bytes < OG_MIN_MEMORY_BYTES)
        return cli_fail(CLI_USAGE, "--memory %s is too little; the least is %dM", text,
                        OG_MIN_MEMORY_BYTES >> 20);
    return CLI_OK;
}

const char *compression_name(og_compression compression) {
    return compression == OG_COMPRESSION_LZ4 ? "lz4" : "none";
}

static cli_status parse_compression(const char *text, og_compression *compression) {
    for (*compression = OG_COMPRESSION_NONE; *compression <= OG_COMPRESSION_LZ4; ++*compression)
        if (strcasecmp(text, compression_name(*compression)) == 0)
            return CLI_OK;
    return cli_fail(CLI_USAGE, "--compress takes lz4 or none, not \"%s\"", text);
}

static cli_status interpret(arguments *args) {
    const char *limit = args->options[OPTION_LIMIT];
    if (limit && !decimal_parse(slice_of_string(limit), &args->limit))
        return cli_fail(CLI_USAGE, "--limit takes a number of rows, not \"%s\"", limit);
    if (args->options[OPTION_KEYS])
        CLI_TRY(spelling_find(args->options[OPTION_KEYS], &args->keys));
    if (args->options[OPTION_COMPRESS])
        CLI_TRY(parse_compression(args->options[OPTION_COMPRESS], &args->compression));
    if (args->options[OPTION_MEMORY])
        CLI_TRY(parse_memory(args->options[OPTION_MEMORY], &args->memory_bytes));
    return CLI_OK;
}

static cli_status refuse_option(const char *word) {
    if (optopt < FIRST_OPTION)
        return cli_fail(CLI_USAGE,
                        "unknown option %s; put -- before a key or value that starts with '-'",
                        word);
    const int id = optopt - FIRST_OPTION;
    return cli_fail(CLI_USAGE, "--%s %s", known[id].name,
                    known[id].value ? "needs a value" : "takes no value");
}

cli_status arguments_parse(int argc, char **argv, option_set taken, arguments *args) {
    struct option table[OPTION_COUNT + 1] = {0};
    for (int id = 0, count = 0; id < OPTION_COUNT; id++) {
        if (is_taken(taken, id))
            table[count++] =
                (struct option){known[id].name, known[id].value ? required_argument : no_argument,
                                NULL, FIRST_OPTION + id};
    }

    *args = (arguments){.operands = argv + 1, .limit = UINT64_MAX};
    opterr = 0;
    for (;;) {
        const char *word = argv[optind];
        /* The leading '-' lets options follow operands even under POSIXLY_CORRECT. */
        const int code = getopt_long(argc, argv, "-", table, NULL);
        if (code == -1)
            break;
        if (code == OPERAND)
            args->operands[args->operand_count++] = optarg;
        else if (code >= FIRST_OPTION)
            args->options[code - FIRST_OPTION] = optarg ? optarg : "";
        else if (strcmp(word, "-h") == 0) /* not left to getopt, which would find it in "-hello" */
            args->options[OPTION_HELP] = "";
        else
            return refuse_option(word);
    }
    while (optind < argc)
        args->operands[args->operand_count++] = argv[optind++];
    return interpret(args);
}

cli_status arguments_print_options(option_set taken) {
    for (int id = 0; id < OPTION_COUNT; id++) {
        if (!is_taken(taken, id))
            continue;
        char usage[32];
        (void)snprintf(usage, sizeof usage, "--%s %s", known[id].name,
                       known[id].value ? known[id].value : "");
        CLI_TRY(output_format("  %-19s%s\n", usage, known[id].help));
    }
    return CLI_OK;
}
