/* Rounds that write to a loaded store. */
#include "bench/fail.h"
#include "bench/meter.h"
#include "bench/process.h"
#include "bench/scratch.h"
#include "bench/turns/turn.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#define CHECKED_KEYS 10000
#define OVERWRITE_LENGTHS 4 /* times a write workload's, so that merges come round */
#define OVERWRITES_PER_ROW 5
#define DISK_SAMPLES 4096
#define SAMPLE_MICROSECONDS 10000

static void prepare(bench_contestant *c, const bench_turn *turn) {
    bench_contestant_prepare(c, turn->workload->setting);
    (void)bench_get.run(&c->client, c->client.probes->warm_up_count);
    bench_expect_fresh_reads(&c->client);
}

/* Returns the number of operations. */
static uint64_t time_writes(bench_contestant *c, const bench_turn *turn, double seconds,
                            uint64_t max_steps) {
    double start = bench_now_seconds();
    bench_timing timing =
        bench_operation_time(turn->workload->operation, &c->client, seconds, max_steps);
    c->client.adapter->flush(c->client.store);
    timing.seconds = bench_now_seconds() - start;
    bench_turn_record(c, turn, timing);
    return timing.operations;
}

void bench_turn_write(bench_contestant *c, const bench_turn *turn) {
    prepare(c, turn);
    (void)time_writes(c, turn, turn->options->write_seconds, UINT64_MAX);
    bench_contestant_close(c);
}

/* Plays the workload's keys from their start on a copy, and then calls `check`, if there is one. */
static void write_to_copy(const bench_contestant *original, const bench_turn *turn,
                          uint64_t max_steps,
                          void (*check)(const bench_client *, uint64_t operations)) {
    char *folder = bench_scratch_path("copy");
    /* cp keeps the holes in LMDB's file. */
    const char *copy[] = {"cp",   "-R", "--reflink=never", "--", original->client.folder,
                          folder, NULL};
    bench_process_run(copy, "/dev/null", BENCH_EXIT_FAILURE);
    bench_folder_sync(folder);
    bench_contestant c = *original;
    c.client.folder = folder;
    prepare(&c, turn);
    uint64_t operations = time_writes(&c, turn, turn->options->write_seconds, max_steps);
    if (check)
        check(&c.client, operations);
    bench_contestant_close(&c);
    bench_folder_remove(folder);
    free(folder);
}

void bench_turn_insert(bench_contestant *c, const bench_turn *turn) {
    write_to_copy(c, turn, c->client.probes->keys.count, NULL);
}

static void check_deletes(const bench_client *client, uint64_t deleted) {
    bench_key_reader keys = {.list = &client->probes->keys};
    size_t stride = 1 + keys.list->count / CHECKED_KEYS;
    for (size_t i = 0; i < keys.list->count; i++) {
        og_slice key = bench_key_next(&keys);
        if (i % stride == 0)
            (i < deleted ? bench_expect_no_row : bench_expect_row)(client, key);
    }
}

/* At most half the rows go, since an emptying store gets ever cheaper to change. */
void bench_turn_delete(bench_contestant *c, const bench_turn *turn) {
    write_to_copy(c, turn, MAX(c->client.set->row_count / 2 / bench_commit_rows(), 1),
                  check_deletes);
}

/* A thread of its own also sees the disk while a commit is stalled. */
typedef struct disk_watch {
    const bench_client *client;
    atomic_bool stop;
    double peak, samples[DISK_SAMPLES];
    size_t count;
} disk_watch;

static void *watch_disk(void *argument) {
    disk_watch *watch = argument;
    for (size_t look = 0, stride = 1; look == 0 || !watch->stop; look++) {
        double share = (double)bench_folder_disk_bytes(watch->client->folder) /
                       (double)watch->client->set->data_bytes;
        watch->peak = MAX(watch->peak, share);
        if (look % stride == 0)
            watch->samples[watch->count++] = share;
        /* Thinning keeps the samples evenly spread over a round of any length. */
        if (watch->count == DISK_SAMPLES) {
            watch->count /= 2;
            stride *= 2;
            for (size_t i = 0; i < watch->count; i++)
                watch->samples[i] = watch->samples[2 * i];
        }
        (void)usleep(SAMPLE_MICROSECONDS);
    }
    return NULL;
}

void bench_turn_overwrite(bench_contestant *c, const bench_turn *turn) {
    prepare(c, turn);
    disk_watch watch = {.client = &c->client};
    pthread_t watcher;
    if (pthread_create(&watcher, NULL, watch_disk, &watch) != 0)
        bench_fail("cannot start a thread");
    size_t rows = c->client.set->row_count;
    uint64_t puts = time_writes(c, turn, OVERWRITE_LENGTHS * turn->options->write_seconds,
                                OVERWRITES_PER_ROW * rows / bench_commit_rows());
    watch.stop = true;
    (void)pthread_join(watcher, NULL);
    (void)bench_full_scan.run(&c->client, 1);
    bench_contestant_close(c);
    bench_samples_add(&c->results->peak_disk, watch.peak);
    bench_samples_add(&c->results->typical_disk, bench_quantile(watch.samples, watch.count, 0.5));
    bench_samples_add(&c->results->turnover, (double)puts / (double)rows);
}
