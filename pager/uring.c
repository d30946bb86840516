#include "pager/uring.h"

#include <assert.h>
#include <errno.h>
#include <liburing.h>
#include <sched.h>
#include <stdlib.h>

#define SUBMIT_READS 8

/* A sandbox may let a ring be set up and yet not be entered. */
static int try_out(struct io_uring *ring) {
    io_uring_prep_nop(io_uring_get_sqe(ring));
    int result = io_uring_submit(ring);
    if (result <= 0)
        return result < 0 ? result : -EAGAIN;
    struct io_uring_cqe *completion = NULL;
    do
        result = io_uring_wait_cqe(ring, &completion);
    while (result == -EINTR);
    if (result == 0)
        io_uring_cqe_seen(ring, completion);
    return result;
}

int og_uring_open(const og_file_ops *ops, void **queue) {
    (void)ops;
    struct io_uring *ring = malloc(sizeof *ring);
    if (!ring)
        return -ENOMEM;
    int result = io_uring_queue_init(OG_QUEUE_DEPTH, ring, 0);
    if (result == 0 && (result = try_out(ring)) < 0)
        io_uring_queue_exit(ring);
    if (result < 0) {
        free(ring);
        return result;
    }
    *queue = ring;
    return 0;
}

void og_uring_close(const og_file_ops *ops, void *queue) {
    (void)ops;
    io_uring_queue_exit(queue);
    free(queue);
}

static size_t reap(struct io_uring *ring, og_read *reads) {
    size_t count = 0;
    struct io_uring_cqe *completion = NULL;
    while (io_uring_peek_cqe(ring, &completion) == 0) {
        og_read *read = &reads[completion->user_data];
        read->done_bytes = completion->res > 0 ? (size_t)completion->res : 0;
        io_uring_cqe_seen(ring, completion);
        if (read->arrived)
            read->arrived(read);
        count++;
    }
    return count;
}

int og_uring_read(const og_file_ops *ops, void *queue, og_read *reads, size_t count) {
    (void)ops;
    struct io_uring *ring = queue;
    assert(count <= OG_QUEUE_DEPTH);
    for (size_t i = 0; i < count; i++)
        reads[i].done_bytes = 0;

    /* Submitting takes about as long as reading, so the device gets the first reads early. */
    size_t queued = 0, completed = 0;
    int result = 0;
    while (completed < count && (result >= 0 || result == -EINTR)) {
        for (size_t i = 0; i < SUBMIT_READS && queued < count; i++, queued++) {
            const og_read *read = &reads[queued];
            struct io_uring_sqe *entry = io_uring_get_sqe(ring);
            if (read->part_count == 1)
                io_uring_prep_read(entry, read->fd, read->parts->iov_base,
                                   (unsigned)read->parts->iov_len, read->offset);
            else
                io_uring_prep_readv(entry, read->fd, read->parts, (unsigned)read->part_count,
                                    read->offset);
            entry->user_data = queued;
        }
        /* The kernel may take only some entries, and then does not wait; the rest stay queued. */
        result = io_uring_submit_and_wait(ring, queued == count);
        if (queued == count)
            completed += reap(ring, reads);
    }
    if (completed == count)
        return 0;

    /* The ring is unusable, but what the kernel has taken still writes into the caller's buffers.
     * Completions arrive without a call into the ring. */
    const size_t submitted = queued - io_uring_sq_ready(ring);
    while (completed < submitted) {
        sched_yield();
        completed += reap(ring, reads);
    }
    return result;
}
