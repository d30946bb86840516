/* A subcommand. Each is a file in commands/ and a line in the table of main.c. */
#ifndef OG_TOOLS_COMMAND_H
#define OG_TOOLS_COMMAND_H

#include "arguments.h"

typedef struct command {
    const char *name;
    const char *operands; /* as the usage line shows them */
    size_t min_operands, max_operands;
    option_set options;
    const char *summary;
    const char *details;
    const char *examples;
    cli_status (*run)(const arguments *args);
} command;

extern const command load_command, get_command, floor_command, put_command, delete_command,
    scan_command, dump_command, stat_command, check_command, compact_command, backup_command,
    salvage_command, attach_command, drop_space_command;

#endif
