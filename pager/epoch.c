#include "pager/epoch.h"

#include <assert.h>
#include <pthread.h>
#include <time.h>

#define SPINS_BEFORE_SLEEP 4096

_Atomic uint64_t og_epoch_now = 1;
_Thread_local og_epoch_reader og_epoch_this_reader;

static pthread_mutex_t readers_mutex = PTHREAD_MUTEX_INITIALIZER;
static og_epoch_reader *readers;
static pthread_once_t start_once = PTHREAD_ONCE_INIT;
static pthread_key_t exit_key;
static bool started;

static void unregister(void *argument) {
    og_epoch_reader *reader = argument;
    pthread_mutex_lock(&readers_mutex);
    for (og_epoch_reader **link = &readers; *link; link = &(*link)->next) {
        if (*link == reader) {
            *link = reader->next;
            break;
        }
    }
    pthread_mutex_unlock(&readers_mutex);
    reader->registered = false;
}

/* The other threads did not come along, and one may have been inside an epoch or the mutex. */
static void forget_readers_after_fork(void) {
    pthread_mutex_init(&readers_mutex, NULL);
    readers = NULL;
    og_epoch_this_reader.registered = false;
}

static void start(void) {
    started = pthread_key_create(&exit_key, unregister) == 0 &&
              pthread_atfork(NULL, NULL, forget_readers_after_fork) == 0;
}

og_status og_epoch_start(void) {
    pthread_once(&start_once, start);
    return started ? OG_OK : og_fail_memory();
}

void og_epoch_register(og_epoch_reader *reader) {
    (void)pthread_setspecific(exit_key, reader);
    pthread_mutex_lock(&readers_mutex);
    reader->next = readers;
    readers = reader;
    pthread_mutex_unlock(&readers_mutex);
    reader->registered = true;
}

uint64_t og_epoch_advance(void) {
    return atomic_fetch_add(&og_epoch_now, 1) + 1;
}

void og_epoch_wait(uint64_t epoch) {
    assert(atomic_load(&og_epoch_this_reader.entered) == 0); /* E1 */
    pthread_mutex_lock(&readers_mutex);
    for (const og_epoch_reader *reader = readers; reader; reader = reader->next) {
        for (unsigned spins = 0;; spins++) {
            const uint64_t entered = atomic_load(&reader->entered);
            if (entered == 0 || entered >= epoch)
                break;
            if (spins >= SPINS_BEFORE_SLEEP) /* the reader needs our processor */
                nanosleep(&(struct timespec){.tv_nsec = 1000}, NULL);
        }
    }
    pthread_mutex_unlock(&readers_mutex);
}
