/* Runs the store's threads one at a time, taking turns as a seed dictates. With that seed also in
 * place of the system's randomness, a run repeats exactly, background work included. Sleeps take no
 * time. */
#ifndef OG_TESTS_SIMULATION_SCHEDULER_H
#define OG_TESTS_SIMULATION_SCHEDULER_H

#include <stddef.h>
#include <stdint.h>

/* Starts afresh, with the caller as the only thread. */
void scheduler_start(uint64_t seed);

/* A point where another thread may take over. */
void scheduler_preempt(void);

/* Ends all timed waits, and lets the other threads run until they have nothing to do. */
void scheduler_pass_time(void);

/* Now, and at most since the start. */
size_t scheduler_thread_count(void);
size_t scheduler_most_threads(void);

#endif
