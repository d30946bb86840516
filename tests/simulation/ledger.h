/* The plain model: what a store holds, and which of its past states a crash may bring back. */
#ifndef OG_TESTS_SIMULATION_LEDGER_H
#define OG_TESTS_SIMULATION_LEDGER_H

#include "tests/simulation/aftermath.h"

#include <ogive/ogive.h>

#define SIM_SPACES 3
#define SIM_KEYS 512
#define SIM_KEY_BYTES 16

extern const char *const sim_space_names[SIM_SPACES];

typedef struct sim_contents {
    bool has_space[SIM_SPACES];
    uint64_t rows[SIM_SPACES][SIM_KEYS]; /* the checksum of the value, or 0 */
} sim_contents;

/* Keys are numbered in their order. */
og_slice sim_key(char bytes[SIM_KEY_BYTES], size_t number);
uint64_t sim_value_checksum(og_slice value);
uint64_t sim_contents_checksum(const sim_contents *contents);

/* Scans all spaces. A key or a space that the model could not have written is OG_CORRUPT. */
og_status sim_contents_read(og_db *db, sim_contents *contents);

/* The times of a state are the disk's. */
typedef struct sim_state {
    uint64_t checksum;
    uint64_t attempted_at;
    uint64_t replaced_at, durably_replaced_at;
} sim_state;

/* In order of their attempts. Zeroed, it is empty. */
typedef struct sim_ledger {
    sim_state *states;
    size_t count, current;
} sim_ledger;

/* Adds a state that the store may have had since `time`. */
void sim_ledger_allow(sim_ledger *ledger, const sim_contents *contents, uint64_t time);

/* The store has acknowledged the newest state; and that the current one is durable. */
void sim_ledger_advance(sim_ledger *ledger, uint64_t time);
void sim_ledger_confirm(sim_ledger *ledger, uint64_t time);

bool sim_ledger_permits(const sim_ledger *ledger, sim_crash crash, const sim_contents *contents);

/* The ledger for the disk that a crash leaves. */
sim_ledger sim_ledger_after(const sim_ledger *ledger, sim_crash crash);

#endif
