#include "bench/meter.h"

#include "bench/fail.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#define QUIET_MICROSECONDS 20000
#define MAX_QUIET_TRIES 200
#define USAGE_BLOCK_BYTES 512

double bench_now_seconds(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bench_io bench_io_now(void) {
    bench_io io;
    FILE *file = fopen("/proc/self/io", "re");
    if (!file || fscanf(file,
                        "rchar: %*u wchar: %*u syscr: %*u syscw: %*u read_bytes: %" SCNu64
                        " write_bytes: %" SCNu64,
                        &io.read_bytes, &io.written_bytes) != 2)
        bench_fail("cannot read /proc/self/io; the kernel needs CONFIG_TASK_IO_ACCOUNTING");
    (void)fclose(file);
    return io;
}

bench_io bench_io_since(bench_io start) {
    bench_io now = bench_io_now();
    return (bench_io){now.read_bytes - start.read_bytes, now.written_bytes - start.written_bytes};
}

uint64_t bench_thread_read_bytes(void) {
    struct rusage usage = {0};
    (void)getrusage(RUSAGE_THREAD, &usage);
    return (uint64_t)usage.ru_inblock * USAGE_BLOCK_BYTES;
}

void bench_io_await_quiet(void) {
    for (int tries = 0; tries < MAX_QUIET_TRIES; tries++) {
        bench_io start = bench_io_now();
        (void)usleep(QUIET_MICROSECONDS);
        bench_io traffic = bench_io_since(start);
        if (traffic.read_bytes == 0 && traffic.written_bytes == 0)
            return;
    }
}
