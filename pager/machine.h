#ifndef OG_PAGER_MACHINE_H
#define OG_PAGER_MACHINE_H

#include <stddef.h>

/* The memory that this process may use: the least of the machine's, its control groups' limits and
 * its address-space limit. */
size_t og_machine_memory_bytes(void);

/* The processors that this thread may run on. */
size_t og_machine_processor_count(void);

#endif
