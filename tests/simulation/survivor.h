/* Judges what a crash has left. */
#ifndef OG_TESTS_SIMULATION_SURVIVOR_H
#define OG_TESTS_SIMULATION_SURVIVOR_H

#include "tests/simulation/workload.h"

/* That a reader, without writing, and then a writer find a state that the ledger permits; that
 * og_check() passes; that `script` then runs; and that each backup is whole, or unfinished and does
 * not open. Otherwise og_error() says what went wrong. The caller frees `*survivor`, which is
 * closed.
 */
og_status sim_survive(const sim_workload *crashed, sim_crash crash, const char *script,
                      sim_workload **survivor);

/* The same with no script, and nothing to free. */
og_status sim_survives(const sim_workload *crashed, sim_crash crash);

#endif
