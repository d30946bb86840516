/* The clock, and the kernel's count of this process's disk traffic. */
#ifndef OG_BENCH_METER_H
#define OG_BENCH_METER_H

#include <stdint.h>

#define BENCH_PAGE_BYTES 4096

double bench_now_seconds(void);

/* All threads together. Written bytes count as pages are dirtied, so a log that is deleted before
 * it reaches the disk counts too. */
typedef struct bench_io {
    uint64_t read_bytes, written_bytes;
} bench_io;

bench_io bench_io_now(void);
bench_io bench_io_since(bench_io start);

/* The same count of bytes read, for the calling thread alone. */
uint64_t bench_thread_read_bytes(void);

/* Waits, for a few seconds at most, until no thread is reading or writing the disk. */
void bench_io_await_quiet(void);

#endif
