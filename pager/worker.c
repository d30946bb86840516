#include "pager/worker.h"

#include <errno.h>
#include <signal.h>
#include <time.h>

void og_worker_init(og_worker *worker, const char *name, og_work work, void *context) {
    *worker = (og_worker){
        .work = work, .context = context, .name = name, .mutex = PTHREAD_MUTEX_INITIALIZER};
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&worker->woken, &attributes);
    pthread_condattr_destroy(&attributes);
}

static void await_waking(og_worker *worker, bool has_deadline) {
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec++;
    while (!worker->is_due && !atomic_load(&worker->is_stopping)) {
        if (!has_deadline)
            pthread_cond_wait(&worker->woken, &worker->mutex);
        else if (pthread_cond_timedwait(&worker->woken, &worker->mutex, &deadline) == ETIMEDOUT)
            worker->is_due = true;
    }
}

static void *run(void *argument) {
    og_worker *worker = argument;
    (void)pthread_setname_np(pthread_self(), worker->name);
    pthread_mutex_lock(&worker->mutex);
    while (worker->is_due) {
        worker->is_due = false;
        pthread_mutex_unlock(&worker->mutex);
        const bool again = worker->work(worker->context);
        pthread_mutex_lock(&worker->mutex);
        await_waking(worker, again);
    }
    pthread_mutex_unlock(&worker->mutex);
    return NULL;
}

/* Signals are the program's business, so its own threads get them all. */
static int start(og_worker *worker) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int error = pthread_create(&worker->thread, NULL, run, worker);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    worker->is_started = error == 0;
    return error;
}

og_status og_worker_wake(og_worker *worker) {
    int error = 0;
    pthread_mutex_lock(&worker->mutex);
    if (!atomic_load(&worker->is_stopping)) {
        worker->is_due = true;
        error = worker->is_started ? pthread_cond_signal(&worker->woken) : start(worker);
    }
    pthread_mutex_unlock(&worker->mutex);
    if (error == 0)
        return OG_OK;
    errno = error;
    return og_fail(OG_NO_MEMORY, "cannot start a background thread: %m");
}

void og_worker_run_once(og_worker *worker, const char *name, og_work work, void *context) {
    og_worker_init(worker, name, work, context);
    if (og_worker_wake(worker) != OG_OK)
        (void)work(context);
}

void og_worker_stop(og_worker *worker) {
    pthread_mutex_lock(&worker->mutex);
    atomic_store(&worker->is_stopping, true);
    const bool is_started = worker->is_started;
    worker->is_started = false;
    pthread_cond_signal(&worker->woken);
    pthread_mutex_unlock(&worker->mutex);
    if (is_started)
        pthread_join(worker->thread, NULL);
}
