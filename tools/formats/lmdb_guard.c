#include "formats/lmdb_guard.h"

#include <setjmp.h>
#include <signal.h>
#include <stddef.h>

static sigjmp_buf way_out;
static _Thread_local volatile sig_atomic_t is_in_step;
static volatile sig_atomic_t fault;

#define SIGNAL_COUNT 3
static const int signals[SIGNAL_COUNT] = {SIGBUS, SIGSEGV, SIGFPE};
static struct sigaction earlier[SIGNAL_COUNT];

static void abandon_step(int result) {
    is_in_step = 0;
    fault = result;
    siglongjmp(way_out, 1);
}

static void on_signal(int number) {
    if (is_in_step)
        abandon_step(number == SIGBUS ? LMDB_GUARD_PAST_END : MDB_CORRUPTED);
    /* Not LMDB's fault, so it takes its usual course. */
    lmdb_guard_remove();
    (void)raise(number);
}

static void on_assertion(MDB_env *env, const char *message) {
    (void)env;
    (void)message;
    if (is_in_step)
        abandon_step(MDB_CORRUPTED);
}

void lmdb_guard_install(MDB_env *env) {
    /* With SA_NODEFER there is no signal mask to restore, which would cost a system call a row. */
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_NODEFER};
    for (int i = 0; i < SIGNAL_COUNT; i++)
        (void)sigaction(signals[i], &action, &earlier[i]);
    (void)mdb_env_set_assert(env, on_assertion);
}

void lmdb_guard_remove(void) {
    for (int i = 0; i < SIGNAL_COUNT; i++)
        (void)sigaction(signals[i], &earlier[i], NULL);
}

int lmdb_guard_run(int (*step)(void *context), void *context) {
    if (sigsetjmp(way_out, 0))
        return fault;
    is_in_step = 1;
    const int result = step(context);
    is_in_step = 0;
    return result;
}
