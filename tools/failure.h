/* How the command fails. A function records one message and returns the exit status; main() prints
 * the message once the store is closed and the progress bar is gone. */
#ifndef OG_TOOLS_FAILURE_H
#define OG_TOOLS_FAILURE_H

#include <ogive/types.h>

typedef enum cli_status {
    CLI_OK = 0,
    CLI_ABSENT = 1, /* a key is absent in get or floor */
    CLI_USAGE = 2,  /* wrong usage or input, or no such store or space */
    CLI_FAILED = 3, /* damage or an I/O failure */
    CLI_BUSY = 4,
    CLI_PIPE_CLOSED /* nobody reads our output: stop, say nothing and exit with 0 */
} cli_status;

#define CLI_TRY(call)                                                                              \
    do {                                                                                           \
        const cli_status try_status = (call);                                                      \
        if (try_status != CLI_OK)                                                                  \
            return try_status;                                                                     \
    } while (0)

/* Records the message. An argument may be failure_message(), to add a place or a hint to it. */
void failure_set(const char *format, ...) __attribute__((format(printf, 1, 2)));

const char *failure_message(void);

/* Prints at once, for what the user should know but does not stop the command. */
void cli_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Macros and inline functions, so that analysers see which status comes back. */
#define cli_fail(status, ...) (failure_set(__VA_ARGS__), (status))

static inline cli_status cli_fail_memory(void) {
    return cli_fail(CLI_FAILED, "out of memory");
}

/* Turns the result of a library call into ours, with the library's message. */
static inline cli_status from_library(og_status status) {
    if (status == OG_OK)
        return CLI_OK;
    failure_set("%s", og_error());
    if (status == OG_NOT_FOUND || status == OG_INVALID || status == OG_TOO_BIG)
        return CLI_USAGE;
    return status == OG_BUSY || status == OG_CONFLICT ? CLI_BUSY : CLI_FAILED;
}

#endif
