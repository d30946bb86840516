#include "command.h"
#include "output.h"
#include "progress.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

static const command *const commands[] = {
    &load_command,   &get_command,     &floor_command,  &put_command,        &delete_command,
    &scan_command,   &dump_command,    &stat_command,   &check_command,      &compact_command,
    &backup_command, &salvage_command, &attach_command, &drop_space_command, NULL,
};

static cli_status print_overview(void) {
    CLI_TRY(output_format("Usage: ogive COMMAND DB ... [OPTION]...\n\n"
                          "An ordered key-value store for data larger than memory. DB is its "
                          "folder.\n\nCommands:\n"));
    for (const command *const *each = commands; *each; each++)
        CLI_TRY(
            output_format("  %-12s%-14s%s\n", (*each)->name, (*each)->operands, (*each)->summary));
    return output_format(
        "\n`ogive COMMAND --help` gives its options and examples; `ogive --version`, the "
        "version.\n\n"
        "Exit status: 0 done; 1 a key is absent in get or floor; 2 wrong usage or input,\n"
        "or no such store or space; 3 damage or an I/O failure; 4 the store is busy.\n");
}

static cli_status print_help(const command *chosen) {
    CLI_TRY(output_format("Usage: ogive %s %s [OPTION]...\n\n%s.\n\n%s\nOptions:\n", chosen->name,
                          chosen->operands, chosen->summary, chosen->details));
    CLI_TRY(arguments_print_options(chosen->options));
    return output_format("\nExamples:\n%s", chosen->examples);
}

static cli_status find_command(const char *name, const command **found) {
    for (const command *const *each = commands; *each; each++) {
        *found = *each;
        if (strcmp(name, (*each)->name) == 0)
            return CLI_OK;
    }
    return cli_fail(CLI_USAGE, "\"%s\" is not a command; `ogive --help` lists them", name);
}

static cli_status refuse_usage(const command *chosen) {
    return cli_fail(CLI_USAGE, "%s\nUsage: ogive %s %s [OPTION]...; see `ogive %s --help`",
                    failure_message(), chosen->name, chosen->operands, chosen->name);
}

static cli_status run_command(const command *chosen, int argc, char **argv) {
    arguments args;
    if (arguments_parse(argc, argv, chosen->options, &args) != CLI_OK)
        return refuse_usage(chosen);
    if (args.options[OPTION_HELP])
        return print_help(chosen);
    if (args.operand_count < chosen->min_operands)
        failure_set("too few arguments");
    else if (args.operand_count > chosen->max_operands)
        failure_set("unexpected argument \"%s\"", args.operands[chosen->max_operands]);
    else
        return chosen->run(&args);
    return refuse_usage(chosen);
}

static cli_status dispatch(int argc, char **argv) {
    if (argc < 2)
        return cli_fail(CLI_USAGE, "no command given\n"
                                   "Usage: ogive COMMAND DB ... [OPTION]...; see `ogive --help`");
    const char *name = argv[1];
    if (strcmp(name, "--version") == 0)
        return output_format("ogive %s\n", og_library_version());
    const bool help =
        strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0;
    if (help && argc == 2)
        return print_overview();
    const command *chosen;
    CLI_TRY(find_command(help ? argv[2] : name, &chosen));
    return help ? print_help(chosen) : run_command(chosen, argc - 1, argv + 1);
}

int main(int argc, char **argv) {
    /* As errors of write(), a closed pipe and a file size limit leave us able to clean up. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);

    cli_status status = dispatch(argc, argv);
    progress_erase();
    const cli_status flushed = output_flush();
    if (flushed == CLI_FAILED)
        status = flushed;
    if (status == CLI_OK || status == CLI_PIPE_CLOSED)
        return 0;
    (void)fprintf(stderr, "ogive: %s\n", failure_message());
    return (int)status;
}
