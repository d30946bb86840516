#include "pager/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char last_message[OG_MESSAGE_BYTES];

void og_error_set(const char *format, ...) {
    char message[OG_MESSAGE_BYTES]; /* an argument may be the last message itself */
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(last_message, message, strlen(message) + 1);
}

const char *og_error(void) {
    return last_message;
}

og_status og_failure_keep(og_failure *failure, og_status status) {
    failure->status = status;
    if (status != OG_OK)
        memcpy(failure->message, last_message, sizeof last_message);
    return status;
}

og_status og_failure_raise(const og_failure *failure) {
    if (failure->status != OG_OK)
        memcpy(last_message, failure->message, sizeof last_message);
    return failure->status;
}

const char *og_status_name(og_status status) {
    static const char *const names[] = {
        [OG_OK] = "OG_OK",
        [OG_NOT_FOUND] = "OG_NOT_FOUND",
        [OG_CONFLICT] = "OG_CONFLICT",
        [OG_BUSY] = "OG_BUSY",
        [OG_CORRUPT] = "OG_CORRUPT",
        [OG_FULL] = "OG_FULL",
        [OG_IO] = "OG_IO",
        [OG_INVALID] = "OG_INVALID",
        [OG_TOO_BIG] = "OG_TOO_BIG",
        [OG_NO_MEMORY] = "OG_NO_MEMORY",
    };
    return (size_t)status < sizeof names / sizeof *names ? names[status] : "unknown status";
}
