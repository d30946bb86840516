/* A background thread that runs one function whenever it is woken. It starts at the first waking,
 * so a short-lived handle never pays for it. */
#ifndef OG_PAGER_WORKER_H
#define OG_PAGER_WORKER_H

#include "pager/status.h"

#include <pthread.h>
#include <stdatomic.h>

/* Returns true to be run again in a second even if nobody wakes it. */
typedef bool (*og_work)(void *context);

typedef struct og_worker {
    og_work work;
    void *context;
    const char *name;
    pthread_mutex_t mutex;
    pthread_cond_t woken;
    pthread_t thread;
    bool is_started, is_due;
    atomic_bool is_stopping;
} og_worker;

void og_worker_init(og_worker *worker, const char *name, og_work work, void *context);

/* The work will start at least once after this call, unless the worker is being stopped. */
og_status og_worker_wake(og_worker *worker);

/* Has the work done once: on a new thread or, failing that, now. og_worker_stop() awaits it. */
void og_worker_run_once(og_worker *worker, const char *name, og_work work, void *context);

/* Lets it finish what it was woken for, and waits for it. The work may watch `is_stopping`. */
void og_worker_stop(og_worker *worker);

#endif
