/* The command line after the subcommand's name. Every option is declared once, here and in the
 * table of arguments.c, and each subcommand says which of them it takes. */
#ifndef OG_TOOLS_ARGUMENTS_H
#define OG_TOOLS_ARGUMENTS_H

#include "failure.h"

#include <ogive/ogive.h>

/* In the order of the help. */
typedef enum option_id {
    OPTION_FORMAT,
    OPTION_VALUE_FILE,
    OPTION_FROM,
    OPTION_TO,
    OPTION_PREFIX,
    OPTION_REVERSE,
    OPTION_LIMIT,
    OPTION_JSON,
    OPTION_LINK,
    OPTION_COMPRESS,
    OPTION_KEYS,
    OPTION_RAW,
    OPTION_SPACE,
    OPTION_MEMORY,
    OPTION_HELP,
    OPTION_COUNT
} option_id;

typedef uint64_t option_set;

#define TAKES(name) ((option_set)1 << OPTION_##name)
#define TAKES_KEY_OPTIONS (TAKES(KEYS) | TAKES(RAW) | TAKES(SPACE))

typedef struct arguments {
    char **operands;
    size_t operand_count;
    const char *options[OPTION_COUNT]; /* NULL if not given, and "" for a flag that is */

    /* What some of the options mean. */
    size_t memory_bytes;        /* 0 if not given */
    og_key_format keys;         /* OG_KEYS_UNSET if not given */
    og_compression compression; /* OG_COMPRESSION_UNSET if not given */
    uint64_t limit;             /* UINT64_MAX if not given */
} arguments;

/* Parses argv[1] onwards, which it reorders and borrows. --memory and --help are always taken. */
cli_status arguments_parse(int argc, char **argv, option_set taken, arguments *args);

static inline og_copy_mode arguments_copy_mode(const arguments *args) {
    return args->options[OPTION_LINK] ? OG_LINK_FILES : OG_COPY_FILES;
}

/* As --compress spells it. */
const char *compression_name(og_compression compression);

cli_status arguments_print_options(option_set taken);

#endif
