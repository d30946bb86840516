/* All that a store needs to reach its files: the folder, the memory budget, the page cache, and
 * bounded pools of descriptors and read queues. */
#ifndef OG_PAGER_PAGER_H
#define OG_PAGER_PAGER_H

#include "pager/file.h"
#include "pager/page_cache.h"

#define OG_MAX_READ_QUEUES 32

typedef struct og_pager {
    og_page_cache cache;
    og_budget budget;
    og_folder folder;

    pthread_mutex_t mutex; /* guards all below, and each paged file's descriptor */
    og_lru open_files;
    size_t open_file_limit;
    pthread_cond_t descriptor_released;
    void *idle_queues[OG_MAX_READ_QUEUES];
    size_t idle_queue_count, queue_count, queue_limit;
    bool queues_denied;
} og_pager;

/* The caller sets `budget.reclaim`, since only it knows all the caches. */
og_status og_pager_open(og_pager *pager, const og_file_ops *ops, const char *path, bool create,
                        size_t memory_bytes);
void og_pager_close(og_pager *pager);

/* Starts the reads together and waits for them, if a queue is to be had. Either way, each is then
 * completed by og_file_finish_read(). */
void og_pager_read_together(og_pager *pager, og_read *reads, size_t count);

/* False if the system denies read queues. */
bool og_pager_has_queues(og_pager *pager);

#endif
