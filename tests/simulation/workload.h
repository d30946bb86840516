/* A program that uses a store on a simulated disk, and notes in a ledger all that it is told. */
#ifndef OG_TESTS_SIMULATION_WORKLOAD_H
#define OG_TESTS_SIMULATION_WORKLOAD_H

#include "tests/simulation/ledger.h"

#define SIM_STORE "store"
#define SIM_MAX_BACKUPS 4

/* So small that logs and files end at 128 KiB, and a little data makes merges of many steps. */
#define SIM_CAPACITY_BYTES (8 * OG_MIB)

/* Enough for threads to share a merge. A workload starts with the least budget. */
#define SIM_LARGE_BUDGET_BYTES (127 * OG_MIB)

/* A script is a string of these. */
typedef enum sim_step {
    STEP_OPEN = 'o', /* closing first, if need be */
    STEP_CLOSE = 'x',
    STEP_COMMIT = 'p',        /* a few puts and deletes, in any spaces */
    STEP_BIG_COMMIT = 'P',    /* some 50 KiB */
    STEP_LARGE_VALUE = 'v',   /* too large for the log */
    STEP_LOGGED_VALUES = 'L', /* some 60 KiB of large ones, among few keys of the main space */
    STEP_DELETE_RANGE = 'd',
    STEP_SPACE = 'n', /* creates one, or else drops it */
    STEP_BULK = 'b',
    STEP_BIG_BULK = 'B', /* too large to sort in memory */
    STEP_ATTACH = 'a',
    STEP_ATTACH_LINKS = 'A',
    STEP_BACKUP = 'k',
    STEP_BACKUP_LINKS = 'K',
    STEP_SYNC = 's',
    STEP_FLUSH = 'f',
    STEP_COMPACT = 'c',
    STEP_READ = 'r', /* all rows, by scans and by gets */
    STEP_IDLE = 'i'
} sim_step;

typedef struct sim_backup {
    char name[OG_FILE_NAME_BYTES];
    uint64_t checksum, begun_at, finished_at;
    bool has_failed;
} sim_backup;

typedef struct sim_workload {
    sim_disk *disk;
    og_options options;
    test_random random;
    og_db *db;
    uint64_t opened_at;
    sim_contents contents;
    sim_ledger ledger;
    sim_backup backups[SIM_MAX_BACKUPS];
    size_t backup_count;
    bool has_lied; /* a read gave what the model does not allow */
} sim_workload;

/* Both start the scheduler afresh. The second takes up the disk that a crash leaves of another. */
sim_workload *sim_workload_new(uint64_t seed, bool no_sync);
sim_workload *sim_workload_after(const sim_workload *crashed, sim_crash crash);
void sim_workload_free(sim_workload *work);

/* Any step but the two that open and close needs an open store. A lie is OG_CORRUPT. */
og_status sim_workload_step(sim_workload *work, char step);

/* Stops at the first failure. */
og_status sim_workload_run(sim_workload *work, const char *script);

#endif
