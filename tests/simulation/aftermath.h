/* What a crash leaves of a simulated disk. */
#ifndef OG_TESTS_SIMULATION_AFTERMATH_H
#define OG_TESTS_SIMULATION_AFTERMATH_H

#include "tests/simulation/disk.h"

typedef struct sim_crash {
    uint64_t time;
    bool is_kill; /* the OS lives on, with all that it has not yet written; else the power fails */
    uint64_t seed;
    uint64_t omitted_sync; /* the time of one to pretend was never made, or 0 */
} sim_crash;

/* A new disk, whose clock starts again. Free it before the one that it came from. */
sim_disk *sim_disk_after(sim_disk *disk, sim_crash crash);

#endif
