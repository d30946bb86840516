/* The read queues of og_system_file_ops, on io_uring. */
#ifndef OG_PAGER_URING_H
#define OG_PAGER_URING_H

#include "pager/file_ops.h"

int og_uring_open(const og_file_ops *ops, void **queue);
int og_uring_read(const og_file_ops *ops, void *queue, og_read *reads, size_t count);
void og_uring_close(const og_file_ops *ops, void *queue);

#endif
