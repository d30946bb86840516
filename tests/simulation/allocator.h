/* Counts the store's allocations, mappings and threads, and refuses one on demand. */
#ifndef OG_TESTS_SIMULATION_ALLOCATOR_H
#define OG_TESTS_SIMULATION_ALLOCATOR_H

#include "tests/simulation/fault.h"

/* It strikes SIM_ALLOCATE. Takes NULL. */
void allocator_obey(sim_fault *fault);

bool allocator_refuses(void);

/* Blocks and mapped pages not yet given back. */
int64_t allocator_held(void);

/* The simulation's own memory, which is neither counted nor refused. As realloc() and free(). */
void *sim_resize(void *block, size_t size);
void sim_free(void *block);

/* Appends to an array that has only ever grown this way. */
#define SIM_APPEND(array, count, item)                                                             \
    do {                                                                                           \
        if (((count) & ((count)-1)) == 0)                                                          \
            (array) = sim_resize(array, (2 * (count) + 1) * sizeof(item));                         \
        (array)[(count)++] = (item);                                                               \
    } while (0)

#endif
