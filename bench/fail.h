/* A benchmark that has lost a row or a file has nothing to report, so every failure ends it. */
#ifndef OG_BENCH_FAIL_H
#define OG_BENCH_FAIL_H

#include <stddef.h>

#define BENCH_EXIT_USAGE 2
#define BENCH_EXIT_FAILURE 3

__attribute__((format(printf, 2, 3))) _Noreturn void bench_exit(int status, const char *format,
                                                                ...);

#define bench_fail(...) bench_exit(BENCH_EXIT_FAILURE, __VA_ARGS__)
#define bench_refuse(...) bench_exit(BENCH_EXIT_USAGE, __VA_ARGS__)

/* Passes on the result of an allocation, or fails if it is NULL. */
__attribute__((returns_nonnull)) void *bench_allocated(void *memory);

#endif
