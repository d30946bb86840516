#include "bench/device.h"

#include "bench/fail.h"
#include "bench/meter.h"
#include "bench/random.h"
#include "bench/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <liburing.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#define DEPTH BENCH_BATCH_KEYS
#define BUFFER_BYTES ((size_t)DEPTH * BENCH_PAGE_BYTES)
#define MAX_FILE_BYTES (UINT64_C(2) << 30)

typedef struct device {
    int fd;
    uint64_t pages;
    struct io_uring ring;
    uint64_t *buffer; /* a page for each read in flight */
    bench_random random;
} device;

/* Holes and zeros might be read without touching the medium, so the bytes are random. */
static void fill_file(device *d, uint64_t bytes) {
    for (; d->pages * BENCH_PAGE_BYTES < bytes; d->pages += DEPTH) {
        for (size_t i = 0; i < BUFFER_BYTES / sizeof *d->buffer; i++)
            d->buffer[i] = bench_random_next(&d->random);
        ssize_t written = write(d->fd, d->buffer, BUFFER_BYTES);
        if (written != (ssize_t)BUFFER_BYTES)
            bench_fail("cannot write the device's file: %s",
                       strerror(written < 0 ? errno : ENOSPC));
    }
    if (fdatasync(d->fd) != 0)
        bench_fail("cannot sync the device's file: %s", strerror(errno));
}

static void queue_read(device *d, uint64_t slot) {
    struct io_uring_sqe *request = io_uring_get_sqe(&d->ring);
    io_uring_prep_read(request, d->fd, (char *)d->buffer + slot * BENCH_PAGE_BYTES,
                       BENCH_PAGE_BYTES,
                       bench_random_below(&d->random, d->pages) * BENCH_PAGE_BYTES);
    request->user_data = slot;
}

/* Each read is replaced as it completes, so the queue stays full. */
static double reads_per_second(device *d, unsigned depth, double seconds) {
    double start = bench_now_seconds();
    for (unsigned slot = 0; slot < depth; slot++)
        queue_read(d, slot);
    uint64_t reads = 0;
    for (unsigned in_flight = depth; in_flight > 0;) {
        int result = io_uring_submit_and_wait(&d->ring, 1);
        if (result < 0 && result != -EINTR)
            bench_fail("cannot submit reads to the device: %s", strerror(-result));
        bool goes_on = bench_now_seconds() - start < seconds;
        for (struct io_uring_cqe *done; io_uring_peek_cqe(&d->ring, &done) == 0; reads++) {
            if (done->res != BENCH_PAGE_BYTES)
                bench_fail("cannot read the device: %s",
                           strerror(done->res < 0 ? -done->res : EIO));
            if (goes_on)
                queue_read(d, done->user_data);
            else
                in_flight--;
            io_uring_cqe_seen(&d->ring, done);
        }
    }
    return (double)reads / (bench_now_seconds() - start);
}

static void measure_file(device *d, const bench_options *options, uint64_t data_bytes,
                         bench_device_results *results) {
    int result = io_uring_queue_init(DEPTH, &d->ring, 0);
    if (result < 0) {
        (void)snprintf(results->problem, sizeof results->problem, "io_uring: %s",
                       strerror(-result));
        return;
    }
    d->buffer = bench_allocated(aligned_alloc(BENCH_PAGE_BYTES, BUFFER_BYTES));
    fill_file(d, MIN(data_bytes, MAX_FILE_BYTES));
    for (size_t round = 0; round < options->read_rounds; round++) {
        bench_samples_add(&results->single, reads_per_second(d, 1, options->read_seconds));
        bench_samples_add(&results->batched, reads_per_second(d, DEPTH, options->read_seconds));
    }
    io_uring_queue_exit(&d->ring);
    free(d->buffer);
}

void bench_device_measure(const bench_options *options, uint64_t data_bytes,
                          bench_device_results *results) {
    char *path = bench_scratch_path("device");
    device d = {.fd = open(path, O_RDWR | O_CREAT | O_TRUNC | O_DIRECT | O_CLOEXEC, 0600)};
    if (d.fd < 0) {
        (void)snprintf(results->problem, sizeof results->problem, "O_DIRECT: %s", strerror(errno));
    } else {
        measure_file(&d, options, data_bytes, results);
        (void)close(d.fd);
    }
    (void)unlink(path);
    free(path);
}
