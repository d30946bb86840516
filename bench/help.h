/* What --help prints. */
#ifndef OG_BENCH_HELP_H
#define OG_BENCH_HELP_H

#include "bench/workloads.h"

/* Exits afterwards. `engines` ends in NULL. */
_Noreturn void bench_help_print(const bench_adapter *const *engines);

#endif
