/* How failures are reported: a status goes up the stack, and a message waits in the thread. */
#ifndef OG_PAGER_STATUS_H
#define OG_PAGER_STATUS_H

#include <ogive/types.h>

#define OG_MESSAGE_BYTES 768

#define OG_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define OG_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Returns from the calling function if `call` fails. A function that must clean up leaves the steps
 * that can fail to a helper. */
#define OG_TRY(call)                                                                               \
    do {                                                                                           \
        const og_status og_try_status = (call);                                                    \
        if (OG_UNLIKELY(og_try_status != OG_OK))                                                   \
            return og_try_status;                                                                  \
    } while (0)

__attribute__((cold, format(printf, 1, 2))) void og_error_set(const char *format, ...);

/* Sets this thread's message and yields `status`. A macro, so that analysers see the value. */
#define og_fail(status, ...) (og_error_set(__VA_ARGS__), (og_status)(status))
#define og_fail_memory() og_fail(OG_NO_MEMORY, "the system is out of memory")

/* A failure kept for later, or for another thread. Zeroed, it is success. */
typedef struct og_failure {
    og_status status;
    char message[OG_MESSAGE_BYTES];
} og_failure;

/* Records `status` with this thread's message, and returns it. */
og_status og_failure_keep(og_failure *failure, og_status status);

/* Makes the kept failure, if any, this thread's, and returns its status. */
og_status og_failure_raise(const og_failure *failure);

#endif
