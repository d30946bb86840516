/* A failure that lies in wait for the Nth call of some kinds. */
#ifndef OG_TESTS_SIMULATION_FAULT_H
#define OG_TESTS_SIMULATION_FAULT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum sim_call {
    SIM_OPEN = 1, /* whatever takes a descriptor */
    SIM_READ = 2,
    SIM_WRITE = 4,
    SIM_SYNC = 8,
    SIM_NAME = 16, /* changes to a folder, other than creating a file */
    SIM_ASK = 32,  /* sizes and locks */
    SIM_ALLOCATE = 64
} sim_call;

/* In place of an errno: the read or write does only part of its work. */
#define SIM_SHORT (-1)

/* Zeroed, it never strikes. */
typedef struct sim_fault {
    unsigned calls;
    int error;
    bool persists;         /* it strikes every call from the Nth on */
    const char *only_name; /* if set, it spares files whose names lack this */
    uint64_t spared_count; /* calls to let through first */
    uint64_t strike_count;
} sim_fault;

static inline bool sim_fault_strikes(sim_fault *fault, sim_call call) {
    if (!fault || !(fault->calls & call) || (fault->strike_count > 0 && !fault->persists))
        return false;
    if (fault->spared_count > 0) {
        fault->spared_count--;
        return false;
    }
    fault->strike_count++;
    return true;
}

#endif
