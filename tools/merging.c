#include "merging.h"

#include "progress.h"

#include <pthread.h>
#include <semaphore.h>
#include <time.h>

#define WATCH_INTERVAL_NS 100000000

typedef struct merge_watch {
    og_db *db;
    sem_t ended;
} merge_watch;

static void *watch_merges(void *context) {
    merge_watch *watch = context;
    for (;;) {
        struct timespec deadline;
        (void)clock_gettime(CLOCK_MONOTONIC, &deadline);
        deadline.tv_nsec += WATCH_INTERVAL_NS;
        deadline = (struct timespec){deadline.tv_sec + deadline.tv_nsec / 1000000000,
                                     deadline.tv_nsec % 1000000000};
        if (sem_clockwait(&watch->ended, CLOCK_MONOTONIC, &deadline) == 0)
            return NULL;
        og_stats stats;
        if (og_stat(watch->db, &stats, sizeof stats) == OG_OK && stats.merge_rows > 0)
            progress_update(NULL, stats.merge_rows_done, stats.merge_rows);
    }
}

og_status merging_await(og_db *db, og_status (*merge)(og_db *)) {
    merge_watch watch = {.db = db};
    pthread_t watcher;
    progress_start("Merging", PROGRESS_STEPS);
    (void)sem_init(&watch.ended, 0, 0);
    const bool is_watched = pthread_create(&watcher, NULL, watch_merges, &watch) == 0;
    const og_status status = merge(db);
    (void)sem_post(&watch.ended);
    if (is_watched)
        (void)pthread_join(watcher, NULL);
    (void)sem_destroy(&watch.ended);
    return status;
}

void merging_settle(og_db *db) {
    (void)merging_await(db, og_flush);
}
