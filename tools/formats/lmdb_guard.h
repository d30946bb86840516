/* LMDB trusts the file that it maps: a truncated one raises SIGBUS, and a damaged one may raise
 * SIGSEGV or SIGFPE, or fail an assertion. This turns them all into results. */
#ifndef OG_TOOLS_FORMATS_LMDB_GUARD_H
#define OG_TOOLS_FORMATS_LMDB_GUARD_H

#include <lmdb.h>

/* Beside LMDB's own results. */
#define LMDB_GUARD_PAST_END (MDB_KEYEXIST - 1)

/* Between these two, one thread may call lmdb_guard_run(). */
void lmdb_guard_install(MDB_env *env);
void lmdb_guard_remove(void);

/* Returns the step's result, or else LMDB_GUARD_PAST_END or MDB_CORRUPTED. A fault abandons the
 * step, so it may only call LMDB and copy bytes. */
int lmdb_guard_run(int (*step)(void *context), void *context);

#endif
