#include "bench/fail.h"

#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void bench_exit(int status, const char *format, ...) {
    (void)fflush(NULL);
    va_list arguments;
    va_start(arguments, format);
    vwarnx(format, arguments);
    va_end(arguments);
    /* exit() would run the peers' destructors under their own background threads. */
    _Exit(status);
}

void *bench_allocated(void *memory) {
    if (!memory)
        bench_fail("out of memory; try fewer --rows");
    return memory;
}
