#include "tests/simulation/scheduler.h"

#include "tests/simulation/allocator.h"
#include "tests/simulation/wrap.h"
#include "tests/support/random.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_THREADS 16
#define PROCESSORS 4
#define STEP_NS 1000

typedef struct sim_thread {
    bool is_used, has_ended, has_deadline;
    const void *awaited; /* NULL while it can run */
    sem_t turn;
    pthread_t handle;
    void *(*run)(void *argument);
    void *argument;
} sim_thread;

static sim_thread threads[MAX_THREADS];
static sim_thread *ending;
static test_random turns, entropy;
static size_t steps_per_turn, most_threads;
static uint64_t now_ns;
static _Thread_local sim_thread *self; /* NULL in a thread's destructors */

int real_pthread_join(pthread_t handle, void **result) __asm__("__real_pthread_join");

static void give_up(const char *reason) {
    (void)fprintf(stderr, "scheduler: %s\n", reason);
    abort();
}

void scheduler_start(uint64_t seed) {
    if (!self) { /* only one runs at a time, and handing over is far quicker on one processor */
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET((size_t)sched_getcpu(), &one);
        (void)sched_setaffinity(0, sizeof one, &one);
        sem_init(&threads[0].turn, 0, 0);
        (void)mallopt(M_TRIM_THRESHOLD, INT32_MAX); /* and so is reusing each run's memory */
        (void)mallopt(M_MMAP_THRESHOLD, 1 << 24);
        (void)mallopt(M_ARENA_MAX, 1);
    }
    if (scheduler_thread_count() > 1)
        give_up("a store was left open");
    self = &threads[0];
    self->is_used = true;
    most_threads = now_ns = 0;
    turns.state = seed;
    entropy.state = test_random_next(&turns);
    steps_per_turn = (size_t)2 << test_random_below(&turns, 7);
}

size_t scheduler_thread_count(void) {
    size_t count = 0;
    for (size_t i = 0; i < MAX_THREADS; i++)
        count += threads[i].is_used;
    return count;
}

size_t scheduler_most_threads(void) {
    return most_threads;
}

static sim_thread *pick_other(void) {
    const size_t start = test_random_below(&turns, MAX_THREADS);
    for (size_t i = 0; i < MAX_THREADS; i++) {
        sim_thread *thread = &threads[(start + i) % MAX_THREADS];
        if (thread != self && thread->is_used && !thread->has_ended && !thread->awaited)
            return thread;
    }
    return NULL;
}

static void await_turn(void) {
    while (sem_wait(&self->turn) != 0) {
    }
    if (ending) /* its destructors are not scheduled, so they must be over before anyone goes on */
        real_pthread_join(ending->handle, NULL);
    ending = NULL;
}

static bool let_another_run(void) {
    sim_thread *other = pick_other();
    if (other) {
        sem_post(&other->turn);
        await_turn();
    }
    return other != NULL;
}

static void await(const void *event) {
    self->awaited = event;
    if (!let_another_run())
        give_up("deadlock");
}

static int announce(const void *event) {
    for (size_t i = 0; self && i < MAX_THREADS; i++)
        if (threads[i].awaited == event)
            threads[i].awaited = NULL;
    return 0;
}

void scheduler_preempt(void) {
    now_ns += self ? STEP_NS : 0;
    if (self && test_random_below(&turns, steps_per_turn) == 0)
        let_another_run();
}

void scheduler_pass_time(void) {
    for (size_t i = 0; i < MAX_THREADS; i++) {
        if (threads[i].has_deadline)
            threads[i].awaited = NULL;
        threads[i].has_deadline = false;
    }
    while (let_another_run()) {
    }
}

static void *run_thread(void *argument) {
    self = argument;
    await_turn();
    self->run(self->argument);
    self->has_ended = true;
    announce(self);
    sim_thread *next = pick_other();
    if (!next)
        give_up("deadlock");
    ending = self;
    self = NULL;
    sem_post(&next->turn);
    return NULL;
}

WRAP(int, pthread_create, pthread_t *handle, const pthread_attr_t *attributes,
     void *(*run)(void *argument), void *argument) {
    if (allocator_refuses())
        return EAGAIN;
    sim_thread *thread = threads;
    while (thread->is_used)
        if (++thread == threads + MAX_THREADS)
            give_up("too many threads");
    *thread = (sim_thread){.is_used = true, .run = run, .argument = argument};
    sem_init(&thread->turn, 0, 0);
    if (real_pthread_create(handle, attributes, run_thread, thread) != 0)
        give_up("cannot start a thread");
    thread->handle = *handle;
    most_threads =
        scheduler_thread_count() > most_threads ? scheduler_thread_count() : most_threads;
    /* The C library reuses the handle of one that has ended, so the store gets another. */
    *handle = (pthread_t)(thread - threads);
    return 0;
}

WRAP(int, pthread_join, pthread_t handle, void **result) {
    (void)result;
    sim_thread *thread = &threads[handle];
    while (!thread->has_ended)
        await(thread);
    thread->is_used = false;
    return 0;
}

WRAP(int, pthread_mutex_lock, pthread_mutex_t *mutex) {
    if (!self)
        return real_pthread_mutex_lock(mutex);
    scheduler_preempt();
    while (pthread_mutex_trylock(mutex) != 0)
        await(mutex);
    return 0;
}

WRAP(int, pthread_mutex_unlock, pthread_mutex_t *mutex) {
    announce(mutex);
    return real_pthread_mutex_unlock(mutex);
}

WRAP(int, pthread_cond_wait, pthread_cond_t *condition, pthread_mutex_t *mutex) {
    wrapped_pthread_mutex_unlock(mutex);
    await(condition);
    return wrapped_pthread_mutex_lock(mutex);
}

WRAP(int, pthread_cond_timedwait, pthread_cond_t *condition, pthread_mutex_t *mutex,
     const struct timespec *deadline) {
    (void)deadline;
    wrapped_pthread_mutex_unlock(mutex);
    self->has_deadline = true;
    await(condition);
    const bool has_timed_out = !self->has_deadline;
    self->has_deadline = false;
    wrapped_pthread_mutex_lock(mutex);
    return has_timed_out ? ETIMEDOUT : 0;
}

WRAP(int, pthread_cond_signal, pthread_cond_t *condition) {
    return announce(condition);
}

WRAP(int, pthread_cond_broadcast, pthread_cond_t *condition) {
    return announce(condition);
}

WRAP(int, nanosleep, const struct timespec *duration, struct timespec *left) {
    (void)duration;
    (void)left;
    let_another_run();
    return 0;
}

WRAP(int, sched_yield, void) {
    let_another_run();
    return 0;
}

WRAP(int, sched_getaffinity, pid_t process, size_t size, cpu_set_t *allowed) {
    (void)process;
    CPU_ZERO_S(size, allowed);
    for (size_t i = 0; i < PROCESSORS; i++)
        CPU_SET_S(i, size, allowed);
    return 0;
}

WRAP(int, clock_gettime, clockid_t clock, struct timespec *now) {
    (void)clock;
    *now = (struct timespec){(time_t)(now_ns / 1000000000), (long)(now_ns % 1000000000)};
    return 0;
}

WRAP(int, getentropy, void *bytes, size_t size) {
    test_random_fill(&entropy, bytes, size);
    return 0;
}
