#include "failure.h"

#include "progress.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static char last_message[8192];

void failure_set(const char *format, ...) {
    char message[sizeof last_message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(last_message, message, strlen(message) + 1);
}

const char *failure_message(void) {
    return last_message;
}

void cli_warn(const char *format, ...) {
    progress_erase();
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("ogive: warning: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
}
