/* Salvages the sample, and judges the result. */
#ifndef OG_TESTS_DAMAGE_SALVAGING_H
#define OG_TESTS_DAMAGE_SALVAGING_H

#include "tests/damage/reading.h"

#define SAVED "saved"

typedef struct losses {
    size_t count;
    bool is_unbounded;
    bool has_key[SPACES][KEYS];
    size_t key_count;
    char last_message[1024];
} losses;

/* Salvages STORE into a new SAVED, and opens that as `db`. Each loss must blame one of `harmed`,
 * unless that is NULL. */
losses salvage_store(const og_file_ops *disk, const culprits *harmed);

/* That `db` has the sample's spaces and options, and the model's rows outside the losses. Inside
 * them a row must at least be one that was once written. */
void judge_salvage(const losses *lost, const model *rows);

#endif
